import { differentiate, lossTokens, type LossToken } from "../rl/losses";
import { gaussian, stream } from "../rl/random";
import type { Loss, StepInfo } from "./contract";

const LENGTHS = [5, 3, 6, 4];
const NUDGE = 1e-6;
const TOLERANCE = 1e-4;

/** Ratios on both sides of the usual clips, and one advantage for all tokens of an episode. */
function sampleTokens(): LossToken[] {
  const random = stream(0, "check-loss");
  const draw = (centre: number): number[][] =>
    LENGTHS.map((length) => Array.from({ length }, () => centre + 0.2 * gaussian(random)));
  const advantages = LENGTHS.map((length, i) => new Array<number>(length).fill((-1) ** i * (0.5 + random())));
  return lossTokens({ logProb: draw(-2), oldLogProb: draw(-2), entropy: draw(1), advantages });
}

/**
 * Compares each derivative that a loss states itself with the slope of the sum of its values, on a made-up
 * minibatch. Gives the first that differs, in words that follow the loss's name.
 */
export function derivativeFault(loss: Loss, info: () => StepInfo): string | undefined {
  const tokens = sampleTokens();
  const total = (n: number, by: number): number => {
    const { logProb, ratio } = tokens[n];
    const nudged = tokens.with(n, { ...tokens[n], logProb: logProb + by, ratio: ratio * Math.exp(by) });
    const terms = loss.loss(structuredClone(nudged), info());
    return terms.reduce((sum, term, m) => sum + differentiate(term, nudged[m].logProb).value, 0);
  };
  for (const [n, term] of loss.loss(structuredClone(tokens), info()).entries()) {
    if (typeof term === "function") continue;
    const slope = (total(n, NUDGE) - total(n, -NUDGE)) / (2 * NUDGE);
    if (!(Math.abs(slope - term.derivative) > TOLERANCE * (1 + Math.abs(slope)))) continue;
    const [ratio, advantage, stated, found] = [
      tokens[n].ratio,
      tokens[n].advantage,
      term.derivative,
      slope,
    ].map((value) => Number(value.toPrecision(3)));
    return `states the derivative ${stated} for a token with ratio ${ratio} and advantage ${advantage}, but its values change at the rate ${found}. Return a function of the log-probability instead, and it is differentiated for you`;
  }
  return undefined;
}
