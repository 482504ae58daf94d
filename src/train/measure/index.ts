import type { Metrics } from "../../schema/report";
import { isDue, type StepContext } from "../context";
import type { ScoredGroup } from "../scoring";
import { batchMetrics, varianceCorrelations } from "./batch";
import { bucketMetrics, gradientBuckets } from "./gradients";
import { informationFamily } from "./information";
import { probe } from "./probe";
import { validate } from "./validation";

/** Measures the rollout, with the policy that made it. */
export async function measureBatch(context: StepContext, groups: readonly ScoredGroup[]): Promise<Metrics> {
  return {
    ...batchMetrics(context.stage, groups),
    ...(isDue(context, "metrics.informationEvery") && {
      ...(await informationFamily(context, groups)),
      ...varianceCorrelations(groups),
    }),
    ...(isDue(context, "metrics.gradientsEvery") && bucketMetrics(await gradientBuckets(context, groups))),
  };
}

/** Measures the policy on held-out problems. */
export async function measurePolicy(context: StepContext): Promise<Metrics> {
  return {
    ...(isDue(context, "metrics.validateEvery") && (await validate(context))),
    ...(isDue(context, "metrics.probeEvery") && (await probe(context)).metrics),
  };
}
