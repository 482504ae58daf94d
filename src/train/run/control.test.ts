import { expect, it } from "vitest";
import { presetExperiment } from "../../ui/state/experiments";
import { configure } from "../../config";
import { readLink, writeFragment } from "../../formats/link";
import { loadRegistry } from "../../config/plugins/module";
import { viewMechanism, viewUpdate, viewWhy } from "../inspect/update";
import { advanceTo, testRun, UNMEASURED } from "../testing";

/** An advantage and a controller that both remember, so that a replay needs their memories. */
const code = `export default [
  { name: "running", estimate({ scores }, { memory }) {
    const baseline = memory.mean ?? 0;
    memory.mean = 0.9 * baseline + 0.1 * scores[0];
    return scores.map((score) => score - baseline);
  } },
  { name: "counter", control(metrics, { memory, random }) {
    memory.total = (memory.total ?? 0) + metrics["train/success"] + random();
    return { entropyCoef: memory.total / 100 };
  } },
];`;
const source = { file: "mine.js", code, digest: "1", places: {} };
const SETTINGS = { ...UNMEASURED, groups: 8, outOfReach: 0, advantage: "running", "counter.enabled": true };

const registry = await loadRegistry([source]);
const ownRun = (settings, changes = []) => testRun("unstaged", settings, changes, 1, registry);

it("rewinds and forks exactly, from a checkpoint that has been through JSON", async () => {
  const fork = [{ step: 4, path: "filter.enabled", value: true }];
  const [whole, forked] = [await ownRun(SETTINGS), await ownRun(SETTINGS, fork)];
  await advanceTo(whole, 3);
  const checkpoint = await whole.checkpoint();
  const [ahead, forkedAhead] = [await advanceTo(whole, 6), (await advanceTo(forked, 6)).slice(4)];
  expect(forkedAhead).not.toEqual(ahead);
  for (const [changes, expected] of [
    [[], ahead],
    [fork, forkedAhead],
  ]) {
    whole.restore({ ...checkpoint, memory: JSON.parse(JSON.stringify(checkpoint.memory)) });
    whole.setChanges(changes);
    expect(await advanceTo(whole, 6)).toEqual(expected);
  }
});

it("says once that a ramp overrules a controller, and that the controller sets a value only where it does", async () => {
  const ramp = { step: 0, path: "entropyCoef", value: 0.08, ramp: { until: 4, to: 0 } };
  const reports = await advanceTo(await ownRun(SETTINGS, [ramp]), 6);
  const said = reports.flatMap(({ notices }) => notices.filter(({ kind }) => kind === "controller"));
  const bonus = reports.map(({ metrics }) => metrics["setting/entropyCoef"]);
  expect(bonus.slice(0, 5)).toEqual([0.08, 0.06, 0.04, expect.closeTo(0.02), 0]);
  expect(said.map(({ message }) => message)).toEqual([
    expect.stringMatching(/asks for entropyCoef=.* at step 1, where your own ramp/),
    `The controller "counter" sets entropyCoef to ${Number(bonus[5].toPrecision(3))} from step 5.`,
  ]);
});

it("leaves methods' memories alone when it measures, or is looked into", async () => {
  const [plain, watched] = [
    await ownRun(SETTINGS),
    await ownRun({ ...SETTINGS, "metrics.gradientsEvery": 2 }),
  ];
  await advanceTo(watched, 2);
  for (const view of [viewWhy, viewMechanism, viewUpdate]) await view(watched);
  await Promise.all([advanceTo(plain, 3), advanceTo(watched, 3)]);
  expect(await watched.checkpoint()).toEqual(await plain.checkpoint());
});

it("names a plugin in a link only where it is used, and never carries its code", async () => {
  const experiment = presetExperiment("unstaged", { registry });
  const [unused, advantage, controller] = [{}, { advantage: "running" }, { "counter.enabled": true }].map(
    (settings) => writeFragment({ ...experiment, config: configure(experiment.config, settings) }),
  );
  expect(JSON.stringify(readLink(advantage, registry))).not.toContain("baseline");
  expect(readLink(unused).experiment).toEqual(presetExperiment("unstaged"));
  expect(() => readLink(advantage)).toThrow(/needs the advantage "running".*--plugin FILE/);
  expect(() => readLink(controller)).toThrow(/needs the plugin with "counter".*--plugin FILE/);
});
