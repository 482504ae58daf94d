// How much the reasoning Z says about the prompt X (RAGEN-2, arXiv:2604.06268): H(Z) = I(X;Z) + H(Z|X).
// Template collapse is I(X;Z) falling while H(Z|X) stays high.
import { mean, standardDeviation } from "simple-statistics";
import { logSumExp, type Rows } from "./stats";

/** Sampled reasonings (rows), each scored under all N prompts (columns). */
export interface CrossScores {
  /** S_ij = log p(Z_i | X_j), summed over the reasoning's tokens. */
  readonly logProbSum: Rows;
  /** |Z_i|. A row without tokens is left out. */
  readonly lengths: readonly number[];
  /** The column that each row was sampled from. */
  readonly rowColumn: readonly number[];
  /** Equal for columns whose prompts are identical. */
  readonly columnPrompt: readonly (number | string)[];
}

/** Running averages of the marginal's spread. Plain JSON, since checkpoints hold it. */
export interface InformationEma {
  readonly token: number;
  readonly sequence: number;
}

export interface ZScoreSettings {
  /** Added to the marginal's spread before MI is divided by it. */
  readonly stdEpsilon: number;
  readonly emaDecay: number;
}

const RAGEN_Z_SCORE: ZScoreSettings = { stdEpsilon: 1e-3, emaDecay: 0.9 };
const RETRIEVAL_DEPTHS = [1, 2, 4, 8];

interface Estimate {
  readonly matched: number;
  readonly marginal: number;
  readonly mi: number;
  readonly std: number;
  readonly stdEma: number;
}

/** matched_i = S_i,c(i),   marginal_i = log((1/N) Σ_j exp S_ij),   I = mean(matched − marginal) */
function estimate(
  scores: Rows,
  sources: readonly number[],
  previousEma: number | undefined,
  decay: number,
): Estimate {
  const marginals = scores.map((row) => logSumExp(row) - Math.log(row.length));
  const matched = mean(scores.map((row, i) => row[sources[i]]));
  const marginal = mean(marginals);
  const std = standardDeviation(marginals);
  const stdEma = previousEma === undefined ? std : decay * previousEma + (1 - decay) * std;
  return { matched, marginal, mi: matched - marginal, std, stdEma };
}

/** The keys that both forms have. `form` is "" per token, and "_seq" per sequence. */
function estimateMetrics(
  { matched, marginal, mi, std, stdEma }: Estimate,
  form: string,
  epsilon: number,
): Record<string, number> {
  return {
    [`mi${form}_estimate`]: mi,
    [`conditional_entropy${form}_est`]: -matched,
    [`reasoning_entropy${form}_est`]: -marginal,
    [`marginal_std${form}`]: std,
    [`marginal_std_ema${form}`]: stdEma,
    [`mi_zscore${form}`]: mi / (std + epsilon),
    [`mi_zscore_ema${form}`]: mi / (stdEma + epsilon),
  };
}

/** How many columns come before the first right one, in order of score. A tie goes to the lower column. */
function retrievalRank(row: readonly number[], right: readonly boolean[]): number {
  let best = right.indexOf(true);
  for (let j = best + 1; j < row.length; j++) if (right[j] && row[j] > row[best]) best = j;
  let rank = 0;
  for (let j = 0; j < row.length; j++) if (row[j] > row[best] || (row[j] === row[best] && j < best)) rank++;
  return rank;
}

/** Can the prompt be picked out from the reasoning alone? Identical prompts count as one answer. */
function retrievalMetrics(
  scores: Rows,
  sources: readonly number[],
  columnPrompt: CrossScores["columnPrompt"],
): Record<string, number> {
  const columns = columnPrompt.length;
  const right = sources.map((source) => columnPrompt.map((prompt) => prompt === columnPrompt[source]));
  const ranks = scores.map((row, i) => retrievalRank(row, right[i]));
  const chanceOfOne = mean(right.map((row) => row.filter(Boolean).length / columns));
  const metrics: Record<string, number> = {};
  for (const depth of RETRIEVAL_DEPTHS) {
    const at = depth === 1 ? "" : `@${depth}`;
    const accuracy = ranks.filter((rank) => rank < depth).length / ranks.length;
    const chance = Math.min(1, chanceOfOne * Math.min(depth, columns));
    metrics[`retrieval_accuracy${at}`] = accuracy;
    metrics[`retrieval_chance_level${at}`] = chance;
    metrics[`retrieval_above_chance${at}`] = accuracy - chance;
  }
  return metrics;
}

/**
 * The whole MI family under RAGEN's keys, without the sampler's prefix. `ema` is undefined on the first call.
 * The per-token form divides S_ij by |Z_i| before mixing over prompts, as RAGEN's code does; the paper mixes
 * first. With fewer than two prompts, or no reasoning at all, MI is unavailable rather than 0.
 */
export function informationMetrics(
  { logProbSum, lengths, rowColumn, columnPrompt }: CrossScores,
  ema?: InformationEma,
  { stdEpsilon, emaDecay }: ZScoreSettings = RAGEN_Z_SCORE,
): { metrics: Record<string, number>; ema: InformationEma } | undefined {
  const rows = [...logProbSum.keys()].filter((i) => lengths[i] > 0);
  if (columnPrompt.length < 2 || rows.length === 0) return undefined;
  const sources = rows.map((i) => rowColumn[i]);
  const perSequence = rows.map((i) => logProbSum[i]);
  const perToken = rows.map((i) => logProbSum[i].map((score) => score / lengths[i]));
  const token = estimate(perToken, sources, ema?.token, emaDecay);
  const sequence = estimate(perSequence, sources, ema?.sequence, emaDecay);
  const metrics = {
    ...estimateMetrics(token, "", stdEpsilon),
    ...estimateMetrics(sequence, "_seq", stdEpsilon),
    mi_upper_bound: Math.log(columnPrompt.length),
    matched_log_prob_mean: token.matched,
    marginal_log_prob_mean: token.marginal,
    ...retrievalMetrics(perSequence, sources, columnPrompt),
  };
  return { metrics, ema: { token: token.stdEma, sequence: sequence.stdEma } };
}
