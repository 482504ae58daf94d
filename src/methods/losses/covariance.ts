// Two losses that hold back the few tokens which drive entropy down (Cui et al. 2025, arXiv:2505.22617).
import { mean } from "simple-statistics";
import { ranked } from "../../rl/filters";
import { shuffled } from "../../rl/random";
import { tokenRatio, tokenSurrogate } from "../../rl/surrogate";
import type { Loss } from "../contract";
import type { LossToken } from "../records";

/** cov = (A − mean A)·(log π − mean log π), with the means over the minibatch. */
function covariances(tokens: readonly LossToken[]): number[] {
  const meanAdvantage = mean(tokens.map(({ advantage }) => advantage));
  const meanLogProb = mean(tokens.map(({ logProb }) => logProb));
  return tokens.map(({ advantage, logProb }) => (advantage - meanAdvantage) * (logProb - meanLogProb));
}

const share = {
  type: "number",
  default: 0.0002,
  min: 0,
  max: 1,
  label: "Share of tokens held back",
  help: "At least one token of a minibatch is. The default is the paper's, whose minibatches have far more tokens than ours.",
} as const;

const countOf = (tokens: readonly LossToken[], part: number): number =>
  Math.max(1, Math.floor(part * tokens.length));

const [LOWEST_COVARIANCE, HIGHEST_COVARIANCE] = [1, 5];

/** Clip-Cov: PPO's loss without the dual clip, set to 0 on a random few unclipped tokens with 1 < cov < 5. */
export const clipCov: Loss<{ share: typeof share }> = {
  name: "clip-cov",
  title: "Clip-Cov",
  summary: "PPO's loss, with a few tokens left out whose advantage and log-probability are both unusual.",
  settings: { share },
  loss(tokens, { config: { clipLow, clipHigh }, settings, random }) {
    const terms = tokens.map((token) => tokenSurrogate(token, { clipLow, clipHigh, dualClip: Infinity }));
    const candidates = covariances(tokens).flatMap((cov, i) =>
      terms[i].branch === "unclipped" && LOWEST_COVARIANCE < cov && cov < HIGHEST_COVARIANCE ? i : [],
    );
    for (const i of shuffled(candidates, random).slice(0, countOf(tokens, settings.share)))
      terms[i] = { value: 0, derivative: 0, branch: "clipped" };
    return terms;
  },
};

const coefficient = {
  type: "number",
  default: 1,
  min: 0,
  max: 100,
  label: "Penalty on those tokens",
  help: "Multiplies |log ρ| on the tokens that are held back.",
} as const;

/** KL-Cov: the unclipped −A·ρ, plus β·|log ρ| on the tokens of highest cov. */
export const klCov: Loss<{ share: typeof share; coefficient: typeof coefficient }> = {
  name: "kl-cov",
  title: "KL-Cov",
  summary:
    "No clip, but a KL penalty on the few tokens whose advantage and log-probability vary most together.",
  settings: { share, coefficient },
  loss(tokens, { settings }) {
    const held = new Set(ranked(covariances(tokens), "largest").slice(0, countOf(tokens, settings.share)));
    return tokens.map(({ advantage, oldLogProb }, i) => {
      const beta = held.has(i) ? settings.coefficient : 0;
      return (logProb) =>
        -advantage * tokenRatio(logProb, oldLogProb) + beta * Math.abs(logProb - oldLogProb);
    });
  },
};
