import { describe, expect, it, vi } from "vitest";
import { NO_ANSWERS } from "../../schema/experiment";
import { emptyLab } from "../lab/testing";
import { Director } from "./Director";
import { seen } from "./lesson";
import { findingIn, verdictAt } from "./plan";

const SMALL = {
  groups: 4,
  "metrics.validationSize": 4,
  "metrics.probeEvery": 0,
  "metrics.informationEvery": 0,
};
const FILTER = { role: "filter", name: "Filter", at: 3, overrides: { "filter.enabled": true } };
const gradient = (role) => (run) => seen("Found.", `${run.step}: ${run.at(role, "actor/grad_norm")}`);

// prettier-ignore
const LESSON = {
  id: "test",
  pages: [
    { kind: "choice", id: "guess", scene: { preset: "bandit-lock-in", overrides: SMALL }, options: { a: "A", b: "B" }, answer: "a" },
    { kind: "moment", id: "first", step: 3, explain: gradient("control") },
    { kind: "moment", id: "split", step: 6, forks: [FILTER], explain: gradient("filter") },
    { kind: "moment", id: "other", scene: { preset: "math-collapse", overrides: SMALL }, step: 2, explain: gradient("control") },
  ],
};

function begun(open = (director) => director.start(LESSON)) {
  const test = emptyLab();
  const director = new Director(test.lab, [LESSON]);
  open(director, test.lab);
  const settled = () => test.until(() => !director.isWaiting());
  const found = (id) => findingIn(test.state().answers, id)?.text;
  const real = (armId, step) => `${step}: ${test.lab.valueAt(armId, "actor/grad_norm", step)}`;
  return { ...test, director, settled, found, real };
}

async function atFirstMoment() {
  const test = begun();
  test.director.choose("b");
  await test.settled();
  return test;
}

describe("a lesson", () => {
  it("waits for a prediction, trains to each moment, and quotes that run", async () => {
    const { director, state, settled, found, real } = begun();
    director.next();
    expect(state().answers.position).toBe(0);
    director.choose("b");
    await settled();
    expect(state()).toMatchObject({ cursor: 3, head: 3, status: "paused" });
    expect(found("first")).toBe(real(0, 3));
    expect(verdictAt(LESSON.pages, 0, state().answers)).toEqual({ chosen: "B", right: false });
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
    await until(() => !director.store.getState().working);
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

  it("says why it cannot go on when every arm is taken, and goes on once one is free", async () => {
    const { lab, director, state, until, settled } = await atFirstMoment();
    const last = [1, 2, 3].map(() => lab.fork())[2];
    director.next();
    await until(({ messages }) => messages.length > 0);
    expect(state().messages[0].text).toMatch(/at most 4 arms/);
    lab.removeArm(last);
    await until(() => !director.store.getState().working);
    director.next();
    await settled();
    expect(state().cursor).toBe(6);
  });

  it("keeps an earlier run's words, figure and link", async () => {
    const { director, state, settled, found } = await atFirstMoment();
    for (let page = 0; page < 2; page++) {
      director.next();
      await settled();
    }
    const [{ runId }, words] = [state(), found("split")];
    expect(state().experiment.config.env).toBe("math");
    expect(state().answers.notes["guess/bandit-lock-in.figure"]).toContain("Bandit");
    expect(state().answers.notes["guess/bandit-lock-in.link"]).toMatch(/^#lab=/);
    director.back();
    expect(director.isWaiting()).toBe(false);
    expect([state().runId, found("split")]).toEqual([runId, words]);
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
    const { director, state } = begun((_, lab) => lab.engine.begin(linked, NO_ANSWERS));
    await vi.waitFor(() => expect(state().experiment.arms).toHaveLength(1));
    expect(state().experiment).toMatchObject({ config: { groups: 5 }, seed: 7, locked: ["task"] });
    expect(director.place().pages.slice(-2)).toMatchObject([
      { id: "question-0", question: "Why?" },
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
