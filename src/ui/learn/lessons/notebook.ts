/**
 * What a lesson keeps in `Answers.notes`. Saved runs and run files hold these keys, so they must not change.
 *   scene                              the key of the plan whose run is open
 *   assigned                           a link to the run as the teacher set it
 *   left.lesson, left.position         where a lesson was left
 *   PAGE.headline, .text, .expected    a moment's finding
 *   PAGE.run                           the key of that finding's record; without it, the plan's key
 *   RECORD.figure, RECORD.link         a run as it stood when it gave its findings
 */
import type { Answers } from "../../../formats/experiment";
import { planAt, resolve, type Sighting, type Page } from "./lesson";

type Notes = Answers["notes"];

export interface RunRecord {
  readonly figure: string;
  /** The `#…` of its link. */
  readonly fragment: string;
}

export function sightingIn({ notes }: Answers, id: string): Sighting | undefined {
  const headline = notes[`${id}.headline`];
  if (!headline) return undefined;
  return {
    expected: notes[`${id}.expected`] === 1,
    headline: String(headline),
    text: String(notes[`${id}.text`]),
  };
}

export function isSameSighting(a: Sighting | undefined, b: Sighting | undefined): boolean {
  return a !== undefined && a.headline === b?.headline && a.text === b.text;
}

/** The key of the record of the finding at `position`, if there is a finding. */
export function recordKeyAt(pages: readonly Page[], position: number, answers: Answers): string | undefined {
  const { id } = pages[position];
  if (!sightingIn(answers, id)) return undefined;
  return String(answers.notes[`${id}.run`] ?? planAt(pages, position, answers.predictions)?.key);
}

export function recordIn({ notes }: Answers, key: string | undefined): RunRecord | undefined {
  const [figure, fragment] = [notes[`${key}.figure`], notes[`${key}.link`]];
  return figure && fragment ? { figure: String(figure), fragment: String(fragment) } : undefined;
}

/**
 * The notes with a new finding and its run. That run also replaces the records in `superseded`, and a record that
 * is left without findings goes.
 */
export function withSighting(
  pages: readonly Page[],
  answers: Answers,
  found: { id: string; finding: Sighting; record: RunRecord },
  superseded: ReadonlySet<string | undefined>,
): Notes {
  const { id, finding, record } = found;
  const keysIn = (notes: Notes): (string | undefined)[] =>
    pages.map((_, position) => recordKeyAt(pages, position, { ...answers, notes }));
  const before = keysIn(answers.notes);
  let number = 1;
  while (before.includes(`run-${number}`)) number++;
  const key = `run-${number}`;
  const moved = pages.filter(
    (page, index) => page.id === id || (before[index] && superseded.has(before[index])),
  );
  const notes: Notes = {
    ...answers.notes,
    ...Object.fromEntries(moved.map((page) => [`${page.id}.run`, key])),
    [`${id}.expected`]: Number(finding.expected),
    [`${id}.headline`]: finding.headline,
    [`${id}.text`]: finding.text,
    [`${key}.figure`]: record.figure,
    [`${key}.link`]: record.fragment,
  };
  const used = keysIn(notes);
  const isUnused = (note: string): boolean => {
    const [, owner] = /^(.*)\.(?:figure|link)$/.exec(note) ?? [];
    return owner !== undefined && !used.includes(owner);
  };
  return Object.fromEntries(Object.entries(notes).filter(([note]) => !isUnused(note)));
}

/** A prediction, and how it fared. */
export interface MarkedPrediction {
  readonly chosen: string;
  /** Absent if the run did not turn out as expected, and so bears out no option for certain. */
  readonly right?: boolean;
}

/** The prediction on the page at `position`, marked by the moment after it. */
export function predictionAt(
  pages: readonly Page[],
  position: number,
  answers: Answers,
): MarkedPrediction | undefined {
  const page: Page | undefined = pages[position];
  const chosen = page?.kind === "choice" && answers.predictions[page.id];
  if (!chosen || !page.answer) return undefined;
  const settled = sightingIn(answers, pages[position + 1].id)?.expected;
  return {
    chosen: page.options[chosen],
    right: settled ? chosen === resolve(page.answer, answers.predictions) : undefined,
  };
}

export function hasAnswers({ predictions, texts }: Answers): boolean {
  return [...Object.values(predictions), ...Object.values(texts)].some(Boolean);
}
