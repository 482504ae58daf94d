import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { findTinyModel } from "../../hub/testing";
import { readLink, writeFragment } from "../../formats/link";
import { readRunFile, writeRunFile } from "../../formats/runFile";
import { recordedExperiment, recordedOptions, recordingFile, RECORDINGS } from "./recordings";
import { Autosave } from "./storage/autosave";
import { listRuns } from "./storage/database";
import { curve, emptyLab } from "./testing";

const PRESET = "lm-collapse";
const fileOf = (preset) => readRunFile(readFileSync(`public/${recordingFile(preset)}`, "utf8"));
const { recordings } = fileOf(PRESET);
const recordedCurve = (armId) => recordings.get(armId).history.columns.get("actor/grad_norm").mean;
const heads = (state) => Object.values(state().progress).map(({ head }) => head);

async function recordedLab(options = {}) {
  const test = emptyLab(findTinyModel);
  test.lab.loadPreset(PRESET, { ...recordedOptions(PRESET), ...options });
  test.lab.setSpeed("max");
  await test.lab.coordinator.loaded();
  return test;
}

it.each(Object.entries(RECORDINGS))(
  "the file of %s holds every step of today's experiment",
  (preset, options) => {
    const run = fileOf(preset);
    const { config, seed, arms, title } = recordedExperiment(preset);
    expect(run).toMatchObject({ recorded: true, experiment: { config, seed, title } });
    expect(run.experiment.arms.map(({ changes }) => changes)).toEqual(arms.map(({ changes }) => changes));
    for (const { history } of run.recordings.values()) expect(history.records.size).toBe(options.steps + 1);
  },
);

it("plays and scrubs with no worker, and stops at its end", async () => {
  const { lab, state, workers, waits } = await recordedLab();
  lab.showRecording();
  await lab.coordinator.loaded();
  expect(state()).toMatchObject({ recorded: true, awaitsModel: true, head: 40, cursor: 0 });
  await lab.runTo(2, "auto");
  expect(waits[0]).toBeGreaterThan(500);
  expect(await lab.runTo(41)).toBe(false);
  expect(state()).toMatchObject({ status: "paused", cursor: 40 });
  lab.setCursor(27);
  const { groups } = recordings.get(1).history.records.get(27);
  expect(await lab.view("policy", 1)).toMatchObject({ step: 27, groups, probe: { step: 25 } });
  expect(await lab.view("update", 1)).toBeUndefined();
  expect(workers).toEqual([]);
});

it("gives a fork as many steps as were recorded with its settings, and so does its link", async () => {
  const { lab, state, workers } = await recordedLab();
  lab.setRemedy(true);
  expect([curve(lab, 0), curve(lab, 1)]).toEqual([recordedCurve(0), recordedCurve(1)]);
  lab.setCursor(12);
  lab.fork();
  lab.set({ entropyCoef: 0.01 });
  lab.select(0);
  lab.set({ "filter.enabled": true });
  await lab.runTo(30);
  expect(heads(state)).toEqual([40, 40, 12, 12]);

  const other = emptyLab();
  other.lab.begin(readLink(writeFragment(state().experiment)).experiment);
  expect(await other.lab.runTo(30, "max")).toBe(true);
  expect(heads(other.state)).toEqual([40, 40, 12, 12]);
  expect(curve(other.lab, 2)).toEqual(recordedCurve(1).slice(0, 13));
  expect([...workers, ...other.workers]).toEqual([]);
});

it("shows, for a flip of the switch, the recorded arm that comes nearest", async () => {
  const { lab, state } = await recordedLab();
  const flip = (step, on) => {
    lab.setCursor(step);
    lab.setRemedy(on);
    return curve(lab, state().selected);
  };
  expect(flip(9, true)).toEqual(recordedCurve(2));
  expect(state().messages).toEqual([]);
  expect(flip(30, false)).toEqual(recordedCurve(0));
  expect(flip(6, true)).toEqual(recordedCurve(3));
  expect(state().messages.at(-1).text).toMatch(/“Filter from 5”.* 1, 5, 10\./);
  expect(flip(40, false)).toEqual(recordedCurve(0));
  expect(flip(40, true)).toEqual(recordedCurve(2));
  expect([heads(state), state().cursor]).toEqual([[40, 40, 40], 40]);
});

it("says so where it has no arm for a flip", async () => {
  const { lab, state } = emptyLab();
  lab.loadPreset("lm-sokoban");
  await lab.coordinator.loaded();
  lab.setCursor(5);
  lab.setRemedy(true);
  await lab.coordinator.loaded();
  expect([heads(state), state().messages.at(-1).text]).toEqual([
    [30, 5],
    expect.stringMatching(/no such arm/),
  ]);
});

it("is what its preset opens on, with the arms that part at step 0", async () => {
  const { lab, state } = emptyLab();
  lab.loadPreset(PRESET);
  await lab.coordinator.loaded();
  expect(state().experiment.arms.map(({ name }) => name)).toEqual(["No filter", "Filter"]);
  expect([heads(state), state().selected]).toEqual([[40, 40], 0]);
});

it.each([{ seed: 1 }, { seeds: 2 }, { overrides: { entropyCoef: 0.01 } }])(
  "is not shown for %o",
  async (options) => {
    const { state } = await recordedLab(options);
    expect(state()).toMatchObject({ recorded: false, awaitsModel: true, head: -1 });
    expect(state().experiment.title).not.toContain("recorded");
  },
);

it("goes live from step 0 and back, with its answers, and never mixes the two", async () => {
  const { lab, state } = await recordedLab({ lesson: "language-model" });
  lab.setRemedy(true);
  lab.answer({ texts: { why: "No signal." } });
  const { arms, title } = state().experiment;
  expect(title).toMatch(/\(recorded\)$/);
  lab.admit();
  expect(state()).toMatchObject({ recorded: false, awaitsModel: false, head: -1, experiment: { arms } });
  expect(state().experiment.title).not.toContain("recorded");
  lab.showRecording();
  await lab.coordinator.loaded();
  expect(state()).toMatchObject({
    recorded: true,
    head: 40,
    experiment: { title, lesson: "language-model" },
    answers: { texts: { why: "No signal." } },
  });
});

it("stays recorded in a run file, and is saved only for its answers", async () => {
  const { lab } = await recordedLab();
  const autosave = new Autosave(lab.coordinator);
  await lab.runTo(5);
  lab.annotate({ questions: ["Why?"] });
  await autosave.flush();
  expect(await listRuns()).toEqual([]);
  lab.answer({ texts: { "question-0": "No signal." } });
  await autosave.flush();

  const [saved, filed] = [emptyLab(), emptyLab()];
  await new Autosave(saved.lab.coordinator).open(autosave.store.getState().savedId, "again");
  await filed.lab.coordinator.resume(readRunFile(writeRunFile(lab.coordinator.snapshot())));
  for (const { lab, state, workers } of [saved, filed]) {
    expect(await lab.runTo(41, "max")).toBe(false);
    expect(state()).toMatchObject({
      recorded: true,
      head: 40,
      answers: { texts: { "question-0": "No signal." } },
    });
    lab.setCursor(0);
    lab.setRemedy(true);
    expect([curve(lab, 1), workers]).toEqual([recordedCurve(1), []]);
  }
});
