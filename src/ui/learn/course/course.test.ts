import { mean } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { DIAGNOSIS_TITLES } from "../../../analysis/diagnosis";
import { configure } from "../../../config";
import { presetConfig } from "../../../config/presets";
import { isTermId, splitTerms, withoutTerms } from "../../kit/glossary";
import { NO_ANSWERS } from "../../../formats/experiment";
import { planAt, resolve } from "../lessons/lesson";
import { placeOf } from "../lessons/place";
import { readingOf, went } from "../lessons/reading";
import { LESSONS } from ".";

const [MI, H, SUCCESS] = ["probe/mi", "probe/entropy", "val/success"];
const [SAME, TIED, KEPT] = ["identical_group_ratio", "filter_zero_count", "filter_kept_ratio"].map(
  (key) => `rollout/${key}`,
);
const [BLANKED, AS] = ["val/success_blanked", "probe/as"];

/** A metric holds its first value for the first third of the run, its second to half-way, and its last from then on. */
const COLLAPSED = {
  [MI]: [2.6, 0.7],
  [H]: [1.9, 2.8],
  [SUCCESS]: [0.35, 0.1],
  [TIED]: [28],
  [SAME]: [0],
  "probe/generic": [0.1, 0.8],
  "probe/retrieval": [0.7, 0.1],
  [KEPT]: [1],
};
const HEALTHY = {
  ...COLLAPSED,
  [MI]: [2.6, 2.9],
  [H]: [1.9, 1.5],
  [SUCCESS]: [0.35, 0.7],
  [TIED]: [16],
  "probe/retrieval": [0.7],
  [KEPT]: [0.25],
};
const ECHOING = { ...HEALTHY, [H]: [1.3, 0.2], [SAME]: [0, 0.6], "probe/grounded": [0.8, 0.1] };
const TRAPPED = {
  "carl/phi": [0.6, 0.99],
  "carl/in_group_task_std": [0.3, 0],
  ...ECHOING,
  [SAME]: [0, 0.9],
  [SUCCESS]: [0.35, 0.04],
  "carl/composite": [0.68, 0.9],
};
const VARIED = { ...HEALTHY, "probe/grounded": [0.8, 0.7], "carl/composite": [0.68, 0.7] };
const LOCKED = { [SUCCESS]: [0, 0.23], [BLANKED]: [0, 0.23], [AS]: [0.3, 0.28], "probe/absorbed": [0.2] };
const ASKING = { [SUCCESS]: [0, 0.7], [BLANKED]: [0], [AS]: [0.3, 0.75], "probe/absorbed": [0.9] };
const success = (end) => ({ ...HEALTHY, [SUCCESS]: [0.8, end], "reward/mean": [0.25, 0.1] });

/** Each row is a seed's course. */
const seedsEndingAt = (...ends) => ({ ...COLLAPSED, "probe/retrieval": ends.map((end) => [0.7, end]) });

const turn = (...verdicts) => ({ tokens: ["none", ...verdicts].map((verdict) => ({ verdict })) });
const episode = (advantage, more) => ({ solved: true, reward: 1, tokens: [{ advantage }], ...more });
const exhibit = (...episodes) => ({ exhibit: { step: 7, group: 1, episodes } });
const OPENING = turn("generic", "generic", "generic", "false");

/** For each moment: a run that shows the expected thing, words that must be quoted, and runs that do not show it. */
const CASES = {
  "template-collapse/collapse": [
    { control: COLLAPSED },
    "fell from 2.60 to 0.70; 80%",
    { control: HEALTHY },
    { control: { ...COLLAPSED, [H]: [1.9, 0.3] } },
  ],
  "template-collapse/rescue": [
    { control: COLLAPSED, filter: { ...HEALTHY, [MI]: [0.9, 2.5] } },
    "rose from 0.90 to 2.50",
    { control: COLLAPSED, filter: COLLAPSED },
    { control: HEALTHY, filter: HEALTHY },
  ],
  "template-collapse/matrix": [
    { control: COLLAPSED, filter: HEALTHY },
    "70% of the time with the filter, and 10%",
    { control: HEALTHY, filter: HEALTHY },
  ],
  "template-collapse/staged": [
    { control: COLLAPSED, settings: { entropyCoef: 0.033 } },
    "is 0.033, where the paper has 0.001",
    { control: COLLAPSED, settings: { entropyCoef: 0.001 } },
    { control: HEALTHY, settings: { entropyCoef: 0.033 } },
  ],
  "causes/both": [
    { control: COLLAPSED, settings: { groups: 32 } },
    "88%",
    { control: HEALTHY },
    { control: { ...COLLAPSED, [TIED]: [2] } },
  ],
  "causes/reach": [
    { control: COLLAPSED, reach: HEALTHY },
    "2.90 against 0.70",
    { control: COLLAPSED, reach: COLLAPSED },
    { control: HEALTHY, reach: HEALTHY },
  ],
  "causes/bonus": [
    { control: COLLAPSED, bonus: HEALTHY },
    "2.90 against 0.70",
    { control: COLLAPSED, bonus: COLLAPSED },
  ],
  "causes/random": [
    { control: COLLAPSED, random: { ...COLLAPSED, [KEPT]: [0.15] } },
    "15%",
    { control: COLLAPSED, random: HEALTHY },
  ],
  "hidden-collapse/hidden": [
    { control: { ...COLLAPSED, "reward/mean": [0.5, 1.5] } },
    "rose from 0.50 to 1.50",
    { control: { ...COLLAPSED, "reward/mean": [0.5, 0.2] } },
    { control: { ...HEALTHY, "reward/mean": [0.5, 1.5] } },
  ],
  "hidden-collapse/lucky": [exhibit(episode(1.5, { turns: [OPENING, OPENING] })), "6 of its 8 phrases", {}],
  "hidden-collapse/repaired": [
    exhibit(episode(0.87, { turns: [OPENING, turn("true", "true", "true", "generic")] })),
    "3 of 4 were",
    {},
  ],
  "hidden-collapse/price": [
    { control: COLLAPSED, filter: HEALTHY },
    "70% against 10%",
    { control: HEALTHY, filter: HEALTHY },
  ],
  "hidden-collapse/swap": [
    { swapped: { ...HEALTHY, "val/success_swapped": [0.05, 0.12] } },
    "70% of boards with its own reasoning, and 12% with another",
    { swapped: { ...HEALTHY, "val/success_swapped": [0.05, 0.6] } },
  ],
  "bandit/lock-in": [{ control: success(0.02) }, "fell from 80% to 2%", { control: success(0.95) }],
  "bandit/group": [
    exhibit(episode(-0.5, { reward: 0 }), episode(1.5, { solved: false, reward: 0.1 })),
    "In group 2 of update 7",
    {},
  ],
  "bandit/cures": [
    { control: success(0), undivided: success(1), filter: success(0.97) },
    "97% with the filter",
    { control: success(0), undivided: success(1), filter: success(0.1) },
  ],
  "bandit/larger-groups": [
    { control: success(0), many: success(0.99) },
    "rose from 80% to 99%; with 4, it is 0%",
    { control: success(0), many: success(0.1) },
  ],
  "filter-limits/noise": [
    { control: success(0.25), firmFilter: success(0.8), slip: success(0.15), slipFilter: success(0.2) },
    "20% against 15% at 67% slip",
    { control: success(0.25), firmFilter: success(0.27), slip: success(0.15), slipFilter: success(0.15) },
    { control: success(0.25), firmFilter: success(0.8), slip: success(0.15), slipFilter: success(0.7) },
  ],
  "filter-limits/strict": [
    { control: HEALTHY, strict: { ...success(0.4), [KEPT]: [1 / 32] }, settings: { groups: 32 } },
    "kept 1.0 groups a step and the usual one 8.0",
    { control: HEALTHY, strict: HEALTHY },
  ],
  "filter-limits/luck": [
    { control: success(1), ...exhibit(episode(-0.5), episode(1.5)) },
    "from −0.50 to 1.50",
    { control: success(1) },
  ],
  "echo-trap/echo": [
    { control: ECHOING },
    "Over steps 351–400, all 16 tries were the same in 60%",
    { control: VARIED },
  ],
  "echo-trap/cost": [{ control: ECHOING }, "fell from 80% to 10%", { control: VARIED }],
  "echo-trap/anchor": [
    { control: ECHOING, anchor: VARIED },
    "1.50 against 0.20",
    { control: ECHOING, anchor: ECHOING },
    { control: VARIED, anchor: VARIED },
  ],
  "self-locking/locked": [{ control: LOCKED }, "withheld it is 23%", { control: ASKING }],
  "self-locking/as": [{ control: LOCKED, as: LOCKED }, "23% against 23%", { control: LOCKED, as: ASKING }],
  "self-locking/both": [
    { control: LOCKED, both: ASKING },
    "70% against 23%",
    { control: LOCKED, both: LOCKED },
    { control: LOCKED, both: { ...ASKING, [BLANKED]: [0.7] } },
  ],
  "coherence-trap/trap": [
    { control: TRAPPED },
    "rose from 0.68 to 0.90",
    { control: VARIED },
    { control: { ...TRAPPED, [SUCCESS]: [0.35, 1] } },
  ],
  "coherence-trap/unpaid": [
    { control: TRAPPED, unpaid: VARIED },
    "70% against 4%",
    { control: TRAPPED, unpaid: TRAPPED },
  ],
  "coherence-trap/diversity": [
    { control: TRAPPED, diverse: VARIED },
    "copies made up 0% against 90% of groups",
    { control: TRAPPED, diverse: TRAPPED },
  ],
  "diagnose/symptoms": [{ control: TRAPPED }, "the same in 90% of groups", { control: VARIED }],
  "diagnose/verdict": [
    { control: ECHOING, choices: { patient: "c" } },
    "Echo trap",
    { control: COLLAPSED, choices: { patient: "c" } },
  ],
  "diagnose/outcome": [
    { control: COLLAPSED, treated: HEALTHY, choices: { patient: "b" } },
    "70% against 10%",
    { control: TRAPPED, treated: TRAPPED },
    { control: TRAPPED, treated: COLLAPSED },
    { control: HEALTHY, treated: HEALTHY },
  ],
  "paper-recipe/collapse": [
    { control: seedsEndingAt(0.7, 0.14, 0.35) },
    "100%, 20%, 50% of its start",
    { control: seedsEndingAt(0.7, 0.77, 0.63) },
    { control: seedsEndingAt(0.3, 0.35, 0.4) },
    { control: seedsEndingAt(0.1) },
  ],
  "paper-recipe/filter": [
    { control: seedsEndingAt(0.7, 0.1, 0.4), filter: { ...seedsEndingAt(0.6, 0.6, 0.6), [SUCCESS]: [0.7] } },
    "the match 60% against 40% (higher in 2 of 3 seeds)",
    { control: COLLAPSED, filter: COLLAPSED },
  ],
  "paper-recipe/entropy": [
    { control: { ...COLLAPSED, [H]: [2.3, 0.3] } },
    "fell from 2.30 to 0.30",
    { control: COLLAPSED },
  ],
  "language-model/sick-run": [
    { control: { ...COLLAPSED, [H]: [1.9, 1.7] }, filter: { ...HEALTHY, [H]: [1.9, 0.4] } },
    "at step 15 it was 0.40 against 1.70",
    { control: COLLAPSED, filter: HEALTHY },
    { control: { ...COLLAPSED, [H]: [1.9, 1.4] }, filter: HEALTHY },
    { control: HEALTHY, filter: { ...HEALTHY, [H]: [1.9, 0.4] } },
  ],
  "language-model/group": [
    { tries: { episodes: [{ reward: 0 }, { reward: -0.2 }], advantages: [0.71, -0.71] } },
    "wins by 0.2",
    {},
  ],
  "language-model/later-filters": [
    { control: COLLAPSED, early: HEALTHY, late: { ...HEALTHY, [MI]: [2.6, 0.7, 2.5] } },
    "From step 10, they are 2.50 and 70%. At step 20, MI was 2.90 against 2.50",
    { control: COLLAPSED, early: HEALTHY, late: COLLAPSED },
    { control: COLLAPSED, early: HEALTHY, late: HEALTHY },
    { control: COLLAPSED, early: COLLAPSED, late: COLLAPSED },
  ],
};

/** `nudge` multiplies every mean over steps. */
function findingOf(lesson, page, { choices = {}, settings = {}, exhibit, tries, ...arms }, nudge = 1) {
  const { scene, forks, step } = planAt(lesson.pages, lesson.pages.indexOf(page), choices);
  const steps = Array.from({ length: step + 1 }, (_, at) => at);
  const config = (role) => {
    const fork = forks.find((one) => one.role === role);
    if (!fork && role !== "control") throw new Error(`No arm plays ${role}.`);
    return configure(presetConfig(scene.preset, { ...scene.overrides, ...settings }), fork?.overrides ?? {});
  };
  const course = (values) =>
    steps.map((at) => (at < step / 3 ? values[0] : at < step / 2 ? (values[1] ?? values[0]) : values.at(-1)));
  const seriesAt = (factor) => (role, key) => {
    const values = arms[role]?.[key];
    if (!values) return { steps: [], mean: [], bySeed: [[]] };
    const seeds = (Array.isArray(values[0]) ? values : [values]).map(course);
    const bySeed = seeds.map((seed) => seed.map((value, at) => (at > 0 ? value * factor : value)));
    return { steps, bySeed, mean: steps.map((at) => mean(bySeed.map((seed) => seed[at]))) };
  };
  for (const role in arms) config(role);
  const readout = (role, key, at) => seriesAt(1)(role, key).mean[at];
  const forkStep = (role) => forks.find((one) => one.role === role).at ?? 0;
  const source = { step, choices, exhibit, tries, readout, config, forkStep, hasReached: () => true };
  const [run, nudged] = [1, nudge].map((factor) => readingOf({ ...source, series: seriesAt(factor) }));
  return page.explain({ ...run, span: nudged.span });
}

/** Any other number is a readout, so each sentence that quotes a mean must name its steps. */
function expectMeansToNameTheirSteps(lesson, page, run) {
  const [plain, nudged] = [1, 1.04].map((nudge) =>
    findingOf(lesson, page, run, nudge).text.split(/(?<=\.) /),
  );
  for (const sentence of nudged.filter((each) => !plain.includes(each)))
    expect(sentence).toMatch(/steps \d+–\d+/);
}

function expectReadable(text) {
  expect(splitTerms(text).filter(({ id }) => id && !isTermId(id))).toEqual([]);
  expect(withoutTerms(text)).not.toMatch(/NaN|undefined|unavailable|not measured|[[\]]/);
  // Charts move with the size of the window, so they go by their names.
  expect(text).not.toMatch(/(top|middle|bottom|left|right|upper|lower) (chart|panel)|halved|doubled/);
  // About two lines of the strip at 1280 px.
  expect(withoutTerms(text).length).toBeLessThanOrEqual(270);
}

describe.each(LESSONS)("$title", (lesson) => {
  const moments = lesson.pages.filter(({ kind }) => kind === "moment");

  it.each(moments)("says at $id what the run showed, whichever way it went", (page) => {
    const [shows, quoted, ...others] = CASES[`${lesson.id}/${page.id}`];
    const found = findingOf(lesson, page, shows);
    expect(found.expected).toBe(true);
    expect(withoutTerms(`${found.headline} ${found.text}`)).toContain(quoted);
    expectReadable(`${found.headline} ${found.text}`);
    expectMeansToNameTheirSteps(lesson, page, shows);
    expect(others.length).toBeGreaterThan(0);
    for (const other of others) {
      const { expected, headline, text } = findingOf(lesson, page, other);
      expect(expected).toBe(false);
      expect(headline).not.toBe(found.headline);
      expectReadable(`${headline} ${text}`);
    }
  });

  it("claims nothing of a run that measured nothing", () => {
    for (const page of moments) expect(findingOf(lesson, page, {}).expected, page.id).toBe(false);
  });

  it("closes with another question if its first moment missed, unless the usual one has been answered", () => {
    const closing = (expected, texts = {}) => {
      const notes = { [`${moments[0].id}.headline`]: "So.", [`${moments[0].id}.expected`]: expected };
      const work = { experiment: { questions: [] }, answers: { ...NO_ANSWERS, notes, texts } };
      return placeOf(lesson, work).pages.find(({ kind }) => kind === "write");
    };
    expect(closing(0).text).toMatch(/^Your run did not show/);
    expect(closing(1).text).not.toMatch(/^Your run did not show/);
    expect(closing(0, { [closing(1).id]: "An answer." })).toEqual(closing(1));
    expect(closing(1, { [closing(0).id]: "An answer." })).toEqual(closing(0));
  });

  it("is well formed", () => {
    const { pages } = lesson;
    expect(pages[0].scene).toBeDefined();
    expect(new Set(pages.map(({ id }) => id)).size).toBe(pages.length);
    for (const page of pages)
      for (const { text } of [page, { ...page, ...page.otherwise }]) expectReadable(text);
    const predictions = pages.filter(({ answer }) => answer);
    expect(predictions.length).toBeGreaterThan(0);
    for (const page of predictions) {
      expect(page.options).toHaveProperty(resolve<string>(page.answer, {}));
      expect(pages[pages.indexOf(page) + 1].kind).toBe("moment");
    }
  });
});

it("names no failure before the student has diagnosed the unnamed run", () => {
  const lesson = LESSONS.find(({ id }) => id === "diagnose");
  const page = lesson.pages.find(({ id }) => id === "symptoms");
  for (const [patient, control] of Object.entries({ a: TRAPPED, b: COLLAPSED, c: ECHOING })) {
    const { scene } = planAt(lesson.pages, 1, { patient });
    const { expected, headline, text } = findingOf(lesson, page, { control, choices: { patient } });
    expect(expected && scene.unnamed).toBe(true);
    const shown = [scene.title, scene.control.name, page.text, headline, text].join(" ").toLowerCase();
    for (const title of Object.values(DIAGNOSIS_TITLES)) expect(shown).not.toContain(title.toLowerCase());
  }
});

/** What these pages say holds of their own arm or episodes, whatever the control did. */
const SELF_CONTAINED = /^(filter-limits|paper-recipe)\/|\/(lucky|repaired|swap|group)$/;

it("claims no cure, cause or cost of a failure that the control did not have", () => {
  const well = { ...VARIED, ...ASKING, [SUCCESS]: [0.35, 0.4], "probe/retrieval": [0.5] };
  const later = LESSONS.flatMap((lesson) =>
    lesson.pages
      .filter(({ kind }) => kind === "moment")
      .slice(1)
      .map((page) => ({ lesson, page, id: `${lesson.id}/${page.id}` })),
  );
  for (const { lesson, page, id } of later.filter(({ id }) => !SELF_CONTAINED.test(id)))
    expect(findingOf(lesson, page, { ...CASES[id][0], control: well }).expected, id).toBe(false);
});

it("does not call half a recovery a rescue", () => {
  const [lesson] = LESSONS;
  const page = lesson.pages.find(({ id }) => id === "rescue");
  const headline = (end) =>
    findingOf(lesson, page, { control: COLLAPSED, filter: { ...HEALTHY, [MI]: [2.6, 0.6, end] } }).headline;
  expect([headline(1.8), headline(2.5)]).toEqual(["Recovering.", "Rescued."]);
});

it("words a change by its figures as shown", () => {
  expect(went(0.231, 0.229)).toBe("stayed at 0.23");
  expect(went(1, NaN)).toBe("was not measured");
});
