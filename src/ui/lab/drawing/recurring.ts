/** The wording that a template is made of: runs of words that a step's replies use for more than one problem. */
import { forEachWord } from "../../../analysis/rollouts/grams";
import type { GroupRecord } from "../../../messages/views";

/** Shorter runs, such as "I need to", are only the language. */
const RUN_LENGTH = 4;

/** The keys of such runs. */
export type Recurring = ReadonlySet<string>;

interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** A run with a number in it is about its own problem, even where another problem has that number too. */
function runsIn(text: string): (Stretch & { key: string })[] {
  const words: (Stretch & { hash: number })[] = [];
  forEachWord(text, (hash, from, to) => words.push({ hash, from, to }));
  return words.slice(RUN_LENGTH - 1).flatMap(({ to }, first) => {
    const run = words.slice(first, first + RUN_LENGTH);
    const [{ from }] = run;
    return /\p{N}/u.test(text.slice(from, to)) ? [] : { from, to, key: run.map(({ hash }) => hash).join() };
  });
}

export function recurringIn(groups: readonly GroupRecord[]): Recurring {
  const firstProblem = new Map<string, string>();
  const recurring = new Set<string>();
  for (const { problem, reasoning } of groups.flatMap(({ episodes }) =>
    episodes.flatMap(({ turns }) => turns),
  )) {
    for (const { key } of runsIn(reasoning)) {
      if (!firstProblem.has(key)) firstProblem.set(key, problem);
      else if (firstProblem.get(key) !== problem) recurring.add(key);
    }
  }
  return recurring;
}

/** The text in pieces, of which every second one recurs. The first does not, and may be empty. */
export function splitAtRecurring(text: string, recurring: Recurring): string[] {
  const cuts = [0];
  for (const { from, to } of runsIn(text).filter(({ key }) => recurring.has(key))) {
    if (from < cuts.at(-1)!) cuts[cuts.length - 1] = to;
    else cuts.push(from, to);
  }
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
}
