import { LESSONS } from "../course";
import { director } from "./guide";
import { placeOf, type Work } from "./place";

/** How far a run's lesson has come, such as "Lesson 2, page 3 of 9". Undefined if it has none. */
export function progressOf(experiment: Work["experiment"], answers: Work["answers"]): string | undefined {
  const lesson = director.answered({ experiment, answers });
  const count = placeOf(lesson, { experiment, answers }).pages.length;
  if (count === 0) return undefined;
  const position = lesson && !experiment.lesson ? Number(answers.notes["left.position"]) : answers.position;
  const name = lesson ? `Lesson ${LESSONS.indexOf(lesson) + 1}` : "Questions";
  return position + 1 < count ? `${name}, page ${position + 1} of ${count}` : `${name}, finished`;
}
