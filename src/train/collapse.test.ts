import { mean } from "simple-statistics";
import { expect, it } from "vitest";
import { advanceTo, testRun } from "./testing";

const SPARSE = { "metrics.probeEvery": 50, "metrics.validateEvery": 50, "metrics.informationEvery": 0 };

it("collapses without the filter, and is rescued by switching it on", async () => {
  const [start, sick, untreated, rescued] = [[], [], [], []];
  for (const seed of [201, 202, 203]) {
    const run = await testRun("template-collapse", SPARSE, [], seed);
    const reports = await advanceTo(run, 100);
    const fork = await run.checkpoint();
    start.push(reports[0].metrics);
    sick.push(reports[100].metrics);
    untreated.push((await advanceTo(run, 300)).at(-1).metrics);
    run.restore(fork);
    run.setChanges([{ step: 101, path: "filter.enabled", value: true }]);
    rescued.push((await advanceTo(run, 300)).at(-1).metrics);
    run.dispose();
  }
  const of = (runs, key) => mean(runs.map((metrics) => metrics[key]));

  expect(of(sick, "probe/mi")).toBeLessThan(0.5 * of(start, "probe/mi"));
  expect(of(sick, "probe/entropy")).toBeGreaterThan(of(start, "probe/entropy"));
  expect(of(sick, "probe/generic")).toBeGreaterThan(0.6);
  expect(of(untreated, "probe/mi")).toBeLessThan(0.4 * of(start, "probe/mi"));
  expect(of(rescued, "probe/mi")).toBeGreaterThan(0.65 * of(start, "probe/mi"));
  expect(of(rescued, "val/success")).toBeGreaterThan(of(untreated, "val/success") + 0.12);
});

it.each([
  [false, 0, 0.2],
  [true, 0.9, 1],
])("on the bandit with filter %s, GRPO's success ends between %f and %f", async (enabled, low, high) => {
  const run = await testRun("bandit-lock-in", { ...SPARSE, "filter.enabled": enabled }, [], 201);
  const success = (await advanceTo(run, 200))[200].metrics["val/success"];
  expect(success).toBeGreaterThanOrEqual(low);
  expect(success).toBeLessThanOrEqual(high);
});
