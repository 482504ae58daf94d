import { sum } from "simple-statistics";
import { groupAdvantages } from "../../rl/advantages";
import { aggregate, rowWeights } from "../../rl/aggregation";
import { aside, type StepContext } from "./context";
import type { Sample } from "./credit";
import { tokenCount } from "./episode";
import { lossOf, policyLossOf } from "./loss";
import type { ScoredGroup } from "./scoring";

/** Σ |∂ policy loss / ∂ log π| over the tokens, before any update. It takes in a factor within the loss as well. */
function ownPush(context: StepContext, samples: readonly Sample[]): number {
  const unmoved = samples.map(({ old }) => old);
  const { task } = lossOf(context, policyLossOf(aside(context)), samples, unmoved).derivatives;
  return sum(task.map((row) => sum(row.map(Math.abs))));
}

/** The same for plain GRPO on every group that was played, where it comes to agg(|A|). */
function grpoPush({ config, task, agent }: StepContext, played: readonly ScoredGroup[]): number {
  const sizes = played.flatMap(({ episodes, scores }) =>
    groupAdvantages(scores, "grpo").map((advantage, g) =>
      new Array<number>(tokenCount(episodes[g])).fill(Math.abs(advantage)),
    ),
  );
  return aggregate(sizes, rowWeights(sizes, config.aggregation, task.horizon.turns * agent.longestReply));
}

/**
 * With `matchScale`, makes a method push as hard as GRPO would have on the same rollouts.
 *   A ← A · Σ GRPO's push / Σ its own push,   summed over the steps so far
 * Adam cancels a factor on the whole loss, so a larger advantage mostly weakens the entropy bonus and the KL term,
 * which no learning rate undoes. Summing over steps lets a critic learn from a batch in which every group ties.
 */
export function atGrpoScale(
  context: StepContext,
  played: readonly ScoredGroup[],
  samples: readonly Sample[],
): readonly Sample[] {
  if (!context.config.matchScale) return samples;
  const { grpo = 0, own = 0 } = context.memory.pushes ?? {};
  const pushes = { grpo: grpo + grpoPush(context, played), own: own + ownPush(context, samples) };
  context.memory.pushes = pushes;
  const factor = pushes.grpo > 0 && pushes.own > 0 ? pushes.grpo / pushes.own : 1;
  return samples.map((sample) => ({ ...sample, advantages: sample.advantages.map((each) => factor * each) }));
}
