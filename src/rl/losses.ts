// The losses of a minibatch, with their derivatives by each token's log-probability, entropy or value.
// A policy only has to back-propagate those numbers, so every backend shares one copy of each loss.
import { aggregate, perToken, rowWeights, type Aggregation } from "./aggregation";
import { klDerivative, klEstimate, type KlType } from "./kl";
import { clamp, type Rows } from "./stats";
import {
  bindingBranch,
  meanLogRatio,
  SEQUENCE_LOG_RATIO_LIMIT,
  sequenceRatio,
  surrogateTerm,
  TOKEN_LOG_RATIO_LIMIT,
  tokenRatio,
  unclippedTerm,
  type Clip,
} from "./surrogate";

export interface Aggregated {
  readonly aggregation: Aggregation;
  /** The divisor of "seq-mean-token-sum-norm": the most tokens that an episode can have. */
  readonly rowWidth: number;
}

export interface ActorBatch {
  readonly logProb: Rows;
  readonly oldLogProb: Rows;
  /** Under the frozen base policy. Needed only when `klCoef` is not 0. */
  readonly refLogProb?: Rows;
  readonly entropy: Rows;
  readonly advantages: Rows;
}

export interface ActorSettings extends Aggregated, Clip {
  readonly loss: "ppo" | "gspo";
  readonly entropyCoef: number;
  readonly klCoef: number;
  readonly klType: KlType;
}

export interface ActorLoss {
  readonly loss: number;
  /** Under RAGEN's `actor/…` keys, without coefficients. */
  readonly metrics: Record<string, number>;
  /** Coefficients and aggregation are included. */
  readonly derivatives: {
    /** ∂ policy term / ∂ log π */
    readonly task: number[][];
    /** ∂ KL term / ∂ log π */
    readonly kl: number[][];
    /** ∂ entropy term / ∂ H */
    readonly entropy: number[][];
  };
}

interface Term {
  readonly value: number;
  readonly metrics: Record<string, number>;
  readonly derivative: number[][];
}

/** The settings that the policy term really uses: as in verl, GSPO fixes its aggregation and has no dual clip. */
export function policySettings(settings: ActorSettings): ActorSettings {
  if (settings.loss === "ppo") return settings;
  return { ...settings, aggregation: "seq-mean-token-mean", dualClip: Infinity };
}

/** agg(ℓ). GSPO swaps in the episode's ratio, and each token's term moves with that token's log π alone. */
function policyTerm({ logProb, oldLogProb, advantages }: ActorBatch, settings: ActorSettings): Term {
  const weights = rowWeights(logProb, settings.aggregation, settings.rowWidth);
  const gspo = settings.loss === "gspo";
  const derivative: number[][] = [];
  let value = 0;
  let clipped = 0;
  let dualClipped = 0;
  let drift = 0;
  for (let i = 0; i < logProb.length; i++) {
    const now = logProb[i];
    const old = oldLogProb[i];
    const sharedRatio = gspo ? sequenceRatio(now, old) : 1;
    const sharedAtLimit = gspo && meanLogRatio(now, old) > SEQUENCE_LOG_RATIO_LIMIT;
    const row = new Array<number>(now.length).fill(0);
    for (let t = 0; t < now.length; t++) {
      const advantage = advantages[i][t];
      const ratio = gspo ? sharedRatio : tokenRatio(now[t], old[t]);
      const atLimit = gspo ? sharedAtLimit : Math.abs(now[t] - old[t]) > TOKEN_LOG_RATIO_LIMIT;
      const branch = bindingBranch(ratio, advantage, settings);
      if (branch === "clipped") clipped++;
      else if (branch === "dual-clip") dualClipped++;
      else if (!atLimit) row[t] = weights[i] * unclippedTerm(ratio, advantage);
      value += weights[i] * surrogateTerm(ratio, advantage, settings);
      drift += old[t] - now[t];
    }
    derivative.push(row);
  }
  const metrics = {
    "actor/pg_loss": value,
    "actor/pg_clipfrac": perToken(clipped, logProb),
    "actor/pg_clipfrac_lower": perToken(dualClipped, logProb),
    "actor/ppo_kl": perToken(drift, logProb),
  };
  return { value, metrics, derivative };
}

/** −c_ent · agg(H) */
function entropyTerm({ entropy }: ActorBatch, weights: readonly number[], coefficient: number): Term {
  const aggregated = aggregate(entropy, weights);
  return {
    value: -coefficient * aggregated,
    metrics: { "actor/entropy": aggregated },
    derivative: entropy.map((row, i) => new Array<number>(row.length).fill(-coefficient * weights[i])),
  };
}

/** c_KL · agg(KL) */
function klTerm(
  { logProb, refLogProb }: ActorBatch,
  weights: readonly number[],
  settings: ActorSettings,
): Term {
  const { klCoef, klType } = settings;
  if (!refLogProb && klCoef !== 0) {
    throw new Error("A KL coefficient other than 0 needs the reference policy's log-probabilities.");
  }
  const derivative = logProb.map((row) => new Array<number>(row.length).fill(0));
  if (!refLogProb) return { value: 0, metrics: {}, derivative };
  let aggregated = 0;
  for (let i = 0; i < logProb.length; i++) {
    for (let t = 0; t < logProb[i].length; t++) {
      aggregated += weights[i] * klEstimate(logProb[i][t], refLogProb[i][t], klType);
      derivative[i][t] = klCoef * weights[i] * klDerivative(logProb[i][t], refLogProb[i][t], klType);
    }
  }
  const metrics = { "actor/kl_loss": aggregated, "actor/kl_coef": klCoef };
  return { value: klCoef * aggregated, metrics, derivative };
}

/**
 * StarPO's actor loss (RAGEN, Wang et al. 2025, arXiv:2504.20073), aggregated over the whole minibatch.
 *   L = agg(ℓ) − c_ent · agg(H) + c_KL · agg(KL)
 * The three derivatives stay apart, because their balance is what RAGEN-2's SNR account is about.
 */
export function actorLoss(batch: ActorBatch, settings: ActorSettings): ActorLoss {
  const weights = rowWeights(batch.logProb, settings.aggregation, settings.rowWidth);
  const task = policyTerm(batch, policySettings(settings));
  const entropy = entropyTerm(batch, weights, settings.entropyCoef);
  const kl = klTerm(batch, weights, settings);
  return {
    loss: task.value + entropy.value + kl.value,
    metrics: { ...task.metrics, ...entropy.metrics, ...kl.metrics },
    derivatives: { task: task.derivative, kl: kl.derivative, entropy: entropy.derivative },
  };
}

export interface ValueLoss {
  readonly loss: number;
  /** Under RAGEN's `critic/…` keys. */
  readonly metrics: Record<string, number>;
  /** ∂ loss / ∂ V */
  readonly derivative: number[][];
}

/**
 * The critic's clipped loss, as in verl.
 *   L = ½ · agg(max((V − R)², (V′ − R)²)),   V′ = clamp(V, V_old − clip, V_old + clip)
 */
export function valueLoss(
  batch: { readonly values: Rows; readonly oldValues: Rows; readonly returns: Rows },
  settings: Aggregated & { readonly clip: number },
): ValueLoss {
  const { values, oldValues, returns } = batch;
  const weights = rowWeights(values, settings.aggregation, settings.rowWidth);
  const derivative = values.map((row) => new Array<number>(row.length).fill(0));
  let loss = 0;
  let clipped = 0;
  for (let i = 0; i < values.length; i++) {
    for (let t = 0; t < values[i].length; t++) {
      const old = oldValues[i][t];
      const error = values[i][t] - returns[i][t];
      const clippedError = clamp(values[i][t], old - settings.clip, old + settings.clip) - returns[i][t];
      loss += (weights[i] * Math.max(error * error, clippedError * clippedError)) / 2;
      if (Math.abs(clippedError) > Math.abs(error)) clipped++;
      else derivative[i][t] = weights[i] * error;
    }
  }
  return {
    loss,
    metrics: { "critic/vf_loss": loss, "critic/vf_clipfrac": perToken(clipped, values) },
    derivative,
  };
}
