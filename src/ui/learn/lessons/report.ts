/** What goes on the sheet that a student hands in. */
import type { Director } from "./Director";
import type { Lesson, Page } from "./lesson";
import { recordIn, recordKeyAt, type RunRecord } from "./notebook";
import { momentsOnOpenRun, placeOf, type Work } from "./place";

export interface Report {
  readonly lesson?: Lesson;
  readonly pages: readonly Page[];
  /** The runs that the findings were read from, in their order. */
  readonly records: readonly RunRecord[];
  /** For each page with a finding, the place of its run among `records`, or −1. */
  readonly recordOf: readonly number[];
}

/** A lesson that has been left is reported too. */
export function reportOf(director: Director, work: Work): Report {
  const { answers } = work;
  const lesson = director.answered(work);
  const { pages } = placeOf(lesson, work);
  const keys = pages.map((_, position) => recordKeyAt(pages, position, answers));
  // Answers in the first stored format hold no record of their last run, so the open one stands in if it has come as far.
  const unrecorded = momentsOnOpenRun(lesson, work).filter(
    ({ position }) => keys[position] === answers.notes.scene,
  );
  const isOpenRunTheirs =
    unrecorded.length > 0 && unrecorded.every((place) => director.runner.hasReached(place));
  const open = (): RunRecord => director.runner.record(lesson?.figure);
  const found = [...new Set(keys)].flatMap((key) => {
    const record = key === answers.notes.scene && isOpenRunTheirs ? open() : recordIn(answers, key);
    return record ? { key, record } : [];
  });
  return {
    lesson,
    pages,
    records: keys.some(Boolean) ? found.map(({ record }) => record) : [open()],
    recordOf: keys.map((key) => found.findIndex((each) => each.key === key)),
  };
}
