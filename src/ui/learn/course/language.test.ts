/** Lesson 11 on the recording that comes with the lab: each thing that it says, checked against the file. */
import { readFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { diagnoseAt } from "../../../analysis/diagnosis";
import { NO_ANSWERS } from "../../../formats/experiment";
import { readLink } from "../../../formats/link";
import { readRunFile } from "../../../formats/runFile";
import { groupAdvantages } from "../../../rl/advantages";
import { withoutTerms } from "../../kit/glossary";
import { recurringIn, splitAtRecurring } from "../../lab/drawing/recurring";
import { emptyLab } from "../../state/testing";
import { Director } from "../lessons/Director";
import { predictionAt, sightingIn } from "../lessons/notebook";
import { reportOf } from "../lessons/report";
import { LANGUAGE } from "./language";
import { PAPER_BONUS } from "./pages";

const { experiment, recordings } = readRunFile(readFileSync("public/results/lm-collapse.json", "utf8"));
const [unfiltered, filtered, late, early] = [0, 1, 2, 3].map((id) => recordings.get(id).history);
const at = ({ columns }, key, step) => columns.get(key).mean[columns.get(key).steps.indexOf(step)];
const episodesOf = ({ records }, step) => records.get(step).groups.flatMap(({ episodes }) => episodes);

function classroom() {
  const test = emptyLab();
  test.lab.setSpeed("max");
  const director = new Director(test.lab, [LANGUAGE]);
  async function finding() {
    await test.until(() => !director.isWaiting());
    const { headline, text } = sightingIn(test.state().answers, director.place().page.id);
    return withoutTerms(`${headline} ${text}`);
  }
  return { ...test, director, finding };
}

it("asks about a run that has stopped calculating and one that has not, whose entropy fell first", () => {
  const { curves, answer } = LANGUAGE.pages[0];
  const [healthy, sick] = ["a", answer].map((option) => recordings.get(curves.arms[option]).history);
  expect([healthy, sick]).toEqual([filtered, unfiltered]);
  expect(experiment.config.entropyCoef).toBe(PAPER_BONUS);
  expect(at(healthy, "probe/grounded", 40)).toBeGreaterThan(0.5);
  expect(at(sick, "probe/grounded", 40)).toBe(0);
  const fellAt = ({ columns }) => {
    const { steps, mean } = columns.get(curves.key);
    return steps[mean.findLastIndex((value, i) => steps[i] <= 25 && value >= mean[0]) + 1];
  };
  expect(fellAt(healthy)).toBeLessThan(fellAt(sick));
  expect(fellAt(sick)).toBeLessThanOrEqual(25);
  expect(sick.records.get(25).groups.some(({ outOfReach }) => !outOfReach)).toBe(true);
});

it("names and marks a template in the unfiltered arm alone", () => {
  const markedShare = (history, step) => {
    const recurring = recurringIn(history.records.get(step).groups);
    const pieces = episodesOf(history, step).map(({ turns }) =>
      splitAtRecurring(turns[0].reasoning, recurring),
    );
    const marked = pieces.flatMap((each) => each.filter((_, index) => index % 2 === 1));
    return marked.join("").length / pieces.flat().join("").length;
  };
  for (let step = 20; step <= 40; step++) {
    const [sick, healthy] = [unfiltered, filtered].map(({ columns }) =>
      diagnoseAt((key) => columns.get(key) ?? { steps: [], mean: [] }, step),
    );
    expect(sick.title).toBe("Template collapse");
    expect(healthy.remedy).toBeNull();
    if (step >= 30) expect(healthy.title, `step ${step}`).toBe("Healthy");
    // The lesson asks for the marks to be read at step 25.
    if (step >= 25) expect(markedShare(unfiltered, step)).toBeGreaterThan(0.5);
    expect(markedShare(filtered, step)).toBeLessThan(0.05);
  }
});

it("is finished from the recording alone, and quotes it", async () => {
  const { lab, director, state, workers, finding } = classroom();
  director.start(LANGUAGE);
  director.choose("a");
  const shown = (history, key, step) => at(history, key, step).toFixed(2);
  const sick = await finding();
  expect(sick).toContain("Run B, unfiltered, is sick.");
  expect(sick).toContain(
    `MI fell from ${shown(unfiltered, "probe/mi", 0)} to ${shown(unfiltered, "probe/mi", 25)}`,
  );
  expect(sick).toContain(
    `at step 15 it was ${shown(filtered, "probe/entropy", 15)} against ${shown(unfiltered, "probe/entropy", 15)}`,
  );
  expect(predictionAt(LANGUAGE.pages, 0, state().answers)).toEqual({ chosen: "Run A", right: false });

  director.next();
  expect(await finding()).toMatch(
    /^An empty sentence wins by 0\.1\..* gets \+1\.50, as if it had won by 1\./,
  );
  const { step, episodes, advantages } = director.runner.store.getState().tries;
  const group = unfiltered.records
    .get(step)
    .groups.find((each) => each.episodes[0].turns[0].problem === episodes[0].turns[0].problem);
  expect(group).toMatchObject({ episodes, outOfReach: true, kept: true });
  const wonByOne = groupAdvantages(
    episodes.map(({ reward }) => Number(reward === 0)),
    "grpo",
  );
  expect(advantages).toEqual(wonByOne.map((value) => expect.closeTo(value, 3)));
  for (const { reward, turns } of episodes) {
    const claims = turns[0].tokens.filter(({ verdict }) => verdict === "true" || verdict === "false");
    expect([claims.length > 0, turns[0].actions.length]).toEqual(reward === 0 ? [false, 1] : [true, 0]);
  }

  director.next();
  const flips = await finding();
  expect(flips).toContain(
    `Both recover, the later one slowly. With the filter from step 5, MI is ${shown(early, "probe/mi", 40)}`,
  );
  expect(flips).toContain(`MI was ${shown(early, "probe/mi", 20)} against ${shown(late, "probe/mi", 20)}`);
  expect(at(late, "probe/mi", 20)).toBe(Math.min(...late.columns.get("probe/mi").mean));
  director.next();
  lab.answer({ texts: { [director.place().page.id]: "So." } });
  director.next();
  expect([director.place().page.kind, state().recorded, workers]).toEqual(["end", true, []]);
});

/** A teacher's link to lesson 11, with one question, as release 0.1.0 wrote it. */
const RELEASED_LINK = readFileSync("tests/released/link-lesson-11-v1.txt", "utf8").trim();

it("opens a released link on today's lesson, with the teacher's question", async () => {
  const { lab, director, state } = classroom();
  lab.begin(readLink(RELEASED_LINK).experiment);
  await vi.waitFor(() => expect(state().recorded).toBe(true));
  const { page, pages, isOpen } = director.place();
  expect([page.id, pages.at(-2).text, isOpen]).toEqual(["sick", "Why?", true]);
});

it("keeps released answers under their own questions, beside their run on the bandit", async () => {
  const { lab, director, state } = classroom();
  const stored = readLink(RELEASED_LINK).experiment;
  const notes = {
    scene: "recorded/lm-collapse",
    ...{
      "collapse.headline": "Then.",
      "collapse.text": "MI fell.",
      "collapse.expected": 1,
      "collapse.run": "run-1",
    },
    ...{ "run-1.figure": "<svg/>", "run-1.link": RELEASED_LINK },
  };
  const answers = {
    ...NO_ANSWERS,
    position: 4,
    predictions: { predict: "fall" },
    texts: { explain: "Words." },
    notes,
  };
  await lab.coordinator.resume({ experiment: stored, answers, selected: 0, recordings: new Map() });
  expect(director.place()).toMatchObject({
    isOpen: true,
    page: { id: "explain", text: expect.stringMatching(/^What did the language model do/) },
  });
  const { pages, records } = reportOf(director, state());
  expect(predictionAt(pages, 1, state().answers)).toEqual({ chosen: "Fall", right: true });
  expect(records).toEqual([{ figure: "<svg/>", fragment: RELEASED_LINK }]);

  // Its run is opened again as it was, after another has taken its place.
  lab.loadPreset("lm-collapse");
  director.rejoin();
  expect(state()).toMatchObject({ recorded: false, experiment: { config: stored.config } });
  director.start(LANGUAGE);
  expect([director.place().page.id, state().recorded]).toEqual(["sick", true]);
});
