/** Small trials of the suite. `npm run results -- compare` makes them at full size. */
import { describe, expect, it } from "vitest";
import { differencesOf } from "../../src/sweeps/results/differences";
import { recordOf } from "../../src/sweeps/results/record";
import { presetTask, suiteTasks } from "../../src/sweeps/plan/comparison";
import { jobOf } from "../../src/sweeps/plan/runs";
import { SUITE } from "../../src/sweeps/plan/suite";
import { trainJob } from "../../src/train/run/job";
import { testStore } from "../../src/train/testing";
import { against, PLACEBOS, tryPlacebo } from ".";

const trained = new Map();

async function train(plan) {
  const records = [];
  for (const job of plan.runs.map((run) => jobOf(plan, run))) {
    const key = JSON.stringify({ ...job, config: Object.entries(job.config).sort() });
    if (!trained.has(key)) trained.set(key, recordOf(await trainJob(job, { store: testStore })));
    records.push(trained.get(key));
  }
  expect(new Set(records.map(({ status }) => status))).toEqual(new Set(["finished"]));
  return records;
}

const trial = (tasks, seeds, set = {}) => {
  const seldom = { "metrics.probeEvery": 0, "metrics.informationEvery": 0, "metrics.validateEvery": 1000 };
  return { tasks, seed: 1, seeds, set: { ...seldom, ...set }, train };
};
const rowsOf = (scored) => scored.map(({ rows: [row] }) => row);

describe("on every task, and on a preset, cut short", () => {
  const tasks = [...SUITE, presetTask("math-collapse", {}, 0)].map((task) => ({ ...task, steps: 3 }));
  const short = trial(tasks, 3, { groups: 8, "metrics.validationSize": 64 });

  it.each(Object.values(PLACEBOS))("$name is not higher", async (placebo) => {
    const rows = rowsOf(await tryPlacebo(placebo, short));
    for (const { verdict } of rows) expect(["tie", "lower"]).toContain(verdict);
    // Three seeds have little power, but these placebos must not lead by so much as one problem.
    if (placebo.seedShift) expect(rows.some(({ difference }) => difference !== 0)).toBe(true);
    else for (const { difference } of rows) expect(difference).toBeLessThanOrEqual(0);
  });
});

it("lets standing still win the lock-in only without the search", async () => {
  const [task] = suiteTasks(["lock-in"]);
  const verdictWith = async (rates) =>
    rowsOf(await tryPlacebo(PLACEBOS.still, trial([{ ...task, rates }], 3)))[0].verdict;
  expect([await verdictWith([1]), await verdictWith(undefined)]).toEqual(["tie", "higher"]);
});

it("lets a larger advantage escape the demo's collapse only at its own scale", async () => {
  const tasks = [{ ...presetTask("template-collapse", {}, 30), rates: [1] }];
  const endsWith = async (matchScale) => {
    const scored = await tryPlacebo(
      PLACEBOS.louder,
      trial([{ ...tasks[0], metric: "actor/entropy" }], 1, { matchScale }),
    );
    return rowsOf(scored)[0].difference;
  };
  expect(await endsWith(true)).toBeCloseTo(0, 3);
  expect(await endsWith(false)).toBeLessThan(-0.2);
});

it("shows DAPO's gain over many updates, where the baseline learns too", async () => {
  const dapo = { set: { algorithm: "dapo" } };
  const [{ baseline, rows }] = differencesOf(await against([dapo], trial(suiteTasks(["many-updates"]), 3)));
  expect(baseline.mean).toBeGreaterThan(baseline.start + 0.03);
  expect(rows[0].verdict).toBe("higher");
});
