import { clamp } from "../../rl/stats";
import type { Loss } from "../contract";

/**
 * CISPO (MiniMax 2025, arXiv:2506.13585) clips a token's weight and not its update, so every token has a gradient.
 *   ℓ = −c·A·log π,   c = clamp(ρ, 1 − ε_low, 1 + ε_high) held constant
 * A floor goes on pushing down tokens that have already fallen, so the algorithm `cispo-trl` has none.
 */
export const cispo: Loss = {
  name: "cispo",
  title: "CISPO (verl)",
  summary:
    "Clips each token's importance weight to PPO's band, so that a clipped token still has a gradient.",
  loss: (tokens, { config }) =>
    tokens.map(({ ratio, advantage }) => {
      const weight = clamp(ratio, 1 - config.clipLow, 1 + config.clipHigh);
      return (logProb) => -weight * advantage * logProb;
    }),
};
