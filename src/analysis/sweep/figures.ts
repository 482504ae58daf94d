import type { Sweep } from "../../schema/sweeps/plan";
import { runsOfArm, seedList, type Plan, type Seeds } from "../../schema/sweeps/runs";
import { registryOf } from "../../schema/registry";
import { bandOf, drawFigure, MAX_STYLES, metricTitle, type Look } from "../figure";
import { BANDS_NOTE, earlyValues, shortRuns, sweepNote } from "./notes";
import { finalOf, type Digest, type Digests } from "./record";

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
  const size = Math.floor(most / block) * block;
  const places = [...arms.keys()];
  return Array.from({ length: Math.ceil(arms.length / size) }, (_, page) =>
    places.slice(page * size, (page + 1) * size),
  );
}

function bySeed({ plan, digests, arms }: SweepView): (Digest | undefined)[][] {
  return arms.map((arm) => runsOfArm(plan, arm).map(({ index }) => digests[index]));
}

/** What was run, and how many of the drawn runs did not reach the end. */
function provenance({ plan, digests, arms }: SweepView): string[] {
  return [sweepNote(plan.sweep), ...shortRuns(plan, digests, arms)];
}

function curves(view: SweepView): string {
  const { plan, metrics, arms, columns, theme } = view;
  const runs = bySeed(view);
  const titles = metrics.map((key) => metricTitle(key, registryOf(plan.sweep.set)));
  return drawFigure({
    title: `${titles.join(", ")}, by training step`,
    arms: arms.map((arm) => ({ name: plan.arms[arm].name })),
    panels: metrics.map((key, place) => ({
      title: titles[place],
      curves: runs.map((own) => bandOf(own.flatMap((digest) => digest?.tracks[key] ?? []))),
      lastStep: plan.sweep.steps,
    })),
    notes: [...provenance(view), BANDS_NOTE],
    columns,
    theme,
  });
}

function finals(view: SweepView): string {
  const { plan, digests, metrics, arms, columns, theme } = view;
  const { axes, steps } = plan.sweep;
  const runs = bySeed(view);
  const titles = metrics.map((key) => metricTitle(key, registryOf(plan.sweep.set)));
  // The names of several axes would not fit beside each row, so they stand once, above.
  const brief = axes.length > 1;
  return drawFigure({
    title: `${titles.join(", ")}, at the end of each run`,
    arms: arms.map((arm) => ({ name: brief ? plan.arms[arm].values.join(" · ") : plan.arms[arm].name })),
    panels: metrics.map((key, place) => ({
      title: titles[place],
      subtitle: brief ? plan.columns.join(" · ") : undefined,
      finals: runs.map((own) => own.map((digest) => finalOf(digest, key))),
      places: arms,
      seeds: seedList(plan.sweep),
    })),
    notes: [
      ...provenance(view),
      `The last step is ${steps}. Failed runs are left out.`,
      ...earlyValues(
        plan,
        digests,
        metrics.map((metric) => ({ metric, arms })),
      ),
    ],
    columns,
    theme,
  });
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
