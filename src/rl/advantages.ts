import { centered, groupStd, mapGroups, requireFinite, whiten, type Rows } from "./stats";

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
function episodeGae(rewards: readonly number[], values: readonly number[], discounts: Discounts): number[] {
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
export function bilevelGae(
  rewards: Rows,
  values: Rows,
  discounts: Discounts & { readonly turnGamma: number },
): TokenAdvantages {
  const { gamma, lambda, turnGamma } = discounts;
  const advantages = rewards.map((row, i) => {
    const value = values[i];
    const result = [...row];
    let nextEndValue = 0;
    let nextEndAdvantage = 0;
    for (let t = row.length - 1; t >= 0; t--) {
      if (row[t] !== 0 || t === row.length - 1) {
        // Inside its turn this token is terminal, so its advantage is T − V: the turn-level advantage itself.
        const delta = row[t] + turnGamma * nextEndValue - value[t];
        nextEndAdvantage = result[t] = delta + turnGamma * lambda * nextEndAdvantage;
        nextEndValue = value[t];
      } else {
        result[t] = gamma * value[t + 1] - value[t] + gamma * lambda * result[t + 1];
      }
    }
    return result;
  });
  return withReturns(advantages, values);
}

/**
 * REINFORCE++ (Hu 2025, arXiv:2501.03262): the reward to go, whitened over the batch.
 *   G_t = r_t + γ·G_{t+1}
 * verl restarts this sum at each observation. Here a final reward reaches the earlier turns too.
 */
export function reinforcePlusPlus(rewards: Rows, gamma: number): TokenAdvantages {
  const returns = rewards.map((row) => {
    const toGo = [...row];
    for (let t = row.length - 2; t >= 0; t--) toGo[t] += gamma * toGo[t + 1];
    return toGo;
  });
  return { advantages: whiten(returns), returns };
}

/**
 * REINFORCE++ with a baseline (the same paper): R_i − μ of its group on each of the episode's tokens,
 * whitened over the batch. `lengths` counts each episode's tokens.
 */
export function reinforcePlusPlusBaseline(
  returns: readonly number[],
  groupIds: readonly number[],
  lengths: readonly number[],
): number[][] {
  const advantages = mapGroups(returns, groupIds, (group) => groupAdvantages(group, "dr-grpo"));
  return whiten(onEveryToken(advantages, lengths));
}

/** Copies each episode's number to all of its tokens. */
export function onEveryToken(perEpisode: readonly number[], lengths: readonly number[]): number[][] {
  return perEpisode.map((value, i) => new Array<number>(lengths[i]).fill(value));
}
