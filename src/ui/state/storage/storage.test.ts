import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { curve, emptyLab, readyLab } from "../testing";
import { Autosave } from "./autosave";
import { deleteRun, listRuns, loadRun, renameRun, withDatabase } from "./database";

beforeEach(() => vi.stubGlobal("indexedDB", new IDBFactory()));
afterEach(() => vi.restoreAllMocks());

async function savingLab(steps) {
  const test = await readyLab();
  const autosave = new Autosave(test.lab.coordinator);
  await test.lab.runTo(steps);
  await autosave.flush();
  return { ...test, autosave, id: autosave.store.getState().savedId };
}

async function reopened(id) {
  const test = emptyLab();
  const autosave = new Autosave(test.lab.coordinator);
  await autosave.open(id, "reopened");
  test.lab.setSpeed("max");
  return { ...test, autosave };
}

const heads = async () => (await listRuns()).map(({ experiment, head }) => [experiment.title, head]).sort();

it("saves arms and answers as they come, and the reopened run goes on the same", async () => {
  const { lab, state, autosave, id } = await savingLab(190);
  lab.setRemedy(true);
  lab.fork();
  lab.answer({ name: "Ada", texts: { why: "No signal." } });
  await lab.runTo(205);
  await autosave.flush();
  lab.removeArm(2);
  await autosave.flush();

  const again = await reopened(id);
  const { experiment, answers } = state();
  expect(again.state()).toMatchObject({
    cursor: 205,
    selected: 1,
    answers,
    experiment: JSON.parse(JSON.stringify(experiment)),
  });
  expect(again.lab.reports(1)).toEqual(lab.reports(1));
  await Promise.all([lab.runTo(210), again.lab.runTo(210)]);
  expect(curve(again.lab, 1)).toEqual(curve(lab, 1));
  const keys = await withDatabase((database) => database.getAllKeys("stretches"));
  expect(keys.filter(([run]) => run === id)).toEqual([
    [id, 0, 0],
    [id, 0, 200],
    [id, 1, 0],
    [id, 1, 200],
  ]);
});

it("leaves out a run that never trained, and keeps the one before a reset", async () => {
  const { lab, autosave, until } = await savingLab(0);
  expect(await listRuns()).toEqual([]);
  await lab.runTo(4);
  lab.reset();
  await until(({ status }) => status === "ready");
  await autosave.flush();
  expect(await heads()).toEqual([["Template collapse", 4]]);
});

it("keeps answers through other presets in one record, and deletes them for good", async () => {
  const { lab, autosave, until, state } = await savingLab(0);
  lab.annotate({ lesson: "bandit", questions: ["Why?"], locked: ["causes"] });
  lab.answer({ texts: { "question-0": "No signal." } });
  lab.setSeed(7);
  for (const preset of ["bandit-lock-in", "hidden-collapse"]) {
    lab.loadPreset(preset, { overrides: { groups: 4, "metrics.validationSize": 4 } });
    await until(({ status }) => status === "ready");
    await autosave.flush();
  }
  expect(await listRuns()).toMatchObject([
    {
      experiment: { preset: "hidden-collapse", seed: 7, questions: ["Why?"], locked: ["causes"] },
      answers: { texts: { "question-0": "No signal." } },
    },
  ]);
  await autosave.remove(autosave.store.getState().savedId);
  await until(({ status }) => status === "ready");
  await autosave.flush();
  expect([await listRuns(), state().answers.texts]).toEqual([[], {}]);
});

it("remembers that an arm diverged, until it is taken back", async () => {
  const { lab, autosave, id } = await savingLab(9);
  lab.set({ learningRate: 5 });
  await lab.runTo(30);
  await autosave.flush();
  expect((await reopened(id)).state().status).toBe("diverged");
  lab.recover();
  await lab.runTo(12);
  await autosave.flush();
  const { history, ended } = (await loadRun(id)).run.recordings.get(0);
  expect([ended, history.reports(99)]).toEqual([undefined, lab.reports(0)]);
});

it("gives each of two tabs its own run once both have trained", async () => {
  const first = await savingLab(5);
  const second = await reopened(first.id);
  await second.autosave.flush();
  expect(await heads()).toEqual([["Template collapse", 5]]);
  await first.lab.runTo(8);
  await first.autosave.flush();
  for (const step of [11, 12]) {
    await second.lab.runTo(step);
    await second.autosave.flush();
  }
  expect(await heads()).toEqual([
    ["Template collapse (copy)", 12],
    ["Template collapse", 8],
  ]);
  const copy = await loadRun(second.autosave.store.getState().savedId);
  expect(copy.run.recordings.get(0).history.reports(12)).toEqual(second.lab.reports(0));
});

it("keeps a name given elsewhere, and saves a run whole again if it was deleted elsewhere", async () => {
  const { lab, autosave, id } = await savingLab(3);
  await renameRun(id, "<b>Mine</b>");
  await lab.runTo(4);
  await autosave.flush();
  expect(await heads()).toEqual([["<b>Mine</b>", 4]]);
  await deleteRun(id);
  expect(
    await withDatabase(async (all) => (await all.count("stretches")) + (await all.count("checkpoints"))),
  ).toBe(0);
  await lab.runTo(5);
  await autosave.flush();
  expect((await loadRun(id)).run.recordings.get(0).history.reports(5)).toEqual(lab.reports(0));
});

it("keeps the last save whole when storage is full, and catches up afterwards", async () => {
  const { lab, autosave, id } = await savingLab(5);
  const { put } = IDBObjectStore.prototype;
  const full = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...values) {
    if (this.name === "runs") throw new DOMException("", "QuotaExceededError");
    return put.apply(this, values);
  });
  await lab.runTo(25);
  await autosave.flush();
  expect(autosave.store.getState().problem).toMatch(/full/);
  expect((await loadRun(id)).run.recordings.get(0)).toMatchObject({
    history: { head: 5 },
    checkpoints: [[{ step: 0 }]],
  });
  full.mockRestore();
  await autosave.retry();
  expect(autosave.store.getState().problem).toBeUndefined();
  expect((await loadRun(id)).run.recordings.get(0).history.reports(25)).toEqual(lab.reports(0));
});

it("trains on when storage is blocked", async () => {
  vi.spyOn(indexedDB, "open").mockImplementation(() => {
    throw new DOMException("", "SecurityError");
  });
  const { state, autosave } = await savingLab(5);
  expect(state().head).toBe(5);
  expect(autosave.store.getState()).toEqual({ problem: expect.stringMatching(/does not let/) });
});

it("saves answers that come before a run can start", async () => {
  const { lab } = emptyLab();
  const autosave = new Autosave(lab.coordinator);
  lab.loadPreset("lm-unstaged");
  lab.answer({ texts: { "question-0": "It will collapse." } });
  await autosave.flush();
  const again = await reopened(autosave.store.getState().savedId);
  expect(again.state()).toMatchObject({
    awaitsModel: true,
    experiment: { preset: "lm-unstaged" },
    answers: { texts: { "question-0": "It will collapse." } },
  });
  again.lab.answer({ name: "Ada" });
  await again.autosave.flush();
  expect((await listRuns()).map(({ answers }) => answers.name)).toEqual(["Ada"]);
});
