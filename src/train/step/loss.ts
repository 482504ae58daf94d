import type { TokenScores, WeightedReply } from "../../agents/contract";
import { actorLoss, valueLoss, type ActorLoss, type PolicyLoss } from "../../rl/losses";
import type { Rows } from "../../rl/stats";
import { infoFor, type StepContext } from "./context";
import type { Sample } from "./credit";

export interface MinibatchLoss {
  readonly taskTerms: ActorLoss["taskTerms"];
  readonly derivatives: ActorLoss["derivatives"] & { readonly value?: number[][] };
  readonly metrics: Record<string, number>;
}

/** The run's loss. The minibatches that are given to one of these draw on one stream. */
export function policyLossOf(context: StepContext): PolicyLoss {
  const { loss } = context.methods;
  const info = infoFor(context, "loss", loss);
  return { terms: (tokens) => loss.loss(tokens, info), aggregation: loss.aggregation };
}

/** The actor's and the critic's loss on one minibatch, given the policy's present scores of it. */
export function lossOf(
  { config, task, agent }: StepContext,
  policyLoss: PolicyLoss,
  samples: readonly Sample[],
  now: readonly TokenScores[],
): MinibatchLoss {
  const rowWidth = task.horizon.turns * agent.longestReply;
  const klCoef = config.klIn === "loss" ? config.klCoef : 0;
  const { aggregation, entropyCoef, klType } = config;
  const { loss, taskTerms, derivatives, ...actor } = actorLoss(
    {
      logProb: now.map((scores) => scores.logProbs),
      entropy: now.map((scores) => scores.entropies),
      oldLogProb: samples.map(({ old }) => old.logProbs),
      refLogProb: klCoef > 0 ? samples.map((sample) => sample.refLogProbs!) : undefined,
      advantages: samples.map((sample) => sample.advantages),
    },
    { aggregation, rowWidth, entropyCoef, klCoef, klType },
    policyLoss,
  );
  const metrics = { "actor/loss": loss, ...actor.metrics };
  if (!samples[0]?.returns) return { taskTerms, derivatives, metrics };
  const critic = valueLoss(
    {
      values: now.map((scores) => scores.values),
      oldValues: samples.map(({ old }) => old.values),
      returns: samples.map((sample) => sample.returns!),
    },
    { aggregation, rowWidth, clip: config.valueClip },
  );
  return {
    taskTerms,
    derivatives: { ...derivatives, value: critic.derivative },
    metrics: { ...metrics, ...critic.metrics },
  };
}

/** The samples' replies, carrying whichever terms of the loss are given, for an agent to back-propagate. */
export function weightedReplies(
  samples: readonly Sample[],
  { task, kl, entropy, value }: Partial<Record<keyof MinibatchLoss["derivatives"], Rows>>,
): WeightedReply[] {
  const weighted: WeightedReply[] = [];
  samples.forEach(({ episode }, i) => {
    const byLogProb = task && kl ? task[i].map((derivative, t) => derivative + kl[i][t]) : (task ?? kl)?.[i];
    let next = 0;
    for (const { reply } of episode.turns) {
      const [first, end] = [next, (next += reply.logProbs.length)];
      weighted.push({
        reply,
        byLogProb: byLogProb?.slice(first, end),
        byEntropy: entropy?.[i].slice(first, end),
        byValue: value?.[i].slice(first, end),
      });
    }
  });
  return weighted;
}
