// Input dependence from text alone: if reasoning depends on the prompt, replies to one prompt resemble each other.
import { mean, sum } from "simple-statistics";
import { clamp, pairedDifference } from "../../rl/stats";
import type { Grams } from "./grams";
import type { RolloutValues } from "./report";

/** Two similarities that differ by less are one sum taken in two orders. */
export const TIE = 1e-9;

/**
 * Entry r·P + j is the mean cosine between reply r and the replies of group j. A reply is the set of its grams,
 * and among N replies a gram that n of them hold weighs
 *   w = log((N + 1) / n)
 * so wording that every reply has, such as a house style, counts for almost nothing. The k-th reply of a group
 * skips the k-th of every group: it never meets itself, and its own group has as many chances as any other.
 */
export function closeness({ groups, size, holders, offsets }: Grams): Float64Array {
  const replies = groups * size;
  const squaredWeights = Float64Array.from(
    { length: replies + 1 },
    (_, n) => Math.log((replies + 1) / n) ** 2,
  );
  const squaredNorms = new Float64Array(replies);
  for (let gram = 0; gram + 1 < offsets.length; gram++) {
    const weight = squaredWeights[offsets[gram + 1] - offsets[gram]];
    for (let at = offsets[gram]; at < offsets[gram + 1]; at++) squaredNorms[holders[at]] += weight;
  }
  const scales = squaredNorms.map((squared) => 1 / Math.sqrt(squared));

  // For the gram in hand: the groups that hold it, its scale in each reply, and the sum of those in each group.
  const holding = new Int32Array(groups);
  const inReply = new Float64Array(replies);
  const inGroup = new Float64Array(groups);
  const sums = new Float64Array(replies * groups);
  const skips = Number(size > 1);
  for (let gram = 0; gram + 1 < offsets.length; gram++) {
    const from = offsets[gram];
    const to = offsets[gram + 1];
    if (to - from < 2) continue;
    let count = 0;
    for (let at = from; at < to; at++) {
      const reply = holders[at];
      const group = (reply / size) | 0;
      if (inGroup[group] === 0) holding[count++] = group;
      inGroup[group] += scales[reply];
      inReply[reply] = skips * scales[reply];
    }
    for (let at = from; at < to; at++) {
      const reply = holders[at];
      const weight = squaredWeights[to - from] * scales[reply];
      const k = reply % size;
      for (let next = 0; next < count; next++) {
        const group = holding[next];
        sums[reply * groups + group] += weight * (inGroup[group] - inReply[group * size + k]);
      }
    }
    for (let at = from; at < to; at++) inReply[holders[at]] = 0;
    for (let next = 0; next < count; next++) inGroup[holding[next]] = 0;
  }
  return sums.map((total) => total / (size - skips));
}

/**
 * The mean of wins[i][j] over i ≠ j, with a 95% interval from the jackknife over prompts, which are what was
 * drawn at random. Leaving out prompt i removes row i and column i, and gives the pseudo-value
 *   P·m − (P − 1)·m₋ᵢ
 * Where all N replies win there is no spread to go by, and the rule of three puts the lower end at 1 − 3/N.
 */
function matchInterval(wins: readonly (readonly number[])[], replies: number): RolloutValues {
  const groups = wins.length;
  const total = sum(wins.flat());
  const match = total / (groups * (groups - 1));
  if (groups < 3) return { "text/match": match, "text/match_low": 0, "text/match_high": 1 };
  const pseudoValues = wins.map((row, i) => {
    const rest = total - sum(row) - sum(wins.map((other) => other[i]));
    return groups * match - rest / (groups - 2);
  });
  const { low, high } = pairedDifference(pseudoValues, new Array<number>(groups).fill(0));
  return {
    "text/match": match,
    "text/match_low": clamp(Math.min(low, 1 - 3 / replies), 0, match),
    "text/match_high": clamp(high, match, 1),
  };
}

/** `text/match`, `text/within` and `text/across`, or as many of them as the numbers of prompts and replies allow. */
export function estimate({ groups, size }: Grams, close: Float64Array): RolloutValues {
  const wins = Array.from({ length: groups }, () => new Array<number>(groups).fill(0));
  const own: number[] = [];
  let across = 0;
  for (let reply = 0; reply < groups * size; reply++) {
    const i = Math.floor(reply / size);
    own.push(close[reply * groups + i]);
    for (let j = 0; j < groups; j++) {
      if (j === i) continue;
      const lead = own[reply] - close[reply * groups + j];
      wins[i][j] += (Math.abs(lead) < TIE ? 0.5 : Number(lead > 0)) / size;
      across += close[reply * groups + j] / (groups * size * (groups - 1));
    }
  }
  return {
    ...(size > 1 && groups > 1 && matchInterval(wins, groups * size)),
    ...(size > 1 && { "text/within": clamp(mean(own), 0, 1) }),
    ...(groups > 1 && { "text/across": clamp(across, 0, 1) }),
  };
}
