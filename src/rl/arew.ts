// AReW (arXiv:2603.12109) moves credit from an episode's badly critiqued steps to its well critiqued ones:
// Â_t = A_t + u_t with Σ u_t = 0, added after whitening or group normalisation.
import type { Random } from "./random";

export type Critique = -1 | 0 | 1;
export type ArewWeighting = "minority-fixed" | "fixed-pos" | "fixed-neg" | "abs-sum" | "step-abs-sum";

/** An episode's critiques: a row for each turn, with an entry for each token of its reply. */
export type TurnCritiques = readonly (readonly Critique[])[];

/** A stretch of one turn's tokens that share a critique. */
interface Step {
  readonly critique: Critique;
  tokens: number;
}

function stepsOf(turn: readonly Critique[]): Step[] {
  const steps: Step[] = [];
  for (let t = 0; t < turn.length; t++) {
    if (t > 0 && turn[t] === turn[t - 1]) steps[steps.length - 1].tokens++;
    else steps.push({ critique: turn[t], tokens: 1 });
  }
  return steps;
}

/** The credit that changes hands, in units of the scale c, given the counts of positive and negative tokens. */
function movedCredit(weighting: ArewWeighting, positives: number, negatives: number): number {
  switch (weighting) {
    case "minority-fixed":
      return Math.min(positives, negatives);
    case "fixed-pos":
      return positives;
    case "fixed-neg":
      return negatives;
    case "abs-sum":
    case "step-abs-sum":
      return 1 / 2;
  }
}

/** If only one sign occurs, the neutral steps take the other. The last step is the answer, and stays neutral. */
function withStandIns(steps: Step[]): Step[] {
  const praised = steps.some((step) => step.critique === 1);
  const blamed = steps.some((step) => step.critique === -1);
  if (praised === blamed) return steps;
  const critique = praised ? -1 : 1;
  return steps.map((step, i) => (step.critique === 0 && i < steps.length - 1 ? { ...step, critique } : step));
}

/**
 * The bonus u of each token of one episode, with n₊ positive and n₋ negative tokens and a scale c.
 *                    positive            negative
 *   minority-fixed   c·min(1, n₋/n₊)     −c·min(1, n₊/n₋)
 *   fixed-pos        c                   −c·n₊/n₋
 *   fixed-neg        c·n₋/n₊             −c
 *   abs-sum          c / 2n₊             −c / 2n₋           (the paper's formula, with λ = c/2)
 *   step-abs-sum     ±c/2 shared equally among steps, then among each step's tokens
 * An episode that lacks either sign gets no bonus, unless step-abs-sum finds neutral steps to stand in.
 */
export function arewBonus(turns: TurnCritiques, weighting: ArewWeighting, scale: number): number[] {
  const byStep = weighting === "step-abs-sum";
  const labelled = turns.flatMap(stepsOf);
  const steps = byStep ? withStandIns(labelled) : labelled;
  const count = (sign: Critique): number =>
    steps.reduce((total, step) => total + (step.critique !== sign ? 0 : byStep ? 1 : step.tokens), 0);
  const positives = count(1);
  const negatives = count(-1);
  const moved = scale * movedCredit(weighting, positives, negatives);
  return steps.flatMap(({ critique, tokens }) => {
    const bonus = new Array<number>(tokens).fill(0);
    if (critique === 0 || positives === 0 || negatives === 0) return bonus;
    const share = critique === 1 ? moved / positives : -moved / negatives;
    return bonus.fill(byStep ? share / tokens : share);
  });
}

/** The paper's test of robustness: each step's critique changes sign with the given probability. */
export function flipCritiques(turns: TurnCritiques, probability: number, random: Random): Critique[][] {
  return turns.map((turn) =>
    stepsOf(turn).flatMap(({ critique, tokens }) => {
      const flipped = critique !== 0 && random() < probability;
      return new Array<Critique>(tokens).fill(flipped ? (-critique as Critique) : critique);
    }),
  );
}
