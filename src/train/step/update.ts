import { chunk } from "simple-statistics";
import type { TokenScores } from "../../agents/contract";
import type { OptimiserSettings } from "../../model/optimiser";
import { shuffled, type Random } from "../../rl/random";
import { meanOf } from "../../rl/stats";
import type { Config } from "../../config";
import type { Metrics } from "../../messages/report";
import type { StepContext } from "./context";
import { rescore, type Sample } from "./credit";
import { lossOf, policyLossOf, weightedReplies, type MinibatchLoss } from "./loss";

/** One move of the weights, with the numbers that it came from. */
export interface Update extends MinibatchLoss {
  readonly samples: readonly Sample[];
  readonly now: readonly TokenScores[];
  readonly diverged?: string;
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

/** Descends the loss, minibatch by minibatch. */
export async function descend(
  context: StepContext,
  batch: readonly Sample[],
  random: Random,
): Promise<Update[]> {
  const { agent, config } = context;
  const policyLoss = policyLossOf(context);
  const updates: Update[] = [];
  for (const samples of minibatches(batch, config, random)) {
    // Until the first update the policy is the old policy, whose scores are already known.
    const episodes = samples.map(({ episode }) => episode);
    const now = updates.length === 0 ? samples.map(({ old }) => old) : await rescore(agent, episodes);
    const loss = lossOf(context, policyLoss, samples, now);
    const moved = await agent.update(weightedReplies(samples, loss.derivatives), optimiserOf(config));
    loss.metrics["actor/grad_norm"] = moved.gradientNorm;
    if (loss.derivatives.value) loss.metrics["critic/grad_norm"] = moved.criticGradientNorm;
    updates.push({ ...loss, samples, now, diverged: moved.diverged });
  }
  return updates;
}

/** The means over a step's updates. */
export function updateMetrics(updates: readonly Update[]): Metrics {
  const keys = Object.keys(updates[0]?.metrics ?? {});
  const means = Object.fromEntries(keys.map((key) => [key, meanOf(updates, ({ metrics }) => metrics[key])]));
  return { "actor/grad_norm": 0, ...means, "actor/updates": updates.length };
}
