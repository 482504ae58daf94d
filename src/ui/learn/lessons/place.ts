/** Where the student is in a lesson. Pure, so that a reload or a link finds the same. */
import { clamp } from "../../../rl/stats";
import type { Answers, Experiment } from "../../../formats/experiment";
import { presetConfig } from "../../../config/presets";
import { planAt, type Lesson, type Page, type RunPlan, type Scene } from "./lesson";
import { sightingIn } from "./notebook";
import { castOf, type Cast } from "./roles";

/** A page in the words that suit what the run showed. A question that has an answer stays as it was asked. */
function worded(page: Page, answers: Answers, hasMissed: boolean): Page {
  if (!page.otherwise) return page;
  const other = { ...page, ...page.otherwise };
  if (page.kind !== "write") return hasMissed ? other : page;
  const id = `${page.id}-otherwise`;
  return answers.texts[id] || (hasMissed && !answers.texts[page.id]) ? { ...other, id } : page;
}

/** A lesson's pages, or its former ones if these answers were begun on those. */
function ownPages({ pages, formerPages = [] }: Lesson, { notes, predictions }: Answers): readonly Page[] {
  const isFormer = formerPages.some(
    ({ id }, position) => predictions[id] || planAt(formerPages, position, {})?.key === notes.scene,
  );
  return isFormer ? formerPages : pages;
}

/** The lesson's own pages, then the teacher's questions, then the end. With neither, there are none. */
function pagesOf(lesson: Lesson | undefined, questions: readonly string[], answers: Answers): Page[] {
  const own = lesson ? ownPages(lesson, answers) : [];
  const first = own.find(({ kind }) => kind === "moment");
  const hasMissed = first !== undefined && sightingIn(answers, first.id)?.expected === false;
  const lead = "Your teacher asks:";
  const asked = questions.map((text, i): Page => ({
    kind: "write",
    id: `question-${i}`,
    lead,
    text,
    isTyped: true,
  }));
  const pages = [...own.map((page) => worded(page, answers, hasMissed)), ...asked];
  const text =
    "Your answers and figures are in your report. The run is still open, so try the controls on it.";
  return pages.length > 0 ? [...pages, { kind: "end", id: "end", lead: "Done.", text }] : [];
}

/** Whether an experiment is of the scene's preset and environment, which the pages' words take for granted. */
export function suits({ preset, config }: Experiment, scene: Scene): boolean {
  return preset === scene.preset && config.env === presetConfig(preset, scene.overrides).env;
}

export interface Work {
  readonly experiment: Experiment;
  readonly answers: Answers;
  readonly runId?: string;
}

export interface Place {
  readonly lesson?: Lesson;
  readonly pages: readonly Page[];
  readonly position: number;
  /** Absent without a lesson or questions. */
  readonly page?: Page;
  readonly plan?: RunPlan;
  /** Whether the open run is the one that the page is about. */
  readonly isOpen: boolean;
  /** The step of the page's moment, if it is one. */
  readonly step: number;
  /** The arms of the page's moment, once they all exist. */
  readonly cast?: Cast;
  /** Names this page on this run. */
  readonly visit: string;
}

export function placeOf(lesson: Lesson | undefined, { experiment, answers, runId }: Work): Place {
  const pages = pagesOf(lesson, experiment.questions, answers);
  const position = clamp(Math.floor(answers.position), 0, Math.max(0, pages.length - 1));
  const plan = planAt(pages, position, answers.predictions);
  const isOpen = plan !== undefined && plan.key === answers.notes.scene && suits(experiment, plan.scene);
  const page = pages.at(position);
  const step = plan?.step ?? NaN;
  const cast = isOpen && page?.kind === "moment" ? castOf(experiment, plan.forks, step) : undefined;
  return { lesson, pages, position, page, plan, isOpen, step, cast, visit: `${runId}/${position}` };
}

/** The same work, seen from each moment of the open run. */
export function momentsOnOpenRun(lesson: Lesson | undefined, work: Work): Place[] {
  return (lesson ? ownPages(lesson, work.answers) : [])
    .map((_, position) => placeOf(lesson, { ...work, answers: { ...work.answers, position } }))
    .filter(({ page, isOpen }) => isOpen && page?.kind === "moment");
}
