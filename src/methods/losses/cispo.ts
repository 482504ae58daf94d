import { clamp } from "../../rl/stats";
import type { Loss } from "../contract";

/**
 * CISPO (MiniMax 2025, arXiv:2506.13585) clips a token's weight and not its update, so every token has a gradient.
 *   ℓ = −c·A·log π,   c = clamp(ρ, 1 − ε_low, 1 + ε_high) held constant
 */
export const cispo: Loss = {
  name: "cispo",
  title: "CISPO",
  summary: "Clips each token's importance weight, so that a clipped token still has a gradient.",
  loss: (tokens, { config }) =>
    tokens.map(({ ratio, advantage }) => {
      const weight = clamp(ratio, 1 - config.clipLow, 1 + config.clipHigh);
      return (logProb) => -weight * advantage * logProb;
    }),
};
