import type { Metrics } from "../../schema/messages/report";
import { isDue, type StepContext } from "../step/context";
import type { ScoredGroup } from "../step/scoring";
import { batchMetrics, varianceCorrelations } from "./batch";
import { customMetrics } from "./custom";
import { bucketMetrics, gradientBuckets } from "./gradients";
import { informationFamily } from "./information";
import { probe } from "./probe";
import { validate } from "./validation";

/** Measures the rollout, with the policy that made it. */
export async function measureBatch(context: StepContext, groups: readonly ScoredGroup[]): Promise<Metrics> {
  return {
    ...batchMetrics(groups),
    ...customMetrics(context, groups),
    ...(isDue(context, "metrics.informationEvery") && {
      ...(await informationFamily(context, groups)),
      ...varianceCorrelations(groups),
    }),
    ...(isDue(context, "metrics.gradientsEvery") && bucketMetrics(await gradientBuckets(context, groups))),
  };
}

/** Measures the policy on held-out problems. */
export async function measurePolicy(context: StepContext): Promise<Metrics> {
  // Calls that are pending together share one read-back from a GPU.
  const [validated, probed] = await Promise.all([
    isDue(context, "metrics.validateEvery") ? validate(context) : undefined,
    isDue(context, "metrics.probeEvery") ? probe(context) : undefined,
  ]);
  return { ...validated, ...probed?.metrics };
}
