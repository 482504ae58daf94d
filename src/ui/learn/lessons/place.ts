/** Where the student is in a lesson. Pure, so that a reload or a link finds the same. */
import { clamp } from "../../../rl/stats";
import type { Answers, Experiment } from "../../../schema/formats/experiment";
import { presetConfig } from "../../../schema/presets";
import { resolve, type Fork, type Lesson, type Page, type Scene } from "./lesson";
import type { Choices } from "./reading";
import { castOf, type Cast } from "./roles";

/** The lesson's own pages, then the teacher's questions, then the end. With neither, there are none. */
export function pagesOf(lesson: Lesson | undefined, questions: readonly string[]): Page[] {
  const asked = questions.map((question, i): Page => ({
    kind: "write",
    id: `question-${i}`,
    question,
    teachers: true,
  }));
  const pages = [...(lesson?.pages ?? []), ...asked];
  return pages.length > 0 ? [...pages, { kind: "end", id: "end" }] : [];
}

/** The run that a page is about. */
export interface RunPlan {
  /** Tells this run from the lesson's others. */
  readonly key: string;
  readonly scene: Scene;
  /** Those of every page of this run so far. */
  readonly forks: readonly Fork[];
}

export function planAt(pages: readonly Page[], position: number, choices: Choices): RunPlan | undefined {
  const first = pages.findLastIndex((page, index) => index <= position && page.scene);
  if (first < 0) return undefined;
  const scene = resolve(pages[first].scene!, choices);
  const forks = pages
    .slice(first, position + 1)
    .flatMap((page) => (page.kind === "moment" ? resolve(page.forks ?? [], choices) : []));
  return { key: `${pages[first].id}/${scene.preset}`, scene, forks };
}

/** Whether an experiment is of the scene's preset and environment, which the pages' words take for granted. */
export function suits({ preset, config }: Experiment, scene: Scene): boolean {
  return preset === scene.preset && config.env === presetConfig(preset, scene.overrides).env;
}

export interface Work {
  readonly experiment: Experiment;
  readonly answers: Answers;
  readonly runId: string;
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
  const pages = pagesOf(lesson, experiment.questions);
  const position = clamp(Math.floor(answers.position), 0, Math.max(0, pages.length - 1));
  const plan = planAt(pages, position, answers.predictions);
  const isOpen = plan !== undefined && plan.key === answers.notes.scene && suits(experiment, plan.scene);
  const page = pages.at(position);
  const step = page?.kind === "moment" ? resolve(page.step, answers.predictions) : NaN;
  const cast = isOpen && page?.kind === "moment" ? castOf(experiment, plan.forks, step) : undefined;
  return { lesson, pages, position, page, plan, isOpen, step, cast, visit: `${runId}/${position}` };
}

/** The same work, seen from each moment of the open run. */
export function momentsOnOpenRun(lesson: Lesson | undefined, work: Work): Place[] {
  return (lesson?.pages ?? [])
    .map((_, position) => placeOf(lesson, { ...work, answers: { ...work.answers, position } }))
    .filter(({ page, isOpen }) => isOpen && page?.kind === "moment");
}
