import type { WeightedTurn } from "../model/policy";
import { actorLoss, valueLoss, type ActorLoss } from "../rl/losses";
import type { Rows } from "../rl/stats";
import type { Sample, TokenScores } from "./credit";
import { spreadRow } from "./episode";
import type { Stage } from "./stage";

export interface Loss {
  readonly derivatives: ActorLoss["derivatives"] & { readonly value?: number[][] };
  readonly metrics: Record<string, number>;
}

/** The actor's and the critic's loss on one minibatch, given the policy's present scores of it. */
export function lossOf(
  { config, env }: Stage,
  samples: readonly Sample[],
  now: readonly TokenScores[],
): Loss {
  const rowWidth = env.horizon.turns * env.grammar.length;
  const klCoef = config.klIn === "loss" ? config.klCoef : 0;
  const { loss, aggregation, clipLow, clipHigh, dualClip, entropyCoef, klType } = config;
  const actor = actorLoss(
    {
      logProb: now.map((scores) => scores.logProbs),
      entropy: now.map((scores) => scores.entropies),
      oldLogProb: samples.map(({ old }) => old.logProbs),
      refLogProb: klCoef > 0 ? samples.map((sample) => sample.refLogProbs!) : undefined,
      advantages: samples.map((sample) => sample.advantages),
    },
    { loss, aggregation, rowWidth, clipLow, clipHigh, dualClip, entropyCoef, klCoef, klType },
  );
  const metrics = { "actor/loss": actor.loss, ...actor.metrics };
  if (!samples[0]?.returns) return { derivatives: actor.derivatives, metrics };
  const critic = valueLoss(
    {
      values: now.map((scores) => scores.values),
      oldValues: samples.map(({ old }) => old.values),
      returns: samples.map((sample) => sample.returns!),
    },
    { aggregation, rowWidth, clip: config.valueClip },
  );
  return {
    derivatives: { ...actor.derivatives, value: critic.derivative },
    metrics: { ...metrics, ...critic.metrics },
  };
}

/** The samples' turns, carrying whichever terms of the loss are given, for a policy to back-propagate. */
export function weightedTurns(
  samples: readonly Sample[],
  { task, kl, entropy, value }: Partial<Record<keyof Loss["derivatives"], Rows>>,
): WeightedTurn[] {
  const weighted: WeightedTurn[] = [];
  samples.forEach(({ episode: { turns } }, i) => {
    const logProbRow = task && kl ? task[i].map((derivative, t) => derivative + kl[i][t]) : (task ?? kl)?.[i];
    const byLogProb = logProbRow && spreadRow(turns, logProbRow);
    const byEntropy = entropy && spreadRow(turns, entropy[i]);
    const byValue = value && spreadRow(turns, value[i]);
    turns.forEach(({ observation, earlier, reply }, n) => {
      weighted.push({
        observation,
        earlier,
        reply,
        byLogProb: byLogProb?.[n],
        byEntropy: byEntropy?.[n],
        byValue: byValue?.[n],
      });
    });
  });
  return weighted;
}
