import type { Metrics, StepReport } from "../../messages/report";
import { measureBatch, measurePolicy } from "../measure";
import { zeroGradientRatio } from "../measure/batch";
import { gradientNorm } from "../measure/gradients";
import type { Probed } from "../measure/probe";
import type { StepContext } from "./context";
import { credit } from "./credit";
import { takeNotice } from "./notices";
import { rollOut } from "./rollout";
import { atGrpoScale } from "./scale";
import { scoreGroups, type ScoredGroup } from "./scoring";
import { select, type Selected } from "./selection";
import { descend, updateMetrics, type Update } from "./update";

/** What a step played, and the part of it that it learns from. */
export interface Batch {
  readonly groups: readonly ScoredGroup[];
  readonly selected: Selected;
  readonly metrics: Metrics;
}

/** The report, and the numbers behind it for whoever wants to look inside. */
export interface StepResult {
  readonly report: StepReport;
  readonly batch: Batch;
  readonly updates: readonly Update[];
  readonly probed?: Probed;
}

/** The first half of a step, which moves no weight. */
export async function gather(context: StepContext): Promise<Batch> {
  // 1. Draw P problems and play G episodes of each.
  const played = await rollOut(context);

  // 2. Score them: task reward, format penalty, reward terms, normalisation.
  const { groups, metrics } = await scoreGroups(context, played);

  // 3. Keep the groups whose scores vary most: they carry the task's signal.
  context.onPhase?.("credit");
  return { groups, selected: select(context, groups), metrics };
}

/** One step of training. Every algorithm, on every backend, in the page and on the command line, is this. */
export async function trainStep(context: StepContext): Promise<StepResult> {
  const { step, config, random, onPhase } = context;
  onPhase?.("rollout");
  const batch = await gather(context);

  // 4. Measure all the groups, since among the kept ones each keep rate would see different prompts.
  onPhase?.("metrics");
  const metrics = { ...batch.metrics, ...(await measureBatch(context, batch.groups)) };

  const updates: Update[] = [];
  const shuffle = random("minibatches");
  for (let use = 0; use < config.rolloutReuse; use++) {
    // 5. Credit each token with an advantage.
    onPhase?.("credit");
    const credited = await credit(context, batch.selected.kept, use > 0);
    Object.assign(metrics, credited.metrics);
    const samples = atGrpoScale(context, batch.groups, credited.samples);

    // 6. Descend the loss. Step 0 is the base policy, so it only looks at the gradient.
    onPhase?.("update");
    if (step > 0) updates.push(...(await descend(context, samples, shuffle)));
    else metrics["actor/grad_norm"] = await gradientNorm(context, samples);
  }

  // 7. Try the result on problems that it has never trained on.
  onPhase?.("metrics");
  const { metrics: heldOut, probed } = await measurePolicy(context);
  const all = {
    ...updateMetrics(updates),
    ...batch.selected.metrics,
    ...metrics,
    ...zeroGradientRatio(context, metrics),
    ...heldOut,
  };
  return { report: { step, metrics: all, ...takeNotice(context, all) }, batch, updates, probed };
}
