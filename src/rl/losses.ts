// The losses of a minibatch, with their derivatives by each token's log-probability, entropy or value.
// A policy only has to back-propagate those numbers, so every backend shares one copy of each loss.
import { aggregate, perToken, rowWeights, type Aggregation } from "./aggregation";
import { klDerivative, klEstimate, type KlType } from "./kl";
import { clamp, type Rows } from "./stats";
import { tokenRatio, type Differentiated } from "./surrogate";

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

/** One token of a minibatch. */
export interface LossToken {
  /** Its episode's index in the minibatch, and its own among that episode's tokens. */
  readonly episode: number;
  readonly position: number;
  /** Under the policy as it is now, and as it was at the rollout. */
  readonly logProb: number;
  readonly oldLogProb: number;
  /** exp(logProb − oldLogProb). It is 1 in a step's first update. */
  readonly ratio: number;
  readonly advantage: number;
  readonly entropy: number;
}

/**
 * A token's term of the policy loss; smaller is better. As a function of the token's log-probability, it is
 * differentiated for its author, and all else that it reads is held constant.
 */
export type TokenLoss = Differentiated | ((logProb: number) => number);

/** Gives a term for each token of a minibatch. */
export interface PolicyLoss {
  readonly terms: (tokens: readonly LossToken[]) => readonly TokenLoss[];
  /** Takes the place of the run's aggregation, for these terms alone. */
  readonly aggregation?: Aggregation;
}

export interface ActorSettings extends Aggregated {
  readonly entropyCoef: number;
  readonly klCoef: number;
  readonly klType: KlType;
}

export interface ActorLoss {
  readonly loss: number;
  /** Under RAGEN's `actor/…` keys, without coefficients. */
  readonly metrics: Record<string, number>;
  /** Each token's term of the policy loss, before aggregation. */
  readonly taskTerms: number[][];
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

/** Central differences of this width are right to about ten digits, and a weight holds seven. */
const NUDGE = 2 ** -17;

export function differentiate(term: TokenLoss, logProb: number): Differentiated {
  if (typeof term !== "function") return term;
  return { value: term(logProb), derivative: (term(logProb + NUDGE) - term(logProb - NUDGE)) / (2 * NUDGE) };
}

export function lossTokens({ logProb, oldLogProb, advantages, entropy }: ActorBatch): LossToken[] {
  const tokens: LossToken[] = [];
  for (let i = 0; i < logProb.length; i++) {
    for (let t = 0; t < logProb[i].length; t++) {
      tokens.push({
        episode: i,
        position: t,
        logProb: logProb[i][t],
        oldLogProb: oldLogProb[i][t],
        ratio: tokenRatio(logProb[i][t], oldLogProb[i][t]),
        advantage: advantages[i][t],
        entropy: entropy[i][t],
      });
    }
  }
  return tokens;
}

/** agg(ℓ) */
function policyTerm(
  batch: ActorBatch,
  settings: ActorSettings,
  loss: PolicyLoss,
): Term & { rows: number[][] } {
  const { logProb } = batch;
  const weights = rowWeights(logProb, loss.aggregation ?? settings.aggregation, settings.rowWidth);
  const tokens = lossTokens(batch);
  const terms = tokens.length > 0 ? loss.terms(tokens) : [];
  const rows = logProb.map((): number[] => []);
  const derivative = logProb.map((): number[] => []);
  let value = 0;
  let clipped = 0;
  let dualClipped = 0;
  let drift = 0;
  tokens.forEach((token, n) => {
    const term = differentiate(terms[n], token.logProb);
    const stopped = term.derivative === 0 && token.advantage !== 0;
    if (term.branch ? term.branch === "clipped" : stopped) clipped++;
    if (term.branch === "dual-clip") dualClipped++;
    rows[token.episode].push(term.value);
    derivative[token.episode].push(weights[token.episode] * term.derivative);
    value += weights[token.episode] * term.value;
    drift += token.oldLogProb - token.logProb;
  });
  const metrics = {
    "actor/pg_loss": value,
    "actor/pg_clipfrac": perToken(clipped, logProb),
    "actor/pg_clipfrac_lower": perToken(dualClipped, logProb),
    "actor/ppo_kl": perToken(drift, logProb),
  };
  return { value, metrics, rows, derivative };
}

/** −c_ent · agg(H) */
function entropyTerm({ entropy }: ActorBatch, weights: readonly number[], coefficient: number): Term {
  const aggregated = aggregate(entropy, weights);
  return {
    value: -coefficient * aggregated,
    metrics: {
      "actor/entropy": aggregated,
      "actor/token_entropy": aggregate(entropy, rowWeights(entropy, "token-mean", 1)),
    },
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
export function actorLoss(batch: ActorBatch, settings: ActorSettings, policyLoss: PolicyLoss): ActorLoss {
  const weights = rowWeights(batch.logProb, settings.aggregation, settings.rowWidth);
  const task = policyTerm(batch, settings, policyLoss);
  const entropy = entropyTerm(batch, weights, settings.entropyCoef);
  const kl = klTerm(batch, weights, settings);
  return {
    loss: task.value + entropy.value + kl.value,
    metrics: { ...task.metrics, ...entropy.metrics, ...kl.metrics },
    taskTerms: task.rows,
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
