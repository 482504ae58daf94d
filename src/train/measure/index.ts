import type { Metrics } from "../../messages/report";
import { isDue, type StepContext } from "../step/context";
import type { ScoredGroup } from "../step/scoring";
import { batchMetrics, successInReach, varianceCorrelations } from "./batch";
import { customMetrics } from "./custom";
import { bucketMetrics, gradientBuckets } from "./gradients";
import { informationFamily } from "./information";
import { probe, type Probed } from "./probe";
import { validate } from "./validation";

/** Measures the rollout, with the policy that made it. */
export async function measureBatch(context: StepContext, groups: readonly ScoredGroup[]): Promise<Metrics> {
  return {
    ...batchMetrics(groups),
    ...(context.config.outOfReach > 0 && successInReach(groups)),
    ...customMetrics(context, groups),
    ...(isDue(context, "metrics.informationEvery") && {
      ...(await informationFamily(context, groups)),
      ...varianceCorrelations(groups),
    }),
    ...(isDue(context, "metrics.gradientsEvery") && bucketMetrics(await gradientBuckets(context, groups))),
  };
}

/** Measures the policy on held-out problems. */
export async function measurePolicy(context: StepContext): Promise<{ metrics: Metrics; probed?: Probed }> {
  // Calls that are pending together share one read-back from a GPU.
  const [validated, probed] = await Promise.all([
    isDue(context, "metrics.validateEvery") ? validate(context) : undefined,
    isDue(context, "metrics.probeEvery") ? probe(context) : undefined,
  ]);
  return { metrics: { ...validated, ...probed?.metrics }, probed };
}
