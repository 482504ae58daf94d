import { chunk } from "simple-statistics";
import type { Sweep } from "../plan/plan";
import { runsOfArm, seedList, type Plan, type Seeds } from "../plan/runs";
import { registryOf } from "../../config/registry";
import {
  bandOf,
  drawFigure,
  MAX_STYLES,
  metricTitle,
  type Figure,
  type Look,
  type Panel,
} from "../../analysis/figure";
import { BANDS_NOTE, earlyValues, shortRuns, sweepNote } from "./notes";
import { finalOf, type Digests } from "./record";

export const SWEEP_METRICS: readonly string[] = ["val/success", "probe/mi", "probe/entropy"];

export interface SweepView<Of extends Seeds = Sweep> extends Look {
  readonly plan: Plan<Of>;
  readonly digests: Digests;
  readonly metrics: readonly string[];
  /** The places of the arms to draw, among the plan's arms or a comparison's named ones. */
  readonly arms: readonly number[];
}

/** The arms in pages of at most `most`. A page holds whole sets of the last axes' values, where these fit. */
function pagesOf({ sweep, arms }: Plan<Sweep>, most: number): number[][] {
  let block = 1;
  for (const { values } of sweep.axes.toReversed()) {
    if (block * values.length > most) break;
    block *= values.length;
  }
  return chunk([...arms.keys()], Math.floor(most / block) * block);
}

/** A panel for each metric, over small print that says what was run, and how many runs did not reach the end. */
function byMetric(
  { plan, digests, metrics, arms, columns, theme }: SweepView,
  { title, notes, ...figure }: Required<Pick<Figure, "title" | "arms" | "notes">>,
  panelOf: (key: string, byArm: Digests[], title: string) => Panel,
): string {
  const byArm = arms.map((arm) => runsOfArm(plan, arm).map(({ index }) => digests[index]));
  const titles = metrics.map((key) => metricTitle(key, registryOf(plan.sweep.set)));
  return drawFigure({
    ...figure,
    title: `${titles.join(", ")}, ${title}`,
    panels: metrics.map((key, place) => panelOf(key, byArm, titles[place])),
    notes: [sweepNote(plan.sweep), ...shortRuns(plan, digests, arms), ...notes],
    columns,
    theme,
  });
}

function curves(view: SweepView): string {
  const arms = view.arms.map((arm) => view.plan.arms[arm]);
  return byMetric(view, { title: "by training step", arms, notes: [BANDS_NOTE] }, (key, byArm, title) => ({
    title,
    curves: byArm.map((own) => bandOf(own.flatMap((digest) => digest?.tracks[key] ?? []))),
    lastStep: view.plan.sweep.steps,
  }));
}

function finals(view: SweepView): string {
  const { plan, digests, metrics, arms: places } = view;
  // The names of several axes would not fit beside each row, so they stand once, above.
  const brief = plan.columns.length > 1;
  const arms = places.map((arm) => (brief ? { name: plan.arms[arm].values.join(" · ") } : plan.arms[arm]));
  const shown = metrics.map((metric) => ({ metric, arms: places }));
  const notes = [
    `The last step is ${plan.sweep.steps}. Failed runs are left out.`,
    ...earlyValues(plan, digests, shown),
  ];
  return byMetric(view, { title: "at the end of each run", arms, notes }, (key, byArm, title) => ({
    title,
    subtitle: brief ? plan.columns.join(" · ") : undefined,
    finals: byArm.map((own) => own.map((digest) => finalOf(digest, key))),
    places,
    seeds: seedList(plan.sweep),
  }));
}

export interface SweepFigure<Of extends Seeds = Sweep> {
  pages(plan: Plan<Of>): number[][];
  draw(view: SweepView<Of>): string;
}

/** Curves hold as many arms as have a look of their own. Rows of final values are named, so more fit. */
export const FIGURES: Readonly<Record<"curves" | "finals", SweepFigure>> = {
  curves: { pages: (plan) => pagesOf(plan, MAX_STYLES), draw: curves },
  finals: { pages: (plan) => pagesOf(plan, 4 * MAX_STYLES), draw: finals },
};
