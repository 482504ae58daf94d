import { curvesOf, type Statistic } from "./statistics";

interface Margin {
  readonly what: string;
  /** The smallest difference that counts. */
  readonly margin: number;
}

/** One margin for each metric, whichever claim reads it. */
export const MARGINS: Readonly<Record<string, Margin>> = {
  "val/success": { what: "Success", margin: 0.02 },
  "train/success_in_reach": { what: "Success in training, on problems within reach", margin: 0.02 },
  "probe/retrieval": { what: "Retrieval accuracy", margin: 0.1 },
  "probe/mi": { what: "MI, in nats", margin: 0.1 },
  "probe/entropy": { what: "Entropy, in nats a token", margin: 0.1 },
  "train/reasoning_length": { what: "Length of the reasoning, in phrases", margin: 0.1 },
  "rollout/filter_kept_ratio": { what: "Share of groups kept", margin: 0.02 },
  "rollout/filter_zero_count": { what: "Number of groups without variance", margin: 1 },
  "rollout/identical_group_ratio": { what: "Share of identical groups", margin: 0.05 },
  "probe/as": { what: "Share of informative queries", margin: 0.05 },
  "probe/bt": { what: "The belief's gain from a reply", margin: 0.01 },
  "probe/belief_consistency": { what: "Likeness of beliefs with and without replies", margin: 0.02 },
  "carl/phi": { what: "Φ, CARL's confidence", margin: 0.02 },
  "carl/composite": { what: "CARL's composite", margin: 0.05 },
  share: { what: "A value as a share of its start or its peak", margin: 0.1 },
  gradient: { what: "A gradient norm's rise, as a share of its mean", margin: 0.5 },
  correlation: { what: "A correlation", margin: 0.05 },
  steps: { what: "The step at which a curve falls", margin: 2 },
};

function unitOf(statistic: Statistic): string {
  if (statistic.take === "fall" || statistic.take === "lasts") return "steps";
  if (statistic.take === "spearman") return "correlation";
  if ("arm" in statistic) return statistic.metric;
  if (statistic.take !== "ratio") return unitOf(statistic.of[0]);
  return curvesOf(statistic)[0].metric.startsWith("grad_norm/") ? "gradient" : "share";
}

export function marginOf(statistic: Statistic): number {
  const unit = unitOf(statistic);
  if (!MARGINS[unit]) throw new Error(`The table of margins has no row for ${unit}.`);
  return MARGINS[unit].margin;
}
