import type { Answers, Experiment } from "../../../schema/formats/experiment";
import { LESSONS } from "../course";
import { pagesOf } from "./place";

/** How far a run's lesson has come, such as "Lesson 2, page 3 of 9". Undefined if it has none. */
export function progressOf({ lesson, questions }: Experiment, answers: Answers): string | undefined {
  const index = LESSONS.findIndex(({ id }) => id === (lesson ?? answers.notes["left.lesson"]));
  const count = pagesOf(LESSONS[index], questions).length;
  if (count === 0) return undefined;
  const position = index < 0 || lesson ? answers.position : Number(answers.notes["left.position"]);
  const name = index < 0 ? "Questions" : `Lesson ${index + 1}`;
  return position + 1 < count ? `${name}, page ${position + 1} of ${count}` : `${name}, finished`;
}
