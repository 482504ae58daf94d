import { centered, groupStd, requireFinite, whiten, type Rows } from "./stats";

export type GroupEstimator = "grpo" | "dr-grpo" | "rloo";

export interface TokenAdvantages {
  /** Whitened over all tokens of the batch. */
  readonly advantages: number[][];
  /** Not whitened: these are the critic's targets. */
  readonly returns: number[][];
}

export interface Discounts {
  readonly gamma: number;
  readonly lambda: number;
}

export interface TurnDiscounts extends Discounts {
  readonly turnGamma: number;
}

/**
 * One advantage for each of the G episodes of a problem.
 *   GRPO      A_i = (R_i − μ) / (σ + 1e-6)     Shao et al. 2024, arXiv:2402.03300
 *   Dr. GRPO  A_i = R_i − μ                    Liu et al. 2025, arXiv:2503.20783
 *   RLOO      A_i = (R_i − μ) · G / (G − 1)    Ahmadian et al. 2024, arXiv:2402.14740
 * Tied returns give A = 0, which leaves only the KL and entropy terms to move the policy.
 * A lone episode has no baseline, so, as in verl, μ = 0 and σ = 1.
 */
export function groupAdvantages(returns: readonly number[], estimator: GroupEstimator): number[] {
  requireFinite(returns, "return");
  const size = returns.length;
  if (size === 1) return [estimator === "grpo" ? returns[0] / (1 + 1e-6) : returns[0]];
  const deviations = centered(returns);
  switch (estimator) {
    case "grpo": {
      const sigma = groupStd(returns);
      return deviations.map((deviation) => deviation / (sigma + 1e-6));
    }
    case "dr-grpo":
      return deviations;
    case "rloo":
      return deviations.map((deviation) => (deviation * size) / (size - 1));
  }
}

/** The advantages of one episode that ends after its last token, before whitening. */
export function episodeGae(
  rewards: readonly number[],
  values: readonly number[],
  discounts: Discounts,
): number[] {
  const { gamma, lambda } = discounts;
  const advantages = [...rewards];
  let nextValue = 0;
  let nextAdvantage = 0;
  for (let t = rewards.length - 1; t >= 0; t--) {
    const delta = rewards[t] + gamma * nextValue - values[t];
    nextAdvantage = advantages[t] = delta + gamma * lambda * nextAdvantage;
    nextValue = values[t];
  }
  return advantages;
}

function withReturns(advantages: Rows, values: Rows): TokenAdvantages {
  return {
    advantages: whiten(advantages),
    returns: advantages.map((row, i) => row.map((advantage, t) => advantage + values[i][t])),
  };
}

/**
 * Generalised advantage estimation (Schulman et al. 2015, arXiv:1506.02438), over the agent's tokens.
 *   δ_t = r_t + γ·V_{t+1} − V_t,   A_t = δ_t + γλ·A_{t+1},   return_t = A_t + V_t
 */
export function gae(rewards: Rows, values: Rows, discounts: Discounts): TokenAdvantages {
  const advantages = rewards.map((row, i) => episodeGae(row, values[i], discounts));
  return withReturns(advantages, values);
}

/**
 * Bi-level GAE (RAGEN, Wang et al. 2025, arXiv:2504.20073). GAE over the turn ends alone, discounted by
 * γ_turn, gives each a target T = A + V. Then each turn is an episode of its own whose last token earns T.
 * A turn ends wherever there is a reward, so an unrewarded turn joins the next. The last token always ends
 * a turn, a case that RAGEN leaves undefined.
 */
export function episodeBilevelGae(
  rewards: readonly number[],
  values: readonly number[],
  { gamma, lambda, turnGamma }: TurnDiscounts,
): number[] {
  const result = [...rewards];
  let nextEndValue = 0;
  let nextEndAdvantage = 0;
  for (let t = rewards.length - 1; t >= 0; t--) {
    if (rewards[t] !== 0 || t === rewards.length - 1) {
      // Inside its turn this token is terminal, so its advantage is T − V: the turn-level advantage itself.
      const delta = rewards[t] + turnGamma * nextEndValue - values[t];
      nextEndAdvantage = result[t] = delta + turnGamma * lambda * nextEndAdvantage;
      nextEndValue = values[t];
    } else {
      result[t] = gamma * values[t + 1] - values[t] + gamma * lambda * result[t + 1];
    }
  }
  return result;
}

export function bilevelGae(rewards: Rows, values: Rows, discounts: TurnDiscounts): TokenAdvantages {
  const advantages = rewards.map((row, i) => episodeBilevelGae(row, values[i], discounts));
  return withReturns(advantages, values);
}

/** G_t = r_t + γ·G_{t+1} */
export function rewardToGo(rewards: readonly number[], gamma: number): number[] {
  const toGo = [...rewards];
  for (let t = rewards.length - 2; t >= 0; t--) toGo[t] += gamma * toGo[t + 1];
  return toGo;
}

/**
 * REINFORCE++ (Hu 2025, arXiv:2501.03262): the reward to go, whitened over the batch.
 * verl restarts this sum at each observation. Here a final reward reaches the earlier turns too.
 */
export function reinforcePlusPlus(rewards: Rows, gamma: number): TokenAdvantages {
  const returns = rewards.map((row) => rewardToGo(row, gamma));
  return { advantages: whiten(returns), returns };
}
