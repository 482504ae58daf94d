import { expect, it } from "vitest";
import { presetConfig } from "../../config/presets";
import { trainJob } from "./job";
import { testStore } from "../testing";

const SMALL = { groups: 4, "metrics.validationSize": 16 };
const EVERY_STEP = { "metrics.probeEvery": 1, "metrics.validateEvery": 1 };

async function reportsOf(overrides, job) {
  const config = presetConfig("bandit-lock-in", { ...SMALL, ...overrides });
  const { reports, error } = await trainJob({ config, seed: 1, changes: [], ...job }, { store: testStore });
  expect(error).toBeUndefined();
  return reports.map(({ metrics }) => metrics);
}

const heldOut = (metrics) => [metrics["val/success"], metrics["probe/mi"], metrics["probe/entropy"]];

it("measures at its last step, and learns the same", async () => {
  const plain = await reportsOf({}, { steps: 4 });
  const measured = await reportsOf({}, { steps: 3 });
  expect(plain[3]).not.toHaveProperty("val/success");
  expect(measured.slice(0, 3)).toEqual(plain.slice(0, 3));
  expect(measured[3]).toMatchObject(plain[3]);
  expect(Object.keys(measured[3])).toEqual(expect.arrayContaining(Object.keys(plain[0])));
  expect(heldOut(measured[3])).toEqual(heldOut((await reportsOf(EVERY_STEP, { steps: 3 }))[3]));
});

it("leaves off a measurement that was switched off", async () => {
  const changes = [{ step: 2, path: "metrics.probeEvery", value: 0 }];
  const last = (await reportsOf({}, { steps: 3, changes }))[3];
  expect(["probe/mi" in last, "val/success" in last]).toEqual([false, true]);
});

it("measures the policy at the step of an early stop", async () => {
  const starved = { earlyStop: true, "reward.taskWeight": 0, "filter.enabled": true };
  const measured = await reportsOf(starved, { steps: 30 });
  const watched = await reportsOf({ ...starved, ...EVERY_STEP }, { steps: 30 });
  expect(measured.length).toBeLessThan(10);
  expect(heldOut(measured.at(-1))).toEqual(heldOut(watched.at(-1)));
});
