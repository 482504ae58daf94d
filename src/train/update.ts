import { chunk } from "simple-statistics";
import type { OptimiserSettings } from "../model/optimiser";
import { shuffled, type Random } from "../rl/random";
import type { Config } from "../schema/config";
import type { Metrics } from "../schema/report";
import type { StepContext } from "./context";
import { rescore, type Sample, type TokenScores } from "./credit";
import { meanOf } from "./episode";
import { lossOf, weightedTurns, type Loss } from "./loss";

/** One move of the weights, with the numbers that it came from. */
export interface Update extends Loss {
  readonly samples: readonly Sample[];
  readonly now: readonly TokenScores[];
  readonly weightNorm: number;
}

function optimiserOf(config: Config): OptimiserSettings {
  return {
    learningRate: config.learningRate,
    criticLearningRate: config.criticLearningRate,
    beta1: config["adam.beta1"],
    beta2: config["adam.beta2"],
    weightDecay: config["adam.weightDecay"],
    maxGradNorm: config.maxGradNorm,
  };
}

/** An empty batch has no minibatch, so nothing moves. */
function minibatches(
  samples: readonly Sample[],
  { minibatchSize, epochs }: Config,
  random: Random,
): (readonly Sample[])[] {
  if (samples.length === 0) return [];
  const epoch = (): (readonly Sample[])[] =>
    minibatchSize > 0 ? chunk(shuffled(samples, random), minibatchSize) : [samples];
  return Array.from({ length: epochs }, epoch).flat();
}

/** Descends the clipped loss, minibatch by minibatch. */
export async function descend(
  { stage, policy }: StepContext,
  batch: readonly Sample[],
  random: Random,
): Promise<Update[]> {
  const updates: Update[] = [];
  for (const samples of minibatches(batch, stage.config, random)) {
    // Until the first update the policy is the old policy, whose scores are already known.
    const now = updates.length === 0 ? samples.map(({ old }) => old) : await rescore(policy, samples.map((s) => s.episode)); // prettier-ignore
    const { derivatives, metrics } = lossOf(stage, samples, now);
    const result = await policy.update(weightedTurns(samples, derivatives), optimiserOf(stage.config));
    metrics["actor/grad_norm"] = result.gradientNorm;
    if (derivatives.value) metrics["critic/grad_norm"] = result.criticGradientNorm;
    updates.push({ samples, now, derivatives, metrics, weightNorm: result.weightNorm });
  }
  return updates;
}

/** The means over a step's updates. */
export function updateMetrics(updates: readonly Update[]): Metrics {
  const keys = Object.keys(updates[0]?.metrics ?? {});
  const means = Object.fromEntries(keys.map((key) => [key, meanOf(updates, ({ metrics }) => metrics[key])]));
  return { "actor/grad_norm": 0, ...means, "actor/updates": updates.length };
}
