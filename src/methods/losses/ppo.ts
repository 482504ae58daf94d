import { meanLogRatio, SEQUENCE_LOG_RATIO_LIMIT, surrogate, tokenSurrogate } from "../../rl/surrogate";
import type { Loss } from "../contract";
import type { LossToken } from "../records";

export const ppo: Loss = {
  name: "ppo",
  summary: "Clips each token's probability ratio.",
  loss: (tokens, { config }) => tokens.map((token) => tokenSurrogate(token, config)),
};

function byEpisode(tokens: readonly LossToken[]): LossToken[][] {
  const episodes: LossToken[][] = [];
  for (const token of tokens) (episodes[token.episode] ??= []).push(token);
  return episodes;
}

/**
 * GSPO (Zheng et al. 2025, arXiv:2507.18071): PPO's loss with one ratio for all tokens of an episode.
 *   s = (π(y) / π_old(y))^(1 / |y|)
 * As in verl, each token's term moves with that token's log π alone, and there is no dual clip.
 */
export const gspo: Loss = {
  name: "gspo",
  title: "GSPO",
  summary: "GRPO's advantages, with one clipped ratio for a whole episode.",
  aggregation: "seq-mean-token-mean",
  loss(tokens, { config: { clipLow, clipHigh } }) {
    const clip = { clipLow, clipHigh, dualClip: Infinity };
    return byEpisode(tokens).flatMap((row) => {
      const logRatio = meanLogRatio(
        row.map(({ logProb }) => logProb),
        row.map(({ oldLogProb }) => oldLogProb),
      );
      const ratio = Math.exp(Math.min(logRatio, SEQUENCE_LOG_RATIO_LIMIT));
      return row.map(({ advantage }) =>
        surrogate(ratio, advantage, clip, logRatio > SEQUENCE_LOG_RATIO_LIMIT),
      );
    });
  },
};
