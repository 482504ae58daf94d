import type { Metrics } from "../../messages/report";
import { infoFor, type StepContext } from "../step/context";
import type { ScoredGroup } from "../step/scoring";

/** The metrics that plugins add. */
export function customMetrics(context: StepContext, groups: readonly ScoredGroup[]): Metrics {
  const metrics: Metrics = {};
  for (const metric of context.methods.metrics) {
    const measured = metric.measure(groups, infoFor(context, "metric", metric));
    if (typeof measured === "number" || measured === null) metrics[`custom/${metric.name}`] = measured;
    else
      for (const [key, value] of Object.entries(measured ?? {}))
        metrics[`custom/${metric.name}/${key.replace(/\p{Cc}/gu, " ")}`] = value;
  }
  return metrics;
}
