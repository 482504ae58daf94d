// The diversity terms that Desai et al. 2026, "The Coherence Trap", propose as its remedy. They give one number
// for a whole group, which would cancel in any group-relative advantage, so we credit each completion instead.
import { sum } from "simple-statistics";
import { levenshteinFrom } from "./levenshtein";

export type DiversityMeasure =
  "cosine" | "edit-distance" | "uniform-divergence" | "length-entropy" | "vocabulary-coverage";

/** Token ids. */
type Completion = readonly number[];

/** Whether a group of two or more wrote the same tokens every time. */
export function allIdentical(group: readonly Completion[]): boolean {
  const [first] = group;
  return (
    group.length > 1 &&
    group.every((other) => other.length === first.length && other.every((token, t) => token === first[t]))
  );
}

function tally<Item>(items: readonly Item[]): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Prepares one completion for comparison with many others. Tokens are numbered from 0 to `kinds` − 1. */
type DistanceFrom = (completion: Completion, kinds: number) => (other: Completion, index: number) => number;

/** The dot product of one completion's token counts with another's. */
function dot(counts: Int32Array, other: Completion): number {
  let total = 0;
  for (let t = 0; t < other.length; t++) total += counts[other[t]];
  return total;
}

/** 1 − cos of the angle between two completions' token-count vectors. */
function cosineDistance(group: readonly Completion[]): DistanceFrom {
  const squares = group.map((completion) => sum([...tally(completion).values()].map((count) => count ** 2)));
  return (completion, kinds) => {
    const counts = new Int32Array(kinds);
    for (const token of completion) counts[token]++;
    const square = dot(counts, completion);
    return (other, j) => {
      if (square === 0 || squares[j] === 0) return square === squares[j] ? 0 : 1;
      return 1 - dot(counts, other) / Math.sqrt(square * squares[j]);
    };
  };
}

/** Levenshtein distance, as a share of the longer completion. */
const editDistance: DistanceFrom = (completion, kinds) => {
  const editsTo = levenshteinFrom(completion, kinds);
  return (other) => editsTo(other) / Math.max(completion.length, other.length, 1);
};

/** H / log n of the n items' frequencies, which is 1 − KL(frequencies ‖ uniform over n) / log n. */
function evenness<Item>(items: readonly Item[]): number {
  const n = items.length;
  return sum([...tally(items).values()].map((count) => (count / n) * Math.log(n / count))) / Math.log(n);
}

/** d_i = mean over j ≠ i of distance(i, j) */
function meanDistances(group: readonly Completion[], distanceFrom: DistanceFrom): number[] {
  const size = group.length;
  const kinds = 1 + group.flat().reduce((largest, token) => Math.max(largest, token), 0);
  const credit = new Array<number>(size).fill(0);
  for (let i = 0; i < size; i++) {
    const distanceTo = distanceFrom(group[i], kinds);
    for (let j = i + 1; j < size; j++) {
      const share = distanceTo(group[j], j) / (size - 1);
      credit[i] += share;
      credit[j] += share;
    }
  }
  return credit;
}

/** d_i = D(group) − D(group without i) */
function contributions<Item>(
  items: readonly Item[],
  diversity: (items: readonly Item[]) => number,
): number[] {
  const whole = diversity(items);
  return items.map((_, i) => whole - diversity(items.toSpliced(i, 1)));
}

/** The same for D = the share of the vocabulary in use, which falls by the tokens that only i has. */
function coverageContributions(group: readonly Completion[], vocabularySize: number): number[] {
  const distinct = group.map((completion) => [...new Set(completion)]);
  const users = tally(distinct.flat());
  return distinct.map((tokens) => {
    const alone = tokens.filter((token) => users.get(token) === 1).length;
    return users.size / vocabularySize - (users.size - alone) / vocabularySize;
  });
}

/**
 * What each completion adds to the diversity of its group.
 *   cosine, edit-distance   its mean distance from the others
 *   uniform-divergence      its contribution to how evenly the group spreads over distinct completions
 *   length-entropy          the same, over distinct lengths
 *   vocabulary-coverage     the share of the vocabulary that it alone uses
 * An identical group earns 0 throughout, so the term can undo a collapse only while a deviant is still sampled.
 */
export function diversityCredit(
  group: readonly Completion[],
  measure: DiversityMeasure,
  vocabularySize: number,
): number[] {
  if (group.length < 3) {
    throw new RangeError(
      `A diversity reward needs groups of at least 3, not ${group.length}: two completions are equally far from each other, so their credit cancels.`,
    );
  }
  switch (measure) {
    case "cosine":
      return meanDistances(group, cosineDistance(group));
    case "edit-distance":
      return meanDistances(group, editDistance);
    case "uniform-divergence":
      return contributions(group.map(String), evenness);
    case "length-entropy": {
      const lengths = group.map((completion) => completion.length);
      return contributions(lengths, evenness);
    }
    case "vocabulary-coverage":
      return coverageContributions(group, vocabularySize);
  }
}
