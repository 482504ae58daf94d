import { describe, expect, it } from "vitest";
import { commandOf, planOf } from "./study";
import { parseSweep, splitValues } from "./plan";
import { jobOf } from "./runs";

const sweep = (patch) =>
  parseSweep({
    preset: "template-collapse",
    set: {},
    changes: [],
    axes: [],
    seed: 1,
    seeds: 2,
    steps: 50,
    ...patch,
  });
const axis = (path, values, step = undefined) => ({ path, values, step });

describe("a plan", () => {
  const given = sweep({
    set: { klCoef: "0.5" },
    axes: [axis("algorithm", ["PPO", "starpo"]), axis("filter.enabled", ["off", "on"], "20")],
    seed: "7",
  });

  it("has every combination on every seed, and what is set wins over an algorithm's bundle", () => {
    const plan = planOf(given);
    const jobs = plan.runs.map((run) => jobOf(plan, run));
    expect(
      jobs.map(
        ({ config, changes, seed }) => `${config.advantage} ${config.klCoef} ${changes[0].value} ${seed}`,
      ),
    ).toEqual(
      [7, 8].flatMap((seed) =>
        ["gae 0.5 false", "gae 0.5 true", "grpo 0.5 false", "grpo 0.5 true"].map((arm) => `${arm} ${seed}`),
      ),
    );
    expect(jobs[1]).toMatchObject({
      steps: 50,
      config: { "filter.enabled": false },
      changes: [{ step: 20 }],
    });
  });

  it("is the same however it was spelled, and after being stored", () => {
    const spelled = (set) => JSON.stringify(sweep({ set }));
    expect(spelled({ groups: "8", klCoef: "1e-2" })).toBe(spelled({ klCoef: 0.01, groups: 8 }));
    expect(parseSweep(JSON.parse(JSON.stringify(given)))).toEqual(given);
    expect(commandOf(given)).toBe(
      "collapse-lab sweep --preset template-collapse --set klCoef=0.5 --grid algorithm=ppo,starpo --grid 20:filter.enabled=false,true --seed 7 --seeds 2 --steps 50",
    );
  });

  it("may have 10,000 runs and no more, which is checked before any value", () => {
    expect(planOf(sweep({ seeds: 10_000 })).runs).toHaveLength(10_000);
    expect(() => sweep({ seeds: 10_001 })).toThrow("10,001 runs");
    const huge = Array.from({ length: 5 }, () => axis("no such setting", Array(1000).fill("x")));
    expect(() => sweep({ axes: huge })).toThrow("2,000,000,000,000,000 runs");
  });

  it.each([
    [{ axes: [axis("entropyCoef", ["0.1", "1e-1"])] }, "has the value 0.1 twice"],
    [{ axes: [axis("sokoban.levels", ["a", "b"])] }, "cannot vary"],
    [{ axes: [axis("entropyCoef", [])] }, "has no values"],
    [{ axes: [axis("groups", [8]), axis("groups", [16])] }, "in the grid twice"],
    [{ axes: [axis("groups", [8])], set: { groups: 4 } }, "both set and in the grid"],
    [{ axes: [axis("klCoef", [0, 1])], changes: [{ step: 1, path: "klCoef", value: 0 }] }, "would undo"],
    [{ axes: [axis("klCoef", [0, 1], 51)] }, "but the last is 50"],
    [{ axes: [axis("env", ["math"], 5)] }, "cannot change during a run"],
    [{ axes: [axis("groupSize", [4, 1])] }, "With groupSize=1: The grpo advantage"],
  ])("is refused with %j", (patch, cause) => {
    expect(() => planOf(sweep(patch))).toThrow(cause);
  });
});

it("splits values as people type them, and refuses commas inside numbers", () => {
  for (const text of ["0,0.01,5", " 0, 0.01, 5, ", "0; 0.01; 5", "0 0.01\t5"])
    expect(splitValues("klCoef", text)).toEqual(["0", "0.01", "5"]);
  for (const text of ["0,01", "0,5; 0,7", "512, 1,024"])
    expect(() => splitValues("klCoef", text)).toThrow("a comma inside a number");
});
