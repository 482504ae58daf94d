import type { StepReport } from "../schema/report";
import { countZeroGradient } from "./coherence";
import type { StepContext } from "./context";
import { credit } from "./credit";
import { ownSelection } from "./hooks";
import { measureBatch, measurePolicy } from "./measure";
import { gradientNorm } from "./measure/gradients";
import { takeNotice } from "./notices";
import { rollOut } from "./rollout";
import { scoreGroups, type ScoredGroup } from "./scoring";
import { select, type Selected } from "./selection";
import { descend, updateMetrics, type Update } from "./update";

/** The report, and the numbers behind it for whoever wants to look inside. */
export interface StepResult {
  readonly report: StepReport;
  readonly groups: readonly ScoredGroup[];
  readonly selected: Selected;
  readonly updates: readonly Update[];
}

/** One step of training. Every algorithm, on every backend, in the page and on the command line, is this. */
export async function trainStep(context: StepContext): Promise<StepResult> {
  const { step, stage, random, onPhase } = context;

  // 1. Draw P problems and play G episodes of each.
  onPhase?.("rollout");
  const played = await rollOut(context);

  // 2. Score them: task reward, format penalty, coherence and diversity, normalisation.
  const { groups, metrics } = scoreGroups(context, played);

  // 3. Measure now, since after the filter each keep rate would see different prompts.
  onPhase?.("metrics");
  Object.assign(metrics, await measureBatch(context, groups));

  // 4. Keep the groups whose scores vary most: they carry the task's signal.
  onPhase?.("credit");
  const selected = select(stage.config, groups, random("filter"), ownSelection(context, groups));

  const updates: Update[] = [];
  const shuffle = random("minibatches");
  for (let use = 0; use < stage.config.rolloutReuse; use++) {
    // 5. Credit each token with an advantage.
    onPhase?.("credit");
    const credited = await credit(context, selected.kept, use > 0);
    Object.assign(metrics, credited.metrics);

    // 6. Descend the clipped loss. Step 0 is the base policy, so it only looks at the gradient.
    onPhase?.("update");
    if (step > 0) updates.push(...(await descend(context, credited.samples, shuffle)));
    else metrics["actor/grad_norm"] = await gradientNorm(context, credited.samples);
  }

  // 7. Try the result on problems that it has never trained on.
  onPhase?.("metrics");
  const all = {
    ...updateMetrics(updates),
    ...selected.metrics,
    ...metrics,
    ...countZeroGradient(context, metrics),
    ...(await measurePolicy(context)),
  };
  return { report: { step, metrics: all, ...takeNotice(context, all) }, groups, selected, updates };
}
