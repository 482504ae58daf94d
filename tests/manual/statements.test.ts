/**
 * What the manual says in prose of plugins, the API, sets of runs and diagnosing, done through the command.
 * Under `npm run test:package` that is the installed one.
 */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";

const { USER_FOLDER } = process.env;
const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const at = (name) => join(folder, name);
const read = (name) => readFileSync(at(name), "utf8");
const table = (name) =>
  Papa.parse<Record<string, unknown>>(read(name).trim(), { header: true, dynamicTyping: true }).data;
const jsonLines = (text) => JSON.parse(`[${text.trim().split("\n")}]`);
const column = (rows, key) => rows.map((row) => row[key]);
const range = (length) => [...Array(length).keys()];
const SMALL = "--set groups=4 --set groupSize=4 --set metrics.validationSize=8";
let program;

function write(name, text) {
  mkdirSync(dirname(at(name)), { recursive: true });
  writeFileSync(at(name), text);
}

function node(args, env = {}): Promise<{ status: unknown; stdout: string; stderr: string }> {
  const options = { cwd: folder, env: { ...process.env, COLLAPSE_LAB_CACHE: at("cache"), ...env } };
  return new Promise((done) =>
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      done({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  );
}

const run = (line, env?) => node([program, ...line.split(" ")], env);

async function done(line, env?) {
  const result = await run(line, env);
  expect(result.status, result.stderr).toBe(0);
  return result;
}

/** Gives the message. */
async function refused(line, env?) {
  const { status, stdout, stderr } = await run(line, env);
  expect([status, stdout], stderr).toEqual([1, ""]);
  return stderr;
}

const trained = async (flags) => jsonLines((await done(`train ${SMALL} ${flags}`)).stdout);

const plugin = (name, entries) =>
  write(
    name,
    `import * as lab from "collapse-lab"; import { groupAdvantages } from "collapse-lab/maths";
       export default [${entries}];`,
  );

beforeAll(async () => {
  plugin("now.js", 'lab.defineMetric({ name: "now", measure: (_, { config }) => config.clipHigh })');
  program = USER_FOLDER ? join(USER_FOLDER, "node_modules/collapse-lab/dist/cli.js") : await cli();
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("plugins.md", () => {
  it("gives a method the fields that are listed, and records what it returns", async () => {
    plugin(
      "fields.js",
      `lab.defineMetric({
         name: "seen",
         settings: { power: { type: "integer", default: 2, min: 1, max: 4 } },
         measure(groups, { step, settings, config, random, memory, probing, vocabularySize }) {
           const [{ episodes, scores, outOfReach }] = groups;
           const [{ reward, solved, turns: [turn] }] = episodes;
           const { state, actions, phrases, tokenIds, logProbs, entropies } = turn;
           const whole = typeof outOfReach === "boolean" && typeof solved === "boolean" && state !== undefined &&
             Number.isFinite(reward + turn.reward) && Array.isArray(actions) && phrases.every((each) => "verdict" in each) &&
             [logProbs, entropies].every(({ length }) => length === tokenIds.length);
           return { step, power: settings.power, clip: config.clipHigh, draw: random(), calls: (memory.calls = (memory.calls ?? 0) + 1),
             probing: +probing, groups: groups.length, scores: scores.length, whole: +whole, vocabularySize };
         },
       }),
       lab.defineMetric({ name: "gaps", measure: (_, { step }) => [7, null][step] }),
       lab.defineRewardTerm({ name: "peers", score: (_, { group }) => group.length }),
       lab.defineFilter({ name: "picky", keep: (groups, { step }) => (step === 2 ? [] : [...groups.keys()]) }),
       lab.defineController({ name: "once", control: ({ "custom/seen/step": step }) => step === 1 ? { clipHigh: 0.5 } : undefined })`,
    );
    const flags =
      "--plugin fields.js --set peers.weight=0.5 --set filter.strategy=picky --set filter.enabled=true " +
      "--set once.enabled=true --at 3:seen.power=3";
    const lines = await trained(`${flags} --steps 3`);
    const seen = (key) => column(lines, `custom/seen/${key}`);
    expect(seen("step")).toEqual([0, 1, 2, 3]);
    expect(seen("power")).toEqual([2, 2, 2, 3]);
    expect(seen("clip")).toEqual([0.28, 0.28, 0.5, 0.5]);
    expect(seen("calls")).toEqual([1, 2, 3, 4]);
    expect(seen("probing")).toEqual(lines.map((line) => Number("probe/mi" in line)));
    expect(["groups", "scores", "whole"].map(seen)).toEqual([4, 4, 1].map((value) => Array(4).fill(value)));
    // The phrases at all places of a reply in Sokoban.
    expect(seen("vocabularySize")[0]).toBe(208);
    expect(new Set(seen("draw")).size).toBe(4);
    expect(column(lines, "custom/gaps")).toEqual([7, null, undefined, undefined]);
    expect(lines[3]["setting/clipHigh"]).toBe(0.5);
    expect(lines[1]["actor/grad_norm"]).toBeGreaterThan(0);
    expect(lines[2]["actor/grad_norm"] ?? 0).toBe(0);
    // The mean of what the term returns, before its weight.
    expect(lines[1]["reward/term/peers"]).toBe(4);

    // The same command prints the earlier lines again, and goes on with the same chance and memory.
    await trained(`${flags} --steps 1 --out fields.json`);
    expect(await trained(`${flags} --steps 3 --out fields.json`)).toEqual(lines);
    write("fields.js", read("fields.js").replace("[7, null]", "[8, null]"));
    expect((await done("train --resume fields.json --plugin fields.js --steps 4")).stderr).toMatch(
      /warning: .*fields\.js.*edited/,
    );
  });

  it("makes an advantage an algorithm, and holds it to its options", async () => {
    plugin(
      "options.js",
      `lab.defineAdvantage({ name: "same", estimate: ({ scores }) => groupAdvantages(scores, "grpo") }),
       lab.defineAdvantage({ name: "alone", groupRelative: false, estimate: ({ scores }) => scores.map(() => 1),
         settings: { fixed: { type: "boolean", default: true, live: false } } })`,
    );
    const flags = "--plugin options.js --steps 1";
    const [[, own], [, grpo]] = [await trained(`${flags} --set algorithm=same`), await trained("--steps 1")];
    expect(own["actor/grad_norm"]).toBe(grpo["actor/grad_norm"]);
    expect(await trained(`${flags} --set advantage=alone --set groupSize=1`)).toHaveLength(2);
    expect(await refused(`train ${flags} --set advantage=same --set groupSize=1`)).toMatch(/at least 2/);
    expect(await refused(`train ${flags} --set advantage=alone --at 1:alone.fixed=false`)).toMatch(
      /alone\.fixed cannot change/,
    );
  });

  it("hands a loss the tokens of just the episodes that a filter keeps", async () => {
    plugin(
      "part.js",
      `lab.defineFilter({ name: "part", keep: () => [{ group: 1, episodes: [0, 2, 3] }] }),
       lab.defineLoss({ name: "told", loss(tokens) {
         const starts = tokens.filter(({ position }) => position === 0);
         const whole = tokens.every(({ logProb, oldLogProb, ratio, advantage, entropy }) =>
           Number.isFinite(logProb + oldLogProb + advantage + entropy) && Math.abs(ratio - 1) < 1e-4);
         console.log("Loss:", starts.length, new Set(tokens.map(({ episode }) => episode)).size, whole);
         return tokens.map(({ advantage }) => (logProb) => -advantage * logProb);
       } })`,
    );
    const { stderr } = await done(
      `train ${SMALL} --plugin part.js --set filter.strategy=part --set filter.enabled=true --set loss=told --steps 1`,
    );
    expect(stderr.match(/Loss:.*/g).at(-1)).toBe("Loss: 3 3 true");
  });

  it("refuses a wrong derivative, and over 20 MB of imports", async () => {
    plugin(
      "slope.js",
      `lab.defineLoss({ name: "slope", loss: (tokens) =>
         tokens.map(({ logProb, advantage }) => ({ value: -advantage * logProb, derivative: advantage })) })`,
    );
    expect(await refused("train --plugin slope.js --steps 0")).toMatch(/slope.*derivative/);
    write("large.txt", "x".repeat(21_000_000));
    write(
      "large.js",
      'import text from "./large.txt"; export default { name: "large", measure: () => text.length };',
    );
    expect(await refused("train --plugin large.js --steps 0")).toMatch(/20 MB/);
  });

  it("ramps in a straight line, rounds a whole number, and stops at a later change", async () => {
    const lines = await trained(
      "--plugin now.js --ramp 0:3:epochs=1:2 --ramp 0:4:clipHigh=0.25:0.75 --at 3:clipHigh=0.1 --steps 4",
    );
    expect(column(lines, "setting/epochs")).toEqual([1, 1, 2, 2, undefined]);
    expect(column(lines, "custom/now")).toEqual([0.25, 0.375, 0.5, 0.1, 0.1]);
  });
});

it("api.md: train gives the command's numbers side by side, and warns of a setting that cannot act", async () => {
  write(
    "api.mjs",
    `import { train } from "${pathToFileURL(join(dirname(program), "index.js"))}";
     process.on("warning", ({ message }) => console.log(JSON.stringify({ message })));
     const settings = { groups: 4, groupSize: 4, "metrics.validationSize": 8 };
     const changes = [{ step: 1, path: "entropyCoef", value: 0.1, ramp: { until: 3, to: 0 } }];
     await Promise.all([
       { preset: "echo-trap", seed: 7, settings, changes },
       { settings: { ...settings, env: "math", "filter.value": 0.5 } },
     ].map(async (options, call) => {
       for await (const { step, metrics } of train({ ...options, steps: 2 }))
         if (call === 0) console.log(JSON.stringify({ step, ...metrics }));
     }));`,
  );
  const { status, stdout, stderr } = await node(["api.mjs"]);
  expect(status, stderr).toBe(0);
  const printed = jsonLines(stdout);
  expect(column(printed, "message").filter(Boolean)).toEqual([expect.stringContaining("filter.value")]);
  const steps = printed.filter((line) => "step" in line);
  expect(steps[2]["setting/entropyCoef"]).toBe(0.05);
  expect(await trained("--preset echo-trap --seed 7 --ramp 1:3:entropyCoef=0.1:0 --steps 2")).toMatchObject(
    steps,
  );
});

it("swapped-reasoning.md: the measurement adds its metric, and changes no other", async () => {
  const swapped = await trained("--steps 1 --set metrics.swapReasoning=true");
  expect(swapped[0]["val/success_swapped"]).toEqual(expect.any(Number));
  expect(swapped).toMatchObject(await trained("--steps 1"));
});

it("levels.md: reads levels and arms in every notation, and says why it leaves a level out", async () => {
  const carried = async (flag, path, name, text) => {
    write(name, text);
    const line = `train ${flag} ${name} ${SMALL} --steps 0 --out ${name}.json`;
    const { stderr } = await done(line, { COLLAPSE_LAB_CACHE: undefined, XDG_CACHE_HOME: at("xdg") });
    return { stderr, value: JSON.parse(read(`${name}.json`)).experiment.config[path] };
  };
  const levels = await carried(
    "--levels",
    "sokoban.levels",
    "levels.xsb",
    "; One\n5#|#@$.#|5#\n\nTwo\n  #####\n  #PXO#\n  #####\n\n######\n#@$$.#\n#   .#\n######\n\n#######\n#@ $ .#\n#######\n",
  );
  expect(levels.stderr).toMatch(
    /^Level “Two”.*repeats level “One”.*\nLevel 3.*2 boxes.*\nLevel 4.*7 wide.*\nLoaded 1 of 4 levels/,
  );
  const arms = await carried(
    "--payoffs",
    "bandit.arms",
    "arms.csv",
    "# Mine\nProbability;Arm;Reward\n1/4;Shares;1,5\n100%;Savings;0,2\n",
  );
  expect(arms.value).toBe('[["Shares",1.5,0.25],["Savings",0.2,1]]');
  // The warm start is kept under XDG_CACHE_HOME.
  expect(readdirSync(at("xdg/collapse-lab"))).not.toEqual([]);
  write(
    "many.csv",
    range(41)
      .map((arm) => `Arm ${arm}x, ${arm + 1}, 50%\n`)
      .join(""),
  );
  expect(await refused("train --payoffs many.csv")).toMatch(/\b40\b/);
});

describe("sweeps.md", () => {
  const sweep = `sweep ${SMALL} --grid entropyCoef=0,0.1 --grid 2:learningRate=0.001,0.002 --seeds 1 --steps 2 --jobs 1`;

  it("varies a setting from a step on, maps two settings, redraws, and names a damaged record", async () => {
    await done(sweep);
    for (const name of "steps.csv runs.csv summary.csv outcomes.csv sweep.json".split(" "))
      expect(existsSync(at(`sweep/${name}`)), name).toBe(true);
    expect(readdirSync(at("sweep/figures")).sort()).toEqual(["curves.svg", "finals.svg", "map.svg"]);
    expect(table("sweep/runs.csv")).toMatchObject(Array(4).fill({ seed: 1, status: "finished" }));
    const rows = table("sweep/steps.csv");
    const values = (step, key) =>
      column(
        rows.filter((row) => row.step === step),
        key,
      );
    expect(values(1, "actor/grad_norm")[0]).toBe(values(1, "actor/grad_norm")[1]);
    // The last step is measured, though no probe is due.
    expect(new Set(values(2, "probe/entropy").filter(Number.isFinite)).size).toBeGreaterThan(2);

    const [steps, curves] = [read("sweep/steps.csv"), read("sweep/figures/curves.svg")];
    const record = join("runs", readdirSync(at("sweep/runs"))[1]);
    write(`sweep/${record}`, "damaged");
    expect(await refused(sweep)).toContain(record);
    rmSync(at(`sweep/${record}`));
    const again = await done(`${sweep} --metric actor/grad_norm`);
    expect(again.stderr).toContain("after 3 already");
    expect(again.stdout).toMatch(/^arm +actor\/grad_norm\n/);
    expect([read("sweep/steps.csv") === steps, read("sweep/figures/curves.svg") === curves]).toEqual([
      true,
      false,
    ]);
  });

  it("writes every file though a run fails, and warns of arms that would train alike", async () => {
    write(
      "fails.js",
      `import { defineMetric } from "collapse-lab";
       export default defineMetric({ name: "fails", measure(_, { config }) { if (config["filter.value"] === 0.5) throw Error("oops"); return 1; } });`,
    );
    const { status, stderr } = await run(
      `sweep ${SMALL} --plugin fails.js --grid filter.value=0.5,0.6 --seeds 1 --steps 1 --jobs 1 --out failing`,
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(/warning: .*filter\.value/)]);
    expect(table("failing/runs.csv")).toMatchObject([
      { status: "failed", error: expect.stringContaining("oops"), "reward/mean": null },
      { status: "finished", "reward/mean": expect.any(Number) },
    ]);
  });
});

it("compare.md: an arm's own value wins, and it inherits nothing from the baseline", async () => {
  const { stdout } = await done(
    `compare --preset echo-trap ${SMALL} --plugin now.js --set clipHigh=0.3 --baseline Wide:clipHigh=0.5 --arm Mine:advantage=rloo ` +
      "--seeds 2 --steps 1 --jobs 1 --metric custom/now --json",
  );
  const { seeds, differences } = JSON.parse(stdout);
  expect(seeds).toEqual([101, 102]);
  expect(differences.at(-1)).toMatchObject({ metric: "custom/now", difference: expect.closeTo(-0.2) });
});

it.each([
  ["sweep --grid groups=2,4 --seeds 5001", /limit is 10,000/],
  ["sweep --grid groups=2,4 --steps 100001", /100,000/],
  ["sweep --grid groupSize=4,1", /at least 2/],
  ["sweep --grid groups=2,4 --shard 1/2 --force", /--force.*--shard|--shard.*--force/],
  [
    `compare ${range(32)
      .map((arm) => `--arm klCoef=${arm + 1}e-3`)
      .join(" ")}`,
    /33 arms; the limit is 32/,
  ],
  ["train --steps 100001", /at most 100,000 steps/],
])("a limit is refused before anything is written (%#)", async (line, message) => {
  expect(await refused(`${line} --out never`)).toMatch(message);
  expect(existsSync(at("never"))).toBe(false);
});

it("COLLAPSE_LAB_DEBUG adds the stack to an error", async () => {
  expect(await refused("train --preset nothing", { COLLAPSE_LAB_DEBUG: "1" })).toMatch(
    /preset must be[^]*\n +at /,
  );
});

it.runIf(USER_FOLDER)("sharing.md: serve sends the headers that threads need", async () => {
  const server = spawn(process.execPath, [program, "serve", "--port", "0"]);
  try {
    const [, port] = /localhost:(\d+)/.exec(String(await once(server.stdout, "data")));
    expect(Object.fromEntries((await fetch(`http://127.0.0.1:${port}/`)).headers)).toMatchObject({
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    });
  } finally {
    server.kill();
  }
});

describe("logs.md and rollouts.md", () => {
  const diagnosed = async (flags) => JSON.parse((await done(`diagnose ${flags} --json`)).stdout).runs;
  const rewards = range(40).map((step) => (step < 25 ? 20 + 2 * step + (step % 3) : 5 + (step % 2)) / 100);
  const lines = (line) => rewards.map((reward, at) => `${line(at + 1, reward)}\n`).join("");
  const entries = rewards.map((reward, at) => ({
    step: at + 1,
    reward,
    loss: 0,
    "completions/mean_length": 9,
  }));
  const verl = (step, reward) =>
    `step:${step} - critic/score/mean:${reward.toFixed(3)} - actor/entropy:1.000`;
  const FORMS = {
    "console.log": lines(verl),
    "lines.jsonl": lines((step) => JSON.stringify(entries[step - 1])),
    "trainer_state.json": JSON.stringify({ global_step: 40, log_history: entries }, null, 2),
    "untidy.csv": `My run\r\n\r\n Step ; Reward \r\n${lines((step, reward) => ` ${step} ; ${String(reward).replace(".", ",")} \r`)}`,
    "notebook.ipynb": JSON.stringify(
      {
        cells: [
          {
            cell_type: "code",
            source: [],
            outputs: [{ output_type: "stream", name: "stdout", text: lines(verl).split(/(?<=\n)/) }],
          },
        ],
        nbformat: 4,
      },
      null,
      1,
    ),
    "kaggle.log": `[${rewards.map((reward, at) => JSON.stringify({ stream_name: "stdout", time: at, data: `${verl(at + 1, reward)}\n` })).join("\n,")}\n]`,
    "mlruns/0/run/metrics/reward": lines((step, reward) => `${1.7e12 + step} ${reward} ${step}`),
  };

  it.each(Object.entries(FORMS))("finds the same crash in %s", async (name, text) => {
    write(`logs/${name}`, text);
    const [found, ...others] = await diagnosed(`logs/${name.split("/")[0]}`);
    expect([found.outcome, others]).toEqual(["crashed", []]);
    expect(column(found.steps, "reward/mean")).toEqual(rewards);
    expect(found.findings.find(({ kind }) => kind === "reward-crash")).toMatchObject(
      Object.fromEntries(["step", "numbers", "evidence", "remedies"].map((key) => [key, expect.anything()])),
    );
    const fields = "name files summary diagnosis evidence missing keysToLog sources caveats";
    expect(Object.keys(found)).toEqual(expect.arrayContaining(fields.split(" ")));
  });

  it("reads what TRL wrote as one run, with its events and Parquet files", async () => {
    const runs = await diagnosed(resolve("tests/trl/run"));
    expect(runs).toMatchObject([{ trainer: "TRL" }]);
    expect(runs[0].files.join()).toMatch(/tfevents/);
    expect(runs[0].files.join()).toMatch(/parquet/);
  });

  it("names the line that has more cells than columns", async () => {
    write("wide.csv", "step,reward\n1,0.1\n2,0,2\n3,0.3\n");
    expect(await refused("diagnose wide.csv")).toMatch(/line 3/i);
  });

  it("replaces an earlier figure, and another file only with --force", async () => {
    write("curve.log", FORMS["console.log"]);
    write("curves.svg", "<svg>mine</svg>");
    const line = "diagnose curve.log --figure curves.svg";
    expect(await refused(line)).toContain("--force");
    expect(read("curves.svg")).toBe("<svg>mine</svg>");
    await done(`${line} --force`);
    expect(read("curves.svg")).not.toContain(">mine<");
    await done(line);
  });

  it("takes the step of rollouts from their paths, and counts groups that tie", async () => {
    const rows = range(16).map((row) => ({
      prompt: [{ role: "user", content: `Question ${row >> 1}` }],
      completion: [{ role: "assistant", content: `Reply ${row >> 1}` }],
      score: row < 4 ? row % 2 : 0,
    }));
    for (const step of [10, 20])
      write(`dump/${step}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    const measures = {
      "groups/count": 8,
      "groups/tied_share": 0.75,
      "groups/would_keep": 2,
      "text/length": 7,
      "text/match": 1,
    };
    expect(await diagnosed("dump")).toMatchObject([
      { steps: [10, 20].map((step) => ({ step, ...measures })) },
    ]);
  });
});
