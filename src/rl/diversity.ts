// The diversity terms that Desai et al. 2026, "The Coherence Trap", propose as its remedy. They give one number
// for a whole group, which would cancel in any group-relative advantage, so we credit each completion instead.
import { sum } from "simple-statistics";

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

/** The dot product of one completion's token counts with another's. */
function dot(counts: Map<number, number>, other: Completion): number {
  let total = 0;
  for (const token of other) total += counts.get(token) ?? 0;
  return total;
}

/** 1 − cos of the angle between the token-count vectors of completions i and j. */
function cosineDistances(group: readonly Completion[]): (i: number, j: number) => number {
  const counts = group.map(tally);
  const squares = group.map((completion, i) => dot(counts[i], completion));
  return (i, j) => {
    if (squares[i] === 0 || squares[j] === 0) return squares[i] === squares[j] ? 0 : 1;
    return 1 - dot(counts[i], group[j]) / Math.sqrt(squares[i] * squares[j]);
  };
}

/** Levenshtein distance, as a share of the longer completion. */
function editDistance(a: Completion, b: Completion): number {
  const costs = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    let diagonal = costs[0];
    costs[0] = i;
    for (let j = 1; j <= b.length; j++) {
      const substitution = diagonal + (a[i - 1] === b[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = Math.min(substitution, costs[j] + 1, costs[j - 1] + 1);
    }
  }
  return costs[b.length] / Math.max(a.length, b.length, 1);
}

/** H / log n of the n items' frequencies, which is 1 − KL(frequencies ‖ uniform over n) / log n. */
function evenness<Item>(items: readonly Item[]): number {
  const n = items.length;
  return sum([...tally(items).values()].map((count) => (count / n) * Math.log(n / count))) / Math.log(n);
}

/** d_i = mean over j ≠ i of distance(i, j) */
function meanDistances(size: number, distance: (i: number, j: number) => number): number[] {
  const credit = new Array<number>(size).fill(0);
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      const share = distance(i, j) / (size - 1);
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
      return meanDistances(group.length, cosineDistances(group));
    case "edit-distance":
      return meanDistances(group.length, (i, j) => editDistance(group[i], group[j]));
    case "uniform-divergence":
      return contributions(group.map(String), evenness);
    case "length-entropy": {
      const lengths = group.map((completion) => completion.length);
      return contributions(lengths, evenness);
    }
    case "vocabulary-coverage":
      return contributions(group, (completions) => new Set(completions.flat()).size / vocabularySize);
  }
}
