import { describe, expect, it, vi } from "vitest";
import { NO_ANSWERS } from "../../../formats/experiment";
import { readLink } from "../../../formats/link";
import { armConfig } from "../../state/arms";
import { emptyLab } from "../../state/testing";
import { LANGUAGE } from "../course/language";
import { Director } from "./Director";
import { sightingIn, predictionAt } from "./notebook";
import { reportOf } from "./report";
import { FILTER, LESSON } from "./testing";

function begun(open = (director) => director.start(LESSON)) {
  const test = emptyLab();
  const director = new Director(test.lab, [LESSON]);
  open(director, test.lab);
  const settled = () => test.until(() => !director.isWaiting());
  const found = (id) => sightingIn(test.state().answers, id)?.text;
  const real = (armId, step) => `${step}: ${test.lab.valueAt(armId, "actor/grad_norm", step)}`;
  const report = () => reportOf(director, test.state());
  const names = () => test.state().experiment.arms.map(({ name }) => name);
  return { ...test, director, settled, found, real, report, names };
}

async function atFirstMoment() {
  const test = begun();
  test.director.choose("b");
  await test.settled();
  return test;
}

/** A student's tab, on a link that a teacher made on the lesson's first page. */
async function assigned(locked = ["task", "settings"]) {
  const teacher = begun();
  teacher.lab.setSeed(7);
  teacher.lab.set({ entropyCoef: 0.035 });
  const test = begun((_, lab) => lab.begin({ ...teacher.state().experiment, questions: ["Why?"], locked }));
  await test.until(({ answers }) => answers.notes.scene);
  const teachers = () => {
    const { experiment } = test.state();
    const { seed, questions, arms } = experiment;
    return { seed, questions, bonus: armConfig(experiment, arms[0], 1).entropyCoef };
  };
  return { ...test, teachers };
}

const TEACHERS = { seed: 7, questions: ["Why?"], bonus: 0.035 };

describe("a teacher's link", () => {
  it("brings what was changed before the first step, and a restart keeps it", async () => {
    const { lab, director, teachers } = await assigned();
    expect(teachers()).toEqual(TEACHERS);
    lab.setSeed(3);
    director.start(LESSON);
    expect(teachers()).toEqual(TEACHERS);
  });

  it.each([
    ["leaving", ({ director }) => director.leave()],
    ["another algorithm", ({ lab }) => lab.loadPreset("bandit-lock-in", { overrides: { algorithm: "ppo" } })],
  ])("keeps the report and the way back after %s", async (_, away) => {
    const test = await assigned([]);
    const { director, state, settled, found, report, teachers } = test;
    director.choose("b");
    await settled();
    const [words, before] = [found("first"), report()];
    away(test);
    expect(director.place().page.id).toBe("question-0");
    expect(report()).toEqual(before);
    director.rejoin();
    await settled();
    expect([state().answers.position, found("first"), teachers()]).toEqual([1, words, TEACHERS]);
    expect(state().experiment.config.algorithm).toBe("grpo");
  });
});

it("leaves a teacher's questions and their answers behind with their lesson", async () => {
  const { lab, director, state } = await assigned([]);
  lab.answer({ texts: { "question-0": "Because." } });
  director.start(LESSON);
  expect(state().answers.texts).toEqual({ "question-0": "Because." });
  director.start({ ...LESSON, id: "next" });
  expect(state()).toMatchObject({ experiment: { lesson: "next", questions: [], seed: 1 } });
  expect(state().answers.texts).toEqual({});
});

it("counts as earlier attempts those with answers to the same lesson and questions", async () => {
  const { director, state } = await assigned();
  const { experiment } = state();
  const answers = { ...NO_ANSWERS, predictions: { guess: "a" } };
  const works = [{}, { questions: ["Why not?"] }, { lesson: "other" }].map((patch) => ({
    experiment: { ...experiment, ...patch },
    answers,
  }));
  expect([...works, state()].map((work) => director.isAttempt(work))).toEqual([true, false, false, false]);
});

describe("the lesson on a language model", () => {
  function onRecording() {
    const test = emptyLab();
    const director = new Director(test.lab, [LANGUAGE]);
    test.lab.setSpeed("max");
    director.start(LANGUAGE);
    return { ...test, director, settled: () => test.until(() => !director.isWaiting()) };
  }

  it.each([
    ["another seed", (lab) => lab.setSeed(5)],
    ["a control that was changed", (lab) => (lab.fork({ entropyCoef: 0.1 }), lab.removeArm(0))],
  ])("goes back to the recording from %s, which it cannot train", async (_, stray) => {
    const { lab, director, state, settled } = onRecording();
    stray(lab);
    director.choose("b");
    await settled();
    expect(state()).toMatchObject({ recorded: true, cursor: 25 });
  });
});

describe("a lesson", () => {
  it("waits for a prediction, trains to each moment, and quotes that run", async () => {
    const { director, state, settled, found, real } = begun();
    director.next();
    expect(state().answers.position).toBe(0);
    director.choose("b");
    await settled();
    expect(state()).toMatchObject({ cursor: 3, head: 3, status: "paused" });
    expect(found("first")).toBe(real(0, 3));
    expect(predictionAt(LESSON.pages, 0, state().answers)).toEqual({ chosen: "B", right: false });
    director.next();
    await settled();
    expect(state().experiment.arms[1]).toMatchObject({ name: "Filter", fork: { parent: 0, step: 3 } });
    expect(found("split")).toBe(real(state().experiment.arms[1].id, 6));
  });

  it("lets no prediction be changed after the result", async () => {
    const { director, state } = await atFirstMoment();
    director.back();
    director.choose("a");
    expect(state().answers).toMatchObject({ position: 1, predictions: { guess: "b" } });
  });

  it("takes a flip of the real switch for its own button", async () => {
    const { lab, state, until, found } = await atFirstMoment();
    lab.setRemedy(true);
    await until(() => found("split"));
    expect(state().experiment.arms).toHaveLength(2);
  });

  it("does not mistake the user's own fork for the one that it needs", async () => {
    const { lab, director, state, settled } = await atFirstMoment();
    lab.forkRandomControl();
    await Promise.resolve();
    expect(state().answers.position).toBe(1);
    director.next();
    await settled();
    expect(state().experiment.arms.map(({ name }) => name)).toEqual(["No filter", "Random filter", "Filter"]);
  });

  it("stops at its moment when the user goes on with Play", async () => {
    const { lab, director, state, until, settled, found, real } = begun();
    director.choose("a");
    lab.pause();
    await until(() => !director.runner.store.getState().working);
    expect(found("first")).toBeUndefined();
    lab.play();
    await settled();
    expect(state()).toMatchObject({ cursor: 3, status: "paused" });
    expect(found("first")).toBe(real(0, 3));
  });

  it("shows no finding of the old run after a change of seed", async () => {
    const { lab, director, settled, found, real } = await atFirstMoment();
    const before = found("first");
    lab.setSeed(2);
    expect(director.isWaiting()).toBe(true);
    director.next();
    await settled();
    expect(found("first")).toBe(real(0, 3));
    expect(found("first")).not.toBe(before);
  });

  it("takes a flip one step after its pause too, and trains that arm", async () => {
    const { lab, state, until, found, real, names } = await atFirstMoment();
    await lab.runTo(4);
    lab.setRemedy(true);
    await until(() => found("split"));
    expect(names()).toEqual(["No filter", "Filter"]);
    expect(found("split")).toBe(real(state().experiment.arms[1].id, 6));
  });

  it.each([
    ["every arm is taken", ({ lab }) => [1, 2, 3].forEach(() => lab.fork())],
    ["the control has the filter on", ({ lab }) => lab.set(FILTER.overrides)],
    ["the control is gone", ({ lab }) => (lab.fork({ entropyCoef: 0.1 }), lab.removeArm(0))],
  ])("starts its run again, and says so, when %s", async (_, spoil) => {
    const test = await atFirstMoment();
    spoil(test);
    await test.until(({ progress }) => Object.values(progress).every(({ head }) => head === 3));
    while (test.state().answers.position < 2) {
      test.director.next();
      await test.settled();
    }
    expect(test.names()).toEqual(["No filter", "Filter"]);
    expect(test.state().messages.at(-1).text).toMatch(/starts again/);
  });

  it("reports the run that gave its findings, whatever is open by then", async () => {
    const { lab, director, settled, report } = await atFirstMoment();
    director.next();
    await settled();
    const { records } = report();
    expect(records).toHaveLength(1);
    expect(readLink(records[0].fragment).experiment.arms).toHaveLength(2);
    lab.reset();
    expect(report().records).toEqual(records);
    lab.setSeed(2);
    director.next();
    await settled();
    expect(report().records.map(({ fragment }) => readLink(fragment).experiment.seed)).toEqual([1, 2]);
  });

  it("opens a page's own run when it is turned back to", async () => {
    const { director, state, settled, found, report } = await atFirstMoment();
    for (let page = 0; page < 2; page++) {
      director.next();
      await settled();
    }
    const [words, before] = [found("split"), report()];
    expect(state().experiment.config.env).toBe("math");
    expect(before.records[0].figure).toContain("Bandit");
    director.back();
    expect(director.isWaiting()).toBe(true);
    await settled();
    expect(state()).toMatchObject({ cursor: 6, experiment: { config: { env: "bandit" } } });
    expect([found("split"), report()]).toEqual([words, before]);
  });

  it("opens slow motion on the update that it has found", async () => {
    const search = {
      role: "control",
      pick: ({ step, groups }) => (step === 2 ? groups[1].episodes : undefined),
    };
    const lesson = { ...LESSON, pages: LESSON.pages.with(1, { ...LESSON.pages[1], search }) };
    const { lab, state, until } = emptyLab();
    const director = new Director(lab, [lesson]);
    director.start(lesson);
    director.choose("a");
    await until(() => !director.isWaiting());
    const { exhibit } = director.runner.store.getState();
    expect(exhibit).toMatchObject({ step: 2, group: 1 });
    director.showMoment(exhibit.step - 1);
    expect((await lab.view("update", state().selected)).step).toBe(2);
  });

  it("reports answers in the first stored format, whose last run has no record", async () => {
    const { lab, state, report } = await atFirstMoment();
    const kept = Object.entries(state().answers.notes).filter(([key]) => !/run/.test(key));
    lab.store.setState({ answers: { ...state().answers, notes: Object.fromEntries(kept) } });
    expect(report().records).toHaveLength(1);
    lab.reset();
    expect(report().records).toEqual([]);
  });

  it("starts from its first page when a link brings it half-way through, with the teacher's settings", async () => {
    const teacher = await atFirstMoment();
    teacher.lab.fork(FILTER.overrides);
    const { experiment } = teacher.state();
    const linked = {
      ...experiment,
      config: { ...experiment.config, groups: 5 },
      seed: 7,
      questions: ["Why?"],
      locked: ["task"],
    };
    const { director, state } = begun((_, lab) => lab.begin(linked));
    await vi.waitFor(() => expect(state().experiment.arms).toHaveLength(1));
    expect(state().experiment).toMatchObject({ config: { groups: 5 }, seed: 7, locked: ["task"] });
    expect(director.place().pages.slice(-2)).toMatchObject([
      { id: "question-0", text: "Why?" },
      { kind: "end" },
    ]);
  });

  it("loses nothing when it is left and rejoined", async () => {
    const { director, state, settled, found, real } = await atFirstMoment();
    director.leave();
    expect(director.place().page).toBeUndefined();
    director.rejoin();
    await settled();
    expect(state().answers).toMatchObject({ position: 1, predictions: { guess: "b" } });
    expect(found("first")).toBe(real(0, 3));
  });

  it("starts again with nothing but the student's name", async () => {
    const { lab, director, state } = await atFirstMoment();
    lab.answer({ name: "Student" });
    director.start(LESSON);
    expect(state().answers).toEqual({
      ...NO_ANSWERS,
      name: "Student",
      notes: { scene: "guess/bandit-lock-in" },
    });
  });
});
