import { signalAndNoise, signalToNoise, varianceBuckets } from "../../rl/snr";
import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { BucketView, GradientSizes } from "../../messages/views";
import { aside, type StepContext } from "../step/context";
import { credit, type Sample } from "../step/credit";
import { lossOf, policyLossOf, weightedReplies, type MinibatchLoss } from "../step/loss";
import type { ScoredGroup } from "../step/scoring";
import { rewardStd } from "./batch";

/** The length of the sum of the vectors. */
function length(a?: Float32Array, b?: Float32Array): number {
  const size = (a ?? b)?.length ?? 0;
  let squares = 0;
  for (let i = 0; i < size; i++) squares += ((a?.[i] ?? 0) + (b?.[i] ?? 0)) ** 2;
  return Math.sqrt(squares);
}

function onPolicy(context: StepContext, samples: readonly Sample[]): MinibatchLoss["derivatives"] {
  const now = samples.map(({ old }) => old);
  return lossOf(context, policyLossOf(aside(context)), samples, now).derivatives;
}

/** The gradient that an update on these samples would have, without taking it. */
export async function gradientNorm(context: StepContext, samples: readonly Sample[]): Promise<number> {
  const { task, kl, entropy } = onPolicy(context, samples);
  return length(await context.agent.gradient(weightedReplies(samples, { task, kl, entropy })));
}

/** Back-propagates the task, entropy and KL terms apart, coefficients included, without updating. */
export async function gradientSizes(
  context: StepContext,
  samples: readonly Sample[],
): Promise<GradientSizes> {
  const derivatives = onPolicy(context, samples);
  const gradientOf = async (term: "task" | "entropy" | "kl"): Promise<Float32Array | undefined> =>
    derivatives[term].some((row) => row.some((derivative) => derivative !== 0))
      ? context.agent.gradient(weightedReplies(samples, { [term]: derivatives[term] }))
      : undefined;
  const [task, entropy, kl] = await Promise.all((["task", "entropy", "kl"] as const).map(gradientOf));
  return { task: length(task), entropy: length(entropy), kl: length(kl), regulariser: length(entropy, kl) };
}

/** One prompt's signal, noise and SNR. Each episode's gradient is scaled so that their mean is the group's. */
async function groupSnr(
  context: StepContext,
  samples: readonly Sample[],
): Promise<Record<"signal" | "noise" | "snr", number> | undefined> {
  const { task, kl, entropy } = onPolicy(context, samples);
  if (samples.length < 2) return undefined;
  if (task.every((row) => row.every((derivative) => derivative === 0)))
    return { signal: 0, noise: 0, snr: 0 };
  const gradients = await Promise.all(
    samples.map((sample, i) => {
      const row = task[i].map((derivative) => derivative * samples.length);
      return context.agent.gradient(weightedReplies([sample], { task: [row] }));
    }),
  );
  const parts = signalAndNoise(gradients)!;
  const regulariser = length(await context.agent.gradient(weightedReplies(samples, { kl, entropy })));
  return { ...parts, snr: signalToNoise(parts, regulariser) };
}

/** RAGEN-2's gradient analysis, over every group: the filter is not applied, and advantages span the batch. */
export async function gradientBuckets(
  context: StepContext,
  groups: readonly ScoredGroup[],
): Promise<BucketView[]> {
  const { samples } = await credit(aside(context), groups);
  const byGroup = groups.map(({ episodes }) => samples.splice(0, episodes.length));
  const snrs: Awaited<ReturnType<typeof groupSnr>>[] = [];
  for (const members of byGroup) snrs.push(await groupSnr(context, members));

  const stds = groups.map(rewardStd);
  const views: BucketView[] = [];
  for (const [name, members] of Object.entries({
    ...varianceBuckets(stds, "quantile"),
    all: [...groups.keys()],
  })) {
    const known = members.flatMap((p) => snrs[p] ?? []);
    const inBucket = members.flatMap((p) => byGroup[p]);
    views.push({
      name,
      groups: members.length,
      meanRewardStd: meanOf(members, (p) => stds[p]) ?? 0,
      ...(await gradientSizes(context, inBucket)),
      signal: meanOf(known, ({ signal }) => signal),
      noise: meanOf(known, ({ noise }) => noise),
      snr: meanOf(known, ({ snr }) => snr),
    });
  }
  return views;
}

export function bucketMetrics(buckets: readonly BucketView[]): Metrics {
  const keys = ["task", "entropy", "kl", "regulariser", "signal", "noise", "snr"] as const;
  return Object.fromEntries(
    buckets.flatMap((bucket) => keys.map((key) => [`grad_norm/${bucket.name}/${key}`, bucket[key]])),
  );
}
