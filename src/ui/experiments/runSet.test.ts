import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { studyFiles } from "../../sweeps/results/outputs";
import { configAt } from "../../config/run";
import { commandOf, planOf } from "../../sweeps/plan/study";
import { changeArm } from "../state/arms";
import { presetExperiment } from "../state/experiments";
import { firstDraft, sweepOf } from "./draft";

const experiment = presetExperiment("template-collapse");
const SWEEP = sweepOf(experiment, experiment.arms[0], { ...firstDraft(experiment), seeds: "2" });

/** The sweep in a new tab, whose workers end each job at once with the next of `errors`, and list their seeds. */
async function tab(errors = [], sweep = SWEEP) {
  vi.resetModules();
  const { RunSet, listSets, removeSet, useSets } = await import("./runSet");
  const [set, seeds] = [RunSet.of(planOf(sweep)), []];
  const spawn = (say) => ({
    terminate() {},
    post({ seed }) {
      seeds.push(seed);
      say({ reports: [{ step: 0, metrics: { seed } }], error: errors.shift(), done: true });
    },
  });
  await listSets();
  const saved = () => useSets.getState().saved;
  return { set, seeds, saved, removeSet, train: () => set.train(spawn), state: set.state.getState };
}

beforeEach(() => {
  vi.stubGlobal("indexedDB", new IDBFactory()).stubGlobal("navigator", { hardwareConcurrency: 1 });
});
afterEach(() => vi.restoreAllMocks());

it("finds a set in a new tab, retries only its failed run, and can delete it", async () => {
  await (await tab([{ kind: "diverged", message: "" }, undefined, { kind: "failed", message: "" }])).train();

  const { set, seeds, saved, removeSet, train, state } = await tab();
  expect(saved()).toMatchObject([{ sweep: SWEEP, ended: 4 }]);
  await train();
  expect(seeds).toEqual([2]);
  expect(state().digests.map(({ status }) => status)).toEqual([
    "diverged",
    "finished",
    "finished",
    "finished",
  ]);
  await set.read(["seed"]);
  expect(state().digests[3].tracks).toEqual({ seed: { steps: [0], values: [2] } });

  await removeSet(set.id);
  await set.read();
  expect([saved(), state().digests]).toEqual([[], []]);
});

it("says when the storage is full, and keeps the results for download", async () => {
  const { set, train, state } = await tab();
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("", "QuotaExceededError");
  });
  await train();
  expect(state().problem).toContain("storage is full");
  const [steps] = studyFiles({ plan: set.plan, digests: state().digests, store: set, metrics: [] });
  let table = "";
  for await (const part of steps.make()) table += part;
  expect(table.trim().split("\n").at(-1)).toBe("filter.enabled=true,true,2,0,2");
});

it("adds no runs of a changed model to those of the old one", async () => {
  let hash = "weights+config:1";
  vi.doMock("../../hub/store", () => ({ openKept: async () => ({ hash }) }));
  const sweep = { ...SWEEP, preset: "lm-collapse", set: {} };
  await (await tab([undefined, { kind: "failed", message: "" }], sweep)).train();
  hash = "weights+config:2";
  const { train, seeds, state } = await tab([], sweep);
  await train();
  expect([seeds, state().problem]).toEqual([[], expect.stringContaining("a change to the model's config")]);
  hash = "weights+config:1";
  await train();
  expect(seeds).toEqual([1]);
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
