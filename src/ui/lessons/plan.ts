/** What a lesson's pages add up to at one position. Pure, so that a reload or a link finds the same. */
import type { Path } from "../../schema/config";
import type { Answers, Experiment } from "../../schema/experiment";
import { armConfig } from "../lab/arms";
import {
  resolve,
  type ChoicePage,
  type Choices,
  type Finding,
  type Fork,
  type Lesson,
  type Page,
  type Scene,
} from "./lesson";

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

export interface Staging {
  /** Tells this run from the lesson's others. */
  readonly key: string;
  readonly scene: Scene;
  readonly forks: readonly Fork[];
}

/** The run that the page at `position` is about, with every fork up to that page. */
export function stagingAt(pages: readonly Page[], position: number, choices: Choices): Staging | undefined {
  const first = pages.findLastIndex((page, index) => index <= position && page.scene);
  if (first < 0) return undefined;
  const scene = resolve(pages[first].scene!, choices);
  const forks = pages
    .slice(first, position + 1)
    .flatMap((page) => (page.kind === "moment" ? resolve(page.forks ?? [], choices) : []));
  return { key: `${pages[first].id}/${scene.preset}`, scene, forks };
}

/** The arm that plays a fork's part, whether the lesson made it or the user did, with the switch. */
export function armFor(experiment: Experiment, { at, overrides }: Fork): number | undefined {
  const [control, ...others] = experiment.arms;
  const wanted = { ...armConfig(experiment, control, at), ...overrides };
  return others.find((arm) => {
    const config = armConfig(experiment, arm, at + 1);
    // An algorithm stands for its whole bundle.
    const paths = Object.keys(overrides.algorithm ? overrides : wanted) as Path[];
    return arm.fork?.step === at && paths.every((path) => config[path] === wanted[path]);
  })?.id;
}

export function notesOf(id: string, { expected, headline, text }: Finding): Answers["notes"] {
  return { [`${id}.expected`]: Number(expected), [`${id}.headline`]: headline, [`${id}.text`]: text };
}

export function findingIn({ notes }: Answers, id: string): Finding | undefined {
  const headline = notes[`${id}.headline`];
  if (!headline) return undefined;
  return {
    expected: notes[`${id}.expected`] === 1,
    headline: String(headline),
    text: String(notes[`${id}.text`]),
  };
}

export interface Verdict {
  readonly chosen: string;
  /** Absent if the run did not turn out as expected, and so bears out no option for certain. */
  readonly right?: boolean;
}

/** How the prediction on the page at `position` fared in the moment after it. */
export function verdictAt(pages: readonly Page[], position: number, answers: Answers): Verdict | undefined {
  const page = pages[position] as ChoicePage | undefined;
  const chosen = page?.kind === "choice" && answers.predictions[page.id];
  if (!chosen || !page.answer) return undefined;
  const settled = findingIn(answers, pages[position + 1].id)?.expected;
  return {
    chosen: page.options[chosen],
    right: settled ? chosen === resolve(page.answer, answers.predictions) : undefined,
  };
}
