/** What the manual says in prose of plugins and the API. */
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import {
  column,
  done,
  jsonLines,
  node,
  plugin,
  program,
  read,
  refused,
  SMALL,
  trained,
  write,
} from "./command";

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
