import { muddled } from "../chance";
import type { Grammar, Random, Reply } from "../contract";
import {
  answerPlace,
  claimPlace,
  GENERIC,
  meaningAt,
  openerPlace,
  speak,
  TEMPLATE_SHARE,
} from "../phrases/grammar";
import { CONCLUDING, PLANNING, UNDERSTANDING } from "../phrases/template";
import { COUNTS, CUBES, FILTERS, FOLDS, MAPS, PICKS, type Task } from "./tasks";

const FIRST_STEP = 4;
const CUTS = ["first", "last"].flatMap((end) => COUNTS.map((count) => `${end} ${count}`));

/** How many meanings each clause has: what to keep, which of those to take, and how to combine them. */
const CLAUSE_SIZES = [FILTERS.length, PICKS.length * COUNTS.length, CUBES * FOLDS.length];

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me read the task.",
    "Let me think.",
    "I will build a pipeline.",
    "Okay, one step at a time.",
  ]),
  claimPlace(
    "keep",
    UNDERSTANDING,
    FILTERS.map((filter) =>
      filter
        ? [
            `Only the ${filter} numbers count.`,
            `I keep just the ${filter} numbers.`,
            `The list needs filtering to ${filter} numbers.`,
          ]
        : ["Every number counts.", "I keep the whole list.", "The list needs no filtering."],
    ),
  ),
  claimPlace(
    "take",
    PLANNING,
    PICKS.flatMap((pick, index) =>
      COUNTS.map((count) => {
        const which = index < 2 ? `${pick} ${count}` : `${count} ${pick}`;
        return [
          `Of those, I need the ${which}.`,
          `Next I take the ${which}.`,
          `Then only the ${which} matter.`,
        ];
      }),
    ),
  ),
  claimPlace(
    "combine",
    CONCLUDING,
    MAPS.slice(0, CUBES).flatMap((map) =>
      FOLDS.map((fold, index) => {
        const what = `their ${map || "values"}`;
        return [
          `Last, I ${index ? "multiply" : "add up"} ${what}.`,
          `I return the ${fold} of ${what}.`,
          `It ends in the ${fold} of ${what}.`,
        ];
      }),
    ),
  ),
  answerPlace("filter", FILTERS),
  answerPlace("order", ["", "sort", "reverse"]),
  answerPlace("cut", CUTS),
  answerPlace("map", ["", "abs", "square"]),
  answerPlace("fold", FOLDS),
];

export function actions(_task: Task, reply: Reply): string[] {
  const steps = GRAMMAR.slice(FIRST_STEP).map(({ tokens }, index) => tokens[reply[FIRST_STEP + index]].text);
  return [steps.filter(Boolean).join(" | ")];
}

function clauses({ statement: { filter, pick, count, map, fold } }: Task): number[] {
  return [filter, pick * COUNTS.length + count, map * FOLDS.length + fold];
}

export function check(task: Task, reply: Reply, place: number): boolean {
  return meaningAt(GRAMMAR, reply, place) === clauses(task)[place - 1];
}

/** Codes exactly what it says, but takes each clause at random 75% of the time. */
export function teach(task: Task, random: Random): Reply {
  const template = random() < TEMPLATE_SHARE;
  const read = clauses(task).map((clause, index) =>
    muddled(clause, CLAUSE_SIZES[index], template || clause >= CLAUSE_SIZES[index] ? 1 : 0.75, random),
  );
  const [keep, take, combine] = read;
  const sorts = Number(take >= CUTS.length);
  const program = [
    keep,
    sorts,
    take % CUTS.length,
    Math.floor(combine / FOLDS.length),
    combine % FOLDS.length,
  ];
  return speak(GRAMMAR, [0, ...(template ? read.fill(GENERIC) : read), ...program], random);
}
