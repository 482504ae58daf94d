import type { Claim, Panel } from "../../sweeps/claims/claim";
import { claimArm, linesOf, pointsOf, reuseOf, type ClaimResults } from "../../sweeps/claims/runs";
import { scale } from "../../analysis/figure/axes";
import { ticksOver } from "../../analysis/figure/ticks";
import { usesCritic } from "../../config/algorithms";
import { openInLab } from "../experiments/actions";
import { intervalOf } from "../../messages/metrics/schedules";

/** A place in one run. `step` is as the figure counts it. */
export interface Point {
  readonly arm: string;
  readonly seed: number;
  readonly step: number;
}

/** A measured point. `x` and `y` run from 0 to 1 across the plot, from its bottom left. */
export interface PlottedPoint extends Point {
  readonly metric: string;
  readonly value: number;
  readonly x: number;
  readonly y: number;
}

/** Every seed's points in a panel of curves. */
export function plottedPoints(claim: Claim, { seeds, curves }: ClaimResults, panel: Panel): PlottedPoint[] {
  if ("rows" in panel) return [];
  const steps = pointsOf(claim);
  const points = Object.values(linesOf(claim, panel)).flatMap((arm) =>
    curves[arm][panel.metric].flatMap((curve, place) =>
      curve.flatMap((value, i) => (value === null ? [] : { arm, seed: seeds[place], step: steps[i], value })),
    ),
  );
  const y = scale(ticksOver([...(panel.cover ?? []), ...points.map(({ value }) => value)]), 0, 1);
  return points.map((point) => ({
    ...point,
    metric: panel.metric,
    x: point.step / claim.setup.steps,
    y: y(point.value),
  }));
}

/** The steps of its run that a point's value is of: "Step 30", or "Mean of steps 191–200". */
export function spanOf(claim: Claim, { arm, step, metric }: PlottedPoint): string {
  const reuse = reuseOf(claim, arm);
  const [last, length] = [step / reuse, claim.setup.every / reuse];
  const isMean = last > 0 && intervalOf(metric, claimArm(claim, arm).config) < length;
  return isMean ? `Mean of steps ${last - length + 1}–${last}` : `Step ${last}`;
}

/** Trains that run again in the lab, and pauses at the point, or where its arm ends sooner. Gives whether the lab took it. */
export function openPoint(claim: Claim, { arm, seed, step }: Point): boolean {
  const { config, ...rest } = claimArm(claim, arm);
  // The lab's panels need probes and validation, which do not change training.
  const { every } = claim.setup;
  const watched = {
    "metrics.probeEvery": config["metrics.probeEvery"] || every,
    "metrics.validateEvery": config["metrics.validateEvery"] || every,
  };
  // An arm that swaps in the critic is PPO, and the lab's picker should say so. Training never reads the name.
  const algorithm = usesCritic(config) && config.algorithm === "grpo" ? "ppo" : config.algorithm;
  const title = `${claim.paper}, ${claim.source}: ${arm}, seed ${seed}`;
  return openInLab(
    { ...rest, config: { ...config, ...watched, algorithm } },
    seed,
    title,
    Math.min(step / reuseOf(claim, arm), rest.steps),
  );
}
