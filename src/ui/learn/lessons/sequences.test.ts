/** Whatever a student does, in whatever order: nothing answered is lost, and every number is of the run it names. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { differences } from "../../../config";
import { readLink } from "../../../formats/link";
import { readRunFile, writeRunFile } from "../../../formats/runFile";
import { advanceTo, testRun } from "../../../train/testing";
import { armConfig, armOf } from "../../state/arms";
import { emptyLab } from "../../state/testing";
import { Director } from "./Director";
import { planAt } from "./lesson";
import { sightingIn } from "./notebook";
import { reportOf } from "./report";
import { castOf } from "./roles";
import { FILTER, LESSON } from "./testing";

const TEACHERS = { questions: ["And you?"], locked: ["arms"] };

function newTab() {
  const test = emptyLab();
  test.lab.setSpeed("max");
  return { ...test, director: new Director(test.lab, [LESSON]) };
}

function answer({ tab: { lab, director }, given }, n) {
  const { page } = director.place();
  if (page.kind === "write") lab.answer({ texts: { [page.id]: (given.texts[page.id] = `Text ${n}`) } });
  if (page.kind !== "choice") return;
  const option = "ab"[n % 2];
  given.predictions[page.id] ??= option;
  director.choose(option);
}

async function reload(student) {
  const { lab, until } = student.tab;
  lab.pause();
  await until(({ status }) => status !== "playing" && lab.coordinator.snapshot());
  const stored = readRunFile(writeRunFile(lab.coordinator.snapshot()));
  student.tab = newTab();
  await student.tab.lab.coordinator.resume(stored);
}

const MOVES = {
  next: ({ tab }) => tab.director.next(),
  previous: ({ tab }) => tab.director.back(),
  answer,
  doubleClick: (student, n) => (student.tab.director.next(), answer(student, n), answer(student, n + 1)),
  close: ({ tab }) => tab.director.leave(),
  rejoin: ({ tab }) => tab.director.rejoin(),
  reset: ({ tab }) => tab.lab.reset(),
  otherAlgorithm: ({ tab }) =>
    tab.lab.loadPreset("bandit-lock-in", {
      overrides: { ...LESSON.pages[0].scene.overrides, algorithm: "rloo" },
    }),
  seed: ({ tab }, n) => tab.lab.setSeed(1 + (n % 2)),
  change: ({ tab }, n) => tab.lab.set({ entropyCoef: 0.01 * (1 + (n % 2)) }),
  filterInSettings: ({ tab }) => tab.lab.set(FILTER.overrides),
  flip: ({ tab }, n) => tab.lab.setRemedy(n % 3 > 0),
  fork: ({ tab }) => tab.lab.fork(),
  removeArm: ({ tab }, n) => tab.lab.removeArm(tab.state().experiment.arms.at(-(n % 2)).id),
  step: ({ tab }) => tab.lab.step(),
  scrub: ({ tab }, n) => tab.lab.setCursor(n),
  reload,
};

const plainRuns = new Map();

/** What a page should say of an experiment, from a run that knows nothing of the lab or the lesson. */
async function wordsFor(experiment, position) {
  const { step, select } = LESSON.pages[position];
  const { forks, scene } = planAt(LESSON.pages, position, {});
  expect(experiment.preset).toBe(scene.preset);
  const arm = armOf(experiment, castOf(experiment, forks, step)[select]);
  const [own, control] = [arm, experiment.arms[0]].map((each) => armConfig(experiment, each, step));
  expect(differences(control, own)).toEqual(select === "filter" ? ["filter.enabled"] : []);
  const { preset, config, seed } = experiment;
  const key = JSON.stringify([config, seed, arm.changes, step]);
  if (!plainRuns.has(key)) {
    const reports = await advanceTo(await testRun(preset, config, [...arm.changes], seed), step);
    plainRuns.set(key, reports.at(-1).metrics["actor/grad_norm"]);
  }
  return `${step}: ${plainRuns.get(key)}`;
}

async function check({ tab: { director, state }, given, found }) {
  const now = state();
  const { experiment, answers } = now;
  const [place, waiting, report] = [director.place(), director.isWaiting(), reportOf(director, now)];
  expect(answers).toMatchObject(given);
  expect(experiment).toMatchObject(TEACHERS);
  expect(report.pages.map(({ id }) => id)).toEqual([
    ...LESSON.pages.map(({ id }) => id),
    "question-0",
    "end",
  ]);
  if (place.page.kind === "moment" && !waiting)
    expect(sightingIn(answers, place.page.id).text).toBe(await wordsFor(experiment, place.position));
  for (const [position, { id }] of LESSON.pages.entries()) {
    if (sightingIn(answers, id)) found.add(id);
    if (!found.has(id)) continue;
    const replay = readLink(report.records[report.recordOf[position]].fragment).experiment;
    expect(sightingIn(answers, id).text).toBe(await wordsFor(replay, position));
  }
}

const isIdle = ({ director, state }) =>
  !director.runner.store.getState().working && ["ready", "paused"].includes(state().status);

it("keeps every answer and quotes only true numbers, and can always be finished", async () => {
  const name = fc.oneof(fc.constantFrom("next", "answer"), fc.constantFrom(...Object.keys(MOVES)));
  const move = fc.record({ name, n: fc.nat(6), waits: fc.nat(3).map(Boolean) });
  const property = fc.asyncProperty(
    fc.array(move, { minLength: 8, maxLength: 24, size: "max" }),
    async (moves) => {
      const student = { tab: newTab(), given: { predictions: {}, texts: {} }, found: new Set() };
      const rest = async () => (
        await new Promise(setImmediate),
        student.tab.until(() => isIdle(student.tab))
      );
      student.tab.director.start(LESSON);
      student.tab.lab.annotate(TEACHERS);
      for (const { name, n, waits } of moves) {
        await MOVES[name](student, n);
        if (waits) await rest();
        await check(student);
      }
      const { director } = student.tab;
      director.rejoin();
      for (let presses = 0; presses < 16; presses++) {
        await rest();
        answer(student, 0);
        director.next();
      }
      expect(director.place().page.kind).toBe("end");
      await check(student);
      expect(student.found.size).toBe(3);
    },
  );
  const { LESSON_RUNS = 15, LESSON_SEED = 1 } = process.env;
  // The limit is on each sequence, so that one that hangs is printed.
  await fc.assert(property, { seed: Number(LESSON_SEED), numRuns: Number(LESSON_RUNS), timeout: 30_000 });
}, 0);
