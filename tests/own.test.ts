import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { readRunFile } from "../src/formats/runFile";
import { writeFolder } from "../src/hub/node";
import { tinyModelFolder } from "../src/hub/testing";

const SMALL = "--set groups=8 --set metrics.validationSize=16";
const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const write = (name, text) => writeFileSync(join(folder, name), text);
const read = (name) => readFileSync(join(folder, name), "utf8");

/** Runs the command in a folder that has no package installed. */
function train(flags, command = "train") {
  const options = { cwd: folder, env: { ...process.env, COLLAPSE_LAB_CACHE: join(folder, "cache") } };
  return new Promise((done) =>
    execFile(
      process.execPath,
      [resolve("dist/cli.js"), command, ...flags.split(" ")],
      options,
      (error, stdout, stderr) => {
        const lines = stdout
          .split("\n")
          .filter((line) => line.startsWith("{"))
          .map((line) => JSON.parse(line));
        done({ status: error?.code ?? 0, lines, stderr, last: stderr.trim().split("\n").at(-1) });
      },
    ),
  );
}

/** It imports a file beside it but not the package, and has no name but its file's. */
const COIN = `import { pay } from "./pay.js";
console.log("chatter");
const token = (text, meaning) => ({ text, meaning, kind: "plain" });
export default {
  warmStartSteps: 5,
  settings: { late: { type: "boolean", default: false, live: true } },
  create: ({ late }) => ({
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    fields: [{ name: "side", size: 2 }],
    grammar: ["think", "answer"].map((part) => ({ name: part, part, tokens: ["Heads", "Tails"].map(token) })),
    start: (split, random) => ({ split, side: Number(random() < 0.5) }),
    observe: ({ side }) => [side],
    describe: ({ side }) => "Side " + side,
    actions: (state, reply) => [String(reply[1])],
    act: (state, action) => ({ state, reward: pay(action == state.side, late), status: "solved" }),
    check: () => true,
    teach: (state, random) => [0, Number(random() < 0.5)],
  }),
};`;
const payWith = (line) =>
  write("pay.js", `export function pay(right, late) {\n${line}\nreturn Number(right);\n}`);

beforeAll(() => void execFileSync(process.execPath, ["scripts/build.mjs", "cli"]));
afterAll(() => rmSync(folder, { recursive: true }));

it("keeps the run of a module that fails, and goes on with it once the module is mended", async () => {
  write("coin.js", COIN);
  payWith('if (late) throw new RangeError("No coin");');
  const flags = `--env coin.js ${SMALL} --at 3:coin.late=true --steps 5`;
  const failed = await train(`${flags} --out run.json`);
  expect(failed.last).toBe(
    "error: Training stopped at step 3: act in coin.js threw RangeError: No coin (at pay.js:2).",
  );
  expect([failed.status, failed.lines.map(({ step }) => step)]).toEqual([1, [0, 1, 2]]);
  expect(read("run.json")).not.toContain("No coin");

  expect((await train("--resume run.json")).last).toMatch(/needs the environment "coin".*--env FILE/);

  payWith("");
  const resumed = await train("--resume run.json --env coin.js --steps 5");
  const whole = await train(flags);
  expect([...failed.lines, ...resumed.lines]).toEqual(whole.lines);
  // An edit of an imported file brings a new warm start, and an unchanged module none.
  expect([failed, resumed, whole].map(({ stderr }) => stderr.includes("Warm-starting"))).toEqual([
    true,
    true,
    false,
  ]);
});

it("keeps the run of a reward that fails, runs no code for a run file, and sweeps over weights", async () => {
  const rewardWith = (line) =>
    write(
      "brief.js",
      `let calls = 0;\nexport default async ({ completion }) => {\n${line}\nreturn -completion.length;\n};`,
    );
  // Step 0 has 8 × 16 episodes and validates on 16.
  rewardWith("if (++calls > 300) return NaN;");
  const flags = `--reward brief.js --reward built-in ${SMALL} --set groupSize=16 --steps 3`;
  const failed = await train(`${flags} --out brief.json`);
  expect(failed.last).toMatch(
    /stopped at step 2: on the problem ".*, the reward "brief" in brief.js .* gave NaN/,
  );
  // The page can chart it without the file.
  const stored = readRunFile(read("brief.json"));
  expect(stored.recordings.get(0).history.columns.has("reward/term/brief")).toBe(true);
  expect((await train("--resume brief.json")).last).toMatch(
    /needs the reward function "brief".*--reward FILE/,
  );

  rewardWith("");
  const resumed = await train("--resume brief.json --reward brief.js --reward built-in --steps 3");
  const whole = await train(flags);
  expect([...failed.lines, ...resumed.lines]).toEqual(whole.lines);

  const swept = await train(
    `${flags} --grid reward.weights=1/1,0/1 --seeds 1 --jobs 1 --metric reward/term/brief`,
    "sweep",
  );
  expect(swept.status, swept.stderr).toBe(0);
  expect(read("sweep/steps.csv")).toContain(String(whole.lines[3]["reward/mean"]));
});

it.concurrent("trains on an async task that uses Node", async () => {
  await writeFolder(join(folder, "tiny"), await tinyModelFolder("qwen2"));
  write("pay.txt", "3");
  write(
    "reading.js",
    `import { readFile } from "node:fs/promises";
     export const start = (split) => split;
     export const describe = async (split) => split;
     export const act = async (state) => ({ state, reward: +(await readFile("pay.txt")), status: "solved" });`,
  );
  const tiny =
    "--model tiny --set lm.trainedBlocks=1 --set lm.action=free --set lm.maxTokens=3 --set groups=1";
  const { lines, stderr } = await train(`--env reading.js ${tiny} --steps 0`);
  expect(lines[0]?.["reward/mean"], stderr).toBe(3);
});

it.concurrent.each([
  ["syntax.js", "export default {\n  name: ,\n};", /Cannot load syntax.js, line 2: Unexpected ","/],
  ["early.js", '\nthrow new Error("Oops");', /early.js threw Error: Oops \(at early.js:2\)/],
  ["none.js", "export const answer = 42;", /none.js must export its environment/],
])("names what is wrong with %s", async (name, text, message) => {
  write(name, text);
  expect(await train(`--env ${name}`)).toMatchObject({
    status: 1,
    lines: [],
    last: expect.stringMatching(message),
  });
});

it.concurrent(
  "learns pasted levels, names those left out, and needs only its run file to go on",
  async () => {
    write("levels.xsb", `#####\n#$@.#\n#####\n\n${readFileSync("examples/levels.xsb", "utf8")}`);
    const { lines, stderr } = await train("--levels levels.xsb --steps 30 --out levels.json");
    expect(stderr).toMatch(/^Level 1 \(line 1\) cannot be solved.*\nLoaded 4 of 5 levels/);
    expect(lines[0]["probe/mi_ceiling"]).toBeCloseTo(Math.log(4));
    expect(lines[30]["val/success"]).toBeGreaterThan(lines[0]["val/success"] + 0.25);
    expect(readRunFile(read("levels.json")).experiment).toMatchObject({
      title: "Your own levels",
      config: { outOfReach: 0 },
    });
    expect((await train("--resume levels.json --steps 31")).lines[0]["train/success"]).toBeGreaterThan(0.8);
  },
);

it.concurrent("learns which of the typed arms pays best", async () => {
  const { lines } = await train(`--payoffs ${resolve("examples/payoffs.csv")} --steps 50`);
  expect(lines[0]["val/success"]).toBeLessThan(0.65);
  expect(lines[50]["val/success"]).toBeGreaterThan(0.95);
});
