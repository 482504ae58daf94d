// The papers' figures as numbers. They were read from the published pictures, and are not the authors' logs.
import type { Claim } from "../src/sweeps/claims/claim";
import type { PublishedFigure } from "../src/sweeps/papers/published";
import ragenBaselines from "./readings/ragen-baselines.json";
import ragenCollapseIndicators from "./readings/ragen-collapse-indicators.json";
import ragenFiltering from "./readings/ragen-filtering.json";
import ragenRolloutReuse from "./readings/ragen-rollout-reuse.json";
import ragenStarpoS from "./readings/ragen-starpo-s.json";
import ragen2AdaptiveFiltering from "./readings/ragen2-adaptive-filtering.json";
import ragen2FormatValidity from "./readings/ragen2-format-validity.json";
import ragen2FourTasks from "./readings/ragen2-four-tasks.json";
import ragen2GradientBuckets from "./readings/ragen2-gradient-buckets.json";
import ragen2ReasoningLength from "./readings/ragen2-reasoning-length.json";
import ragen2Slip from "./readings/ragen2-slip.json";
import ragen2Spearman from "./readings/ragen2-spearman.json";
import ragen2Sweeps from "./readings/ragen2-sweeps.json";
import ragen2TopPSweep from "./readings/ragen2-top-p-sweep.json";
import ragen2TrainingDynamics from "./readings/ragen2-training-dynamics.json";

/** By the `id` of a claim's `paperFigure`. */
export const READINGS: Readonly<Record<string, PublishedFigure>> = {
  "ragen-baselines": ragenBaselines,
  "ragen-collapse-indicators": ragenCollapseIndicators,
  "ragen-filtering": ragenFiltering,
  "ragen-rollout-reuse": ragenRolloutReuse,
  "ragen-starpo-s": ragenStarpoS,
  "ragen2-adaptive-filtering": ragen2AdaptiveFiltering,
  "ragen2-format-validity": ragen2FormatValidity,
  "ragen2-four-tasks": ragen2FourTasks,
  "ragen2-gradient-buckets": ragen2GradientBuckets,
  "ragen2-reasoning-length": ragen2ReasoningLength,
  "ragen2-slip": ragen2Slip,
  "ragen2-spearman": ragen2Spearman,
  "ragen2-sweeps": ragen2Sweeps,
  "ragen2-top-p-sweep": ragen2TopPSweep,
  "ragen2-training-dynamics": ragen2TrainingDynamics,
};

export function readingOf({ paperFigure }: Claim): PublishedFigure | undefined {
  return paperFigure && READINGS[paperFigure.id];
}
