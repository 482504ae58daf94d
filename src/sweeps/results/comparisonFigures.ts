import { defaultName, methodWords, placesOf, type Comparison } from "../plan/comparison";
import { describeMetric } from "../../messages/metrics";
import { runsOfArm, seedList, seedsName, type Plan } from "../plan/runs";
import { registryOf } from "../../config/registry";
import { bandOf, drawFigure, drawForest, MAX_STYLES, metricTitle } from "../../analysis/figure";
import { differencesOf, methodNote, scoreText } from "./differences";
import type { SweepFigure, SweepView } from "./figures";
import { BANDS_NOTE, earlyValues, shortRuns } from "./notes";

type View = SweepView<Comparison>;

/** What the drawn arms are, where their names do not say it, and how many runs did not reach the end. */
function provenance({ plan, digests, arms }: View): string[] {
  const { sweep } = plan;
  const shared = methodWords(sweep).join(", ");
  const named = arms
    .map((arm) => sweep.arms[arm])
    .filter((arm) => methodWords(arm).length > 0 && arm.name !== defaultName(arm, sweep));
  return [
    ...named.map((arm) => `${arm.name}: ${methodWords(arm).join(", ")}.`),
    ...(shared ? [`All arms: ${shared}.`] : []),
    ...shortRuns(plan, digests, placesOf(plan, { arms })),
  ];
}

function differences(view: View): string {
  const { plan, digests, columns, theme } = view;
  const [baseline, ...names] = plan.sweep.arms.map(({ name }) => name);
  const scored = differencesOf(view);
  return drawForest({
    title: `How ${names.join(", ")} ${names.length > 1 ? "differ" : "differs"} from ${baseline} on each task`,
    names,
    panels: scored.map(({ task, metric, rows, baseline: { start, mean, learningRate }, decimals }) => ({
      title: task.title,
      subtitles: [
        `${describeMetric(metric, registryOf(plan.sweep.set)).label} at step ${task.steps}`,
        `Before training ${scoreText(start, decimals)}, baseline ${learningRate > 0 ? scoreText(mean, decimals) : "no higher"}`,
      ],
      rows,
    })),
    seeds: seedList(plan.sweep),
    notes: [
      `Marks are mean differences from “${baseline}” over ${seedsName(plan.sweep)}, bars are their intervals, and dots are single seeds. ${methodNote(scored)}`,
      ...provenance(view),
      ...earlyValues(plan, digests, scored),
    ],
    columns,
    theme,
  });
}

function curves(view: View): string {
  const { plan, digests, arms, columns, theme } = view;
  return drawFigure({
    title: "Each task's score, by training step",
    arms: arms.map((arm) => ({ name: plan.sweep.arms[arm].name })),
    panels: differencesOf(view).map(({ task, metric, baseline, rows, decimals }) => ({
      title: task.title,
      subtitle: `${metricTitle(metric, registryOf(plan.sweep.set))}, ${scoreText(baseline.start, decimals)} before training`,
      curves: arms.map((arm) => {
        const runs = runsOfArm(plan, [baseline, ...rows][arm].place);
        return bandOf(runs.flatMap(({ index }) => digests[index]?.tracks[metric] ?? []));
      }),
      lastStep: task.steps,
    })),
    notes: [
      `${BANDS_NOTE} They use ${seedsName(plan.sweep)}, and the best learning rate that each arm trained at.`,
      ...provenance(view),
    ],
    columns,
    theme,
  });
}

/** The baseline is on every page. */
function curvePages({ sweep }: Plan<Comparison>): number[][] {
  const [baseline, ...others] = sweep.arms.keys();
  const size = MAX_STYLES - 1;
  return Array.from({ length: Math.ceil(others.length / size) }, (_, page) => [
    baseline,
    ...others.slice(page * size, (page + 1) * size),
  ]);
}

export const COMPARISON_FIGURES: Readonly<Record<"differences" | "curves", SweepFigure<Comparison>>> = {
  differences: { pages: ({ sweep }) => [[...sweep.arms.keys()]], draw: differences },
  curves: { pages: curvePages, draw: curves },
};
