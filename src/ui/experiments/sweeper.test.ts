import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { configAt } from "../../schema/formats/run";
import { commandOf, planOf } from "../../schema/sweeps/study";
import { changeArm } from "../state/arms";
import { presetExperiment } from "../state/experiments";
import { firstDraft, sweepOf } from "./draft";
import { Sweeper } from "./sweeper";

const experiment = presetExperiment("template-collapse");
const SWEEP = sweepOf(experiment, experiment.arms[0], { ...firstDraft(experiment), seeds: "2" });

/** A sweeper whose pool ends each job at once, with the next of `errors`, and lists the seeds it was given. */
function tab(errors = []) {
  const seeds = [];
  const sweeper = new Sweeper(async (jobs, { onResult }) => {
    for (const [place, { seed }] of jobs.entries()) {
      seeds.push(seed);
      await onResult(place, { reports: [{ step: 0, metrics: { seed } }], error: errors.shift() });
    }
  });
  return { sweeper, seeds, state: () => sweeper.store.getState() };
}

beforeEach(() => void vi.stubGlobal("indexedDB", new IDBFactory()).stubGlobal("navigator", {}));
afterEach(() => vi.restoreAllMocks());

it("finds the last sweep in a new tab, retries only its failed run, and can delete it", async () => {
  const first = tab([{ kind: "diverged", message: "" }, undefined, { kind: "failed", message: "" }]);
  await first.sweeper.open(SWEEP);
  await first.sweeper.resume();

  const { sweeper, seeds, state } = tab();
  await sweeper.restore();
  await sweeper.resume();
  expect(seeds).toEqual([2]);
  expect(state().digests.map(({ status }) => status)).toEqual([
    "diverged",
    "finished",
    "finished",
    "finished",
  ]);
  await sweeper.draw(["seed"]);
  expect(state().digests[3].tracks).toEqual({ seed: { steps: [0], values: [2] } });

  await sweeper.remove(state().saved[0].id);
  expect([state().saved, state().plan]).toEqual([[], undefined]);
  await sweeper.open(SWEEP);
  expect(state().digests).toEqual([]);
});

it("says when the storage is full, and keeps the results for download", async () => {
  const { sweeper, state } = tab();
  await sweeper.open(SWEEP);
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("", "QuotaExceededError");
  });
  await sweeper.resume();
  expect(state().problem).toContain("storage is full");
  expect((await sweeper.results().read({ index: 3 })).tracks.seed.values).toEqual([2]);
});

it("starts from the arm's settings and changes, except those that are swept", () => {
  const ppo = presetExperiment("template-collapse", { overrides: { algorithm: "ppo", clipHigh: 0.5 } });
  const changed = changeArm(ppo, 0, 9, { "filter.enabled": true, entropyCoef: 0 });
  const sweep = sweepOf(changed, changed.arms[0], firstDraft(changed));
  expect(commandOf(sweep)).toBe(
    "collapse-lab sweep --preset template-collapse --set algorithm=ppo --set clipHigh=0.5 --at 9:entropyCoef=0 --grid filter.enabled=false,true --seeds 5 --steps 300",
  );
  expect(planOf(sweep).arms[0].config).toEqual({
    ...ppo.config,
    "metrics.probeEvery": 10,
    "metrics.validateEvery": 10,
  });
});

it.each([
  ["algorithm", "grpo, rloo", "", ["grpo", "rloo"], ["grpo", "rloo"]],
  ["advantage", "grpo, rloo", "", ["grpo", "rloo"], ["grpo", "rloo"]],
  ["advantage", "grpo, rloo", "20", ["gae", "gae"], ["grpo", "rloo"]],
])("sweeps %s over %s from step '%s' although the arm turned to PPO", (path, values, step, early, late) => {
  const changed = changeArm(experiment, 0, 9, { algorithm: "ppo" });
  const draft = { ...firstDraft(changed), axes: [{ path, values, step }] };
  const { arms } = planOf(sweepOf(changed, changed.arms[0], draft));
  expect([10, 30].map((at) => arms.map((arm) => configAt(arm, at).advantage))).toEqual([early, late]);
});

it("keeps an arm's ramp in the sweep and in its command", () => {
  const ramp = { step: 1, path: "entropyCoef", value: 0.025, ramp: { until: 50, to: 0 } };
  const sweep = sweepOf(experiment, { ...experiment.arms[0], changes: [ramp] }, firstDraft(experiment));
  expect(planOf(sweep).arms[1].changes).toEqual([ramp]);
  expect(commandOf(sweep)).toContain(" --ramp 1:50:entropyCoef=0.025:0 ");
});
