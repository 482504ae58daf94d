import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { describe, expect, it, vi } from "vitest";
import thermostat from "../../examples/thermostat.js";
import { DEFAULTS } from "../config";
import { readLink, writeFragment } from "../formats/link";
import { presetExperiment } from "../ui/state/experiments";
import * as api from ".";
import { registryFor } from "./entries";
import * as maths from "./maths";

// The shipped base policies are found beside the bundle, and there is none here.
vi.mock("../node/files", async () => ({ baseStore: (await import("../train/testing")).testStore }));

const QUIET = {
  groups: 8,
  "metrics.probeEvery": 0,
  "metrics.validateEvery": 0,
  "metrics.informationEvery": 0,
};

async function reportsOf(options, reports = []) {
  for await (const report of api.train(options)) reports.push(report);
  return reports;
}

const sokoban = (options) =>
  reportsOf({ steps: 3, ...options, settings: { ...QUIET, outOfReach: 0, ...options.settings } });
const column = (reports, key) => reports.map(({ metrics }) => metrics[key]);

/** The example with some members replaced, and hardly any warm start. */
const altered = (members, about = {}) => ({
  ...thermostat,
  warmStartSteps: 2,
  create: (values) => ({ ...thermostat.create(values), ...members(thermostat.create(values), values) }),
  ...about,
});

describe("the package", () => {
  it("exports these names and no others", () => {
    expect(Object.keys(api).sort().join(" ")).toBe(
      "BLANK GENERIC GENERIC_PHRASES answerPlace below claimPlace defineAdvantage defineController defineEnvironment defineFilter defineLoss defineMetric defineRewardTerm loadModel meaningAt pick speak splitOf train",
    );
    expect(Object.keys(maths).sort().join(" ")).toBe(
      "bilevelGae gae groupAdvantages groupScore informationMetrics reinforcePlusPlus selectGroups",
    );
    const guide = ["extending", "plugins", "api"]
      .map((page) => readFileSync(`docs/${page}.md`, "utf8"))
      .join();
    expect(Object.keys({ ...api, ...maths }).filter((name) => !guide.includes(`\`${name}`))).toEqual([]);
  });

  it("has maths that imports nothing of TensorFlow.js or of Node", async () => {
    const { metafile } = await build({
      entryPoints: ["src/api/maths.ts"],
      bundle: true,
      write: false,
      metafile: true,
    });
    const sources = Object.keys(metafile.inputs).map(
      (path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? path.split("/")[1],
    );
    expect(new Set(sources)).toEqual(new Set(["api", "rl", "pure-rand", "simple-statistics"]));
  });

  it("filters by default as training does", () => {
    const scores = [[0, 1], [1, 1], [0, 10]].map((rewards) => maths.groupScore(rewards)); // prettier-ignore
    expect(maths.selectGroups(scores)).toEqual([2]);
    expect(maths.selectGroups(scores, { value: 1 })).toEqual([0, 2]);
  });
});

describe("the guide's example", () => {
  it("is the file in examples", () => {
    expect(readFileSync("docs/extending.md", "utf8")).toContain(
      readFileSync("examples/thermostat.js", "utf8"),
    );
  });

  it("learns, and is warm-started only once", async () => {
    const onWarmStart = vi.fn();
    const success = column(await reportsOf({ env: thermostat, steps: 30, onWarmStart }), "val/success");
    expect(success[0]).toBeLessThan(0.75);
    expect(success[30]).toBeGreaterThan(0.95);
    const changes = [{ step: 1, path: "thermostat.stuck", value: 1 }];
    const stuck = column(await reportsOf({ env: thermostat, steps: 1, changes, onWarmStart }), "reward/mean");
    expect([stuck[0] > 0, stuck[1], onWarmStart.mock.calls.length]).toEqual([true, 0, 300]);
  });

  it("puts its settings in its own links, and in no others", async () => {
    const registry = await registryFor({ env: thermostat });
    const configOf = (env) =>
      readLink(writeFragment(presetExperiment("unstaged", { overrides: { env }, registry })), registry)
        .experiment.config;
    expect(configOf("thermostat")["thermostat.stuck"]).toBe(0);
    expect(Object.keys(configOf("math"))).toEqual(Object.keys(DEFAULTS));
  });
});

describe("an environment of the user's", () => {
  it.each([
    [altered(() => ({}), { name: "My Task" }), "name must be lower-case letters"],
    [altered(() => ({}), { name: "math" }), "is a built-in environment's"],
    [altered(() => ({}), { settings: { "filter.value": thermostat.settings.stuck } }), "exists already"],
    [
      altered(() => ({}), { settings: { stuck: { type: "number", default: 2, min: 0, max: 1 } } }),
      "settings.stuck must be given a default",
    ],
    [
      altered(() => ({ teach: undefined, horizon: 3 })),
      /horizon must be \{ turns.*teach must be a function \(missing\)/,
    ],
    [
      altered(() => ({ fields: [{ name: "room", size: 1e9 }] })),
      "fields[0].size must be a whole number from 1 to 4,096",
    ],
    [altered(() => ({ observe: () => [20, 0] })), 'gave 20 for the field "room"'],
    [
      altered(() => ({ teach: () => [0, 0] })),
      /teach .* must return a token's index for each of the grammar's 3 places/,
    ],
    [altered((env) => ({ act: async (...given) => env.act(...given) })), "must not be async"],
    [
      altered(() => ({ act: (state) => ({ state, reward: 0, done: true }) })),
      'it must be "ongoing", "solved" or "failed"',
    ],
    [
      altered((env) => ({ act: (state, ...rest) => (state.room++, env.act(state, ...rest)) })),
      "Never change a state",
    ],
    [
      altered((env) => ({ start: (_, random) => env.start("train", random) })),
      "Keep held-out problems out of training",
    ],
    [
      altered((env, { stuck }) => ({ fields: env.fields.with(0, { name: "room", size: 20 + stuck }) })),
      "Take live: true off thermostat.stuck",
    ],
  ])("is refused with what to fix (%#)", async (env, message) => {
    await expect(reportsOf({ env, steps: 0 })).rejects.toThrow(message);
  });

  it.each([
    [() => null.room, /^Training stopped at step 2: act in the environment "thermostat" threw TypeError/],
    [
      (state) => ({ state, reward: NaN, status: "failed" }),
      /^Training stopped at step 2: act in .* paid NaN/,
    ],
    [(state) => ({ state, reward: 1 / 0, status: "failed" }), /at step 2: .* paid Infinity/],
  ])("stops the run at the step where it fails (%#)", async (broken, message) => {
    const env = altered((sound, { stuck }) => (stuck ? { act: broken } : {}));
    const reports = [];
    const changes = [{ step: 2, path: "thermostat.stuck", value: 1 }];
    await expect(reportsOf({ env, changes, settings: QUIET }, reports)).rejects.toThrow(message);
    expect(reports.map(({ step }) => step)).toEqual([0, 1]);
  });
});

describe("a filter or a reward term of the user's", () => {
  it("trains exactly as the built-in filter does, if it chooses the same groups", async () => {
    const keep = (groups) =>
      maths.selectGroups(groups.map(({ scores }) => maths.groupScore(scores))).toReversed();
    const own = await sokoban({ filter: { name: "top-p", keep } });
    expect(own).toEqual(await sokoban({ settings: { "filter.enabled": true } }));
    expect(Math.max(...column(own, "rollout/filter_kept_count"))).toBeLessThan(8);
  });

  it("waits for filter.enabled", async () => {
    const changes = [{ step: 2, path: "filter.enabled", value: true }];
    const reports = await sokoban({
      filter: { name: "none", keep: () => [] },
      settings: { "filter.enabled": false },
      changes,
    });
    expect(column(reports, "rollout/filter_kept_count")).toEqual([8, 8, 0, 0]);
  });

  it("is learned from, and reported", async () => {
    const score = ({ turns }) => turns[0].phrases.filter(({ verdict }) => verdict === "generic").length;
    const reports = await sokoban({
      rewardTerms: [{ name: "waffle", score }],
      steps: 25,
      settings: { "reward.taskWeight": 0, groups: 16 },
    });
    const waffle = column(reports, "reward/term/waffle");
    expect(column(reports, "reward/score")).toEqual(waffle);
    expect(waffle[25]).toBeGreaterThan(waffle[0] + 2);
  });

  it.each([
    [
      { filter: { name: "f", keep: (groups) => groups.map(() => true) } },
      'at step 0: the filter "f" returned true as a group\'s index',
    ],
    [{ filter: { name: "f", keep: () => [8] } }, "a whole number from 0 to 7"],
    [{ filter: { name: "f", keep: () => [1, 1] } }, "returned group 1 twice"],
    [{ filter: { name: "f", keep: () => {} } }, "must return an array of the indices"],
    [
      { rewardTerms: [{ name: "t", score: (_, { step }) => 1 / (2 - step) }] },
      'at step 2: the reward term "t" must return a finite number, but returned Infinity',
    ],
    [{ rewardTerms: [{ name: "t", score: () => null.x }] }, 'the reward term "t" threw TypeError'],
    [{ filter: () => [] }, "filter must be an object with a name and a function keep"],
    [{ entropyCoef: 0.1 }, 'train has no option "entropyCoef"'],
    [{ env: "math" }, "settings.env"],
  ])("has its mistake named (%#)", async (options, message) => {
    await expect(sokoban(options)).rejects.toThrow(message);
  });
});
