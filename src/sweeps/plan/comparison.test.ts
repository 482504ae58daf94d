import { describe, expect, it } from "vitest";
import { splitName, splitSettings } from "./armText";
import { asStored, comparisonFactors, parseComparison, placesOf, presetTask, suiteTasks } from "./comparison";
import { differences } from "../../config";
import { configAt } from "../../config/run";
import { commandOf, parseStudy, planOf } from "./study";
import { SUITE } from "./suite";
import { parseSweep } from "./plan";
import { warningsOf } from "./warnings";

const comparison = (arms, patch = {}) =>
  parseComparison({
    tasks: SUITE,
    set: {},
    arms: ["", ...arms].map((arm) => (arm.set ? arm : splitSettings(arm))),
    seed: 101,
    seeds: 2,
    ...patch,
  });

describe("a comparison", () => {
  it("has arms that differ from the baseline only in what they say, on every task", () => {
    const plan = planOf(comparison(["advantage=rloo", "rloo"]));
    for (const [task, rate] of SUITE.flatMap((task) => [0, 1, 2].map((rate) => [task, rate]))) {
      const [baseline, byPart, byName] = [0, 1, 2].map(
        (arm) => plan.arms[placesOf(plan, { task, arms: [arm] })[rate]].config,
      );
      expect(baseline.matchScale).toBe(true);
      expect(differences(baseline, byPart)).toEqual(["advantage"]);
      expect(differences(byPart, byName)).toEqual(["algorithm"]);
    }
  });

  it("names its arms, and is the same however it was spelled and after being stored", () => {
    const given = comparison(["DR_GRPO; klCoef = 1e-2", { name: " My\nidea ", set: { advantage: "RLOO" } }]);
    expect(given.arms.map(({ name }) => name)).toEqual(["GRPO", "Dr. GRPO, klCoef=0.01", "My idea"]);
    expect(JSON.stringify(parseStudy(JSON.parse(JSON.stringify(given))))).toBe(JSON.stringify(given));
    expect(commandOf(given)).toBe(
      "collapse-lab compare --arm algorithm=dr-grpo,klCoef=0.01 --arm 'My idea:advantage=rloo' --seeds 2",
    );
  });

  it.each([
    ["30:filter.enabled=true", ""],
    ["ppo, 30:filter.enabled=true", ""],
    ["klCoef=1 0:80:entropyCoef=0.025:0", ""],
    ["Late:30:filter.enabled=true", "Late"],
    ["Top 5:klCoef=1", "Top 5"],
    ["k=4:passk", "k=4"],
  ])("tells a name from a step in %s", (text, name) => {
    expect(splitName(text).name).toBe(name);
  });

  it("gives an arm its timed changes and ramps, after those that all arms share", () => {
    const changes = [{ step: 5, path: "klCoef", value: 1 }];
    const given = comparison(["5:klCoef=2, 0:80:entropyCoef=0.025:0"], { changes });
    const { arms } = planOf(parseStudy(JSON.parse(JSON.stringify(given))));
    expect([arms[1], arms[4]].map((arm) => configAt(arm, 40))).toMatchObject([
      { klCoef: 1, entropyCoef: 0.001 },
      { klCoef: 2, entropyCoef: 0.0125 },
    ]);
    expect(commandOf(given)).toContain("--at 5:klCoef=1 --arm 0:80:entropyCoef=0.025:0,5:klCoef=2 ");
  });

  it("gives the baseline every learning rate that an arm tries, on a preset as on the suite", () => {
    const arms = ["rloo", "learningRate=0.004", "learningRate=0", "9:learningRate=0.1"];
    for (const tasks of [suiteTasks(["lock-in"]), [presetTask("shop", {}, 20)]]) {
      const given = comparison(arms, { tasks });
      const plan = planOf(given);
      const rates = (arm, step = 0) =>
        placesOf(plan, { arms: [arm] }).map((place) => configAt(plan.arms[place], step).learningRate);
      expect([rates(1), rates(2), rates(3), rates(4, 9)]).toEqual([
        [0.0005, 0.001, 0.002],
        [0.002, 0.004, 0.008],
        [0],
        [0.05, 0.1, 0.2],
      ]);
      expect(rates(0)).toEqual([0.0005, 0.001, 0.002, 0.004, 0.008, 0, 0.05, 0.1, 0.2]);
      expect(comparisonFactors(given)).toEqual([[plan.arms.length, "combination"]]);
    }
  });

  it("goes on with stored tasks only where all else is as it was asked for", () => {
    const [task] = suiteTasks(["lock-in"]);
    const stored = comparison(["rloo"], { tasks: [{ ...task, steps: 40, rates: undefined }] });
    const isResumed = (arms, tasks) => asStored(comparison(arms, { tasks }), stored) === stored;
    expect(isResumed(["rloo"], [task])).toBe(true);
    expect([isResumed(["ppo"], [task]), isResumed(["rloo"], SUITE)]).toEqual([false, false]);
  });

  it("opens with a stored name that could not be typed", () => {
    const arm = { name: "CISPO, klCoef=1 from step 5", ...splitSettings("cispo, 5:klCoef=1") };
    expect(comparison([arm], { modules: [] }).arms[1].name).toBe(arm.name);
  });

  it("does not call the baseline GRPO where it may be something else", () => {
    const shared = comparison(["rloo"], { set: { advantage: "gae" }, tasks: suiteTasks(["lock-in"]) });
    const preset = comparison(["rloo"], { tasks: [presetTask("template-collapse-ppo", {}, "50")] });
    expect([shared, preset].map(({ arms }) => arms[0].name)).toEqual(["Baseline", "Baseline"]);
    expect([shared, preset].map(commandOf)).toEqual([
      "collapse-lab compare --task lock-in --set advantage=gae --arm algorithm=rloo --seeds 2",
      "collapse-lab compare --preset template-collapse-ppo --steps 50 --arm algorithm=rloo --seeds 2",
    ]);
  });

  it.each([
    [[], "Add an arm"],
    [["grpo"], 'Two arms are called "GRPO"'],
    [["mine"], '"mine" is neither a setting with its value nor an algorithm'],
    [["klCoef=0,01"], "as in 0.01"],
    [["ppo,rloo"], 'sets "algorithm" twice'],
    [["0:9:klCoef=1"], "a ramp as in"],
    [["5:policy=transformer"], "cannot change during a run"],
    [["matchScale=false"], "which all arms must share"],
    [["3:matchScale=false"], "which all arms must share"],
    [["env=math"], "changes the environment"],
    [[{ name: "100", set: { klCoef: 1 } }], "reads as a step"],
    [["groupSize=1"], "With groupSize=1 on Sparse reward: "],
    [Array(32).fill("ppo"), "33 arms; the limit is 32"],
  ])("is refused with the arms %j", (arms, cause) => {
    expect(() => planOf(comparison(arms))).toThrow(cause);
  });
});

describe("warnings", () => {
  const sweep = (axes, patch = {}) => {
    const given = {
      preset: "template-collapse",
      set: {},
      changes: [],
      seed: 1,
      seeds: 1,
      steps: 50,
      ...patch,
    };
    const grid = Object.entries(axes).map(([path, values]) => ({ path, values }));
    return warningsOf(planOf(parseSweep({ ...given, axes: grid }))).join("\n");
  };

  it("leave a sound sweep and a sound comparison alone", () => {
    expect(sweep({ "filter.enabled": [false, true], entropyCoef: [0, 0.1] })).toBe("");
    expect(warningsOf(planOf(comparison(["ppo", "advantage=rloo"])))).toEqual([]);
  });

  it.each([
    [
      { "transformer.depth": [1, 4] },
      {},
      /transformer.depth has no effect.*\n.*“transformer.depth=4” train identically/,
    ],
    [{ "filter.strategy": ["top-p", "top-k"] }, {}, /the filter is off/],
    [{}, { set: { "frozenLake.slip": 0.5 } }, /frozenLake.slip has no effect/],
    [{ env: ["sokoban", "bandit"] }, {}, /outOfReach=0.7 is dropped/],
    [
      { algorithm: ["ppo", "dapo"], "filter.enabled": [false, true] },
      {},
      /^The arms “algorithm=ppo, filter.enabled=false” and “algorithm=dapo, filter.enabled=false” train[^\n]*$/,
    ],
    [
      { advantage: ["grpo", "rloo"] },
      { changes: [{ step: 5, path: "algorithm", value: "ppo" }] },
      /From step 5, algorithm=ppo gives every arm the same advantage/,
    ],
  ])("tell of the grid %j with %j", (axes, patch, warning) => {
    expect(sweep(axes, patch)).toMatch(warning);
  });

  it("say on which tasks an arm is the baseline, and which task it alters", () => {
    const said = warningsOf(planOf(comparison(["clipHigh=1", "lambda=0.5", "entropyCoef=0"]))).join("\n");
    expect(said).toContain("In “lambda=0.5”, lambda has no effect");
    expect(said).toContain(
      "“clipHigh=1” and “lambda=0.5” train identically on “Sparse reward”, “Template collapse” and",
    );
    expect(said).toContain("the value of entropyCoef that is part of “Template collapse”,");
  });

  it("say which arm starts from another policy, and which changes only what is searched", () => {
    const said = warningsOf(planOf(comparison(["policy=transformer", "learningRate=0.01"])));
    expect(said).toEqual([
      expect.stringContaining("“policy=transformer” starts from another base policy"),
      expect.stringContaining("“learningRate=0.01” sets only the learning rate"),
    ]);
  });
});
