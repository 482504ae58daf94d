import { PRESETS } from "../../schema/presets";
import { SETTINGS, type Path } from "../../schema/settings";
import { axisName, runsOfArm, type Plan } from "../../schema/sweepPlan";
import { bandOf, drawFigure, MAX_STYLES, metricTitle, type Figure } from "../figure";
import { finalOf, type Digest, type Digests } from "./record";

export const SWEEP_METRICS: readonly string[] = ["val/success", "probe/mi", "probe/entropy"];

export interface SweepView extends Pick<Figure, "columns" | "theme"> {
  readonly plan: Plan;
  readonly digests: Digests;
  readonly metrics: readonly string[];
  /** The places of the arms to draw. */
  readonly arms: readonly number[];
}

/** The arms in pages of at most `most`. A page holds whole sets of the last axes' values, where these fit. */
function pagesOf({ sweep, arms }: Plan, most: number): number[][] {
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
function provenance(view: SweepView): string[] {
  const { preset, set, changes, seed, seeds } = view.plan.sweep;
  const settings = [
    ...Object.entries(set).map(([path, value]) =>
      SETTINGS[path as Path].type === "text" ? `own ${path}` : `${path}=${value}`,
    ),
    ...changes.map(({ step, path, value }) => `${path}=${value} from step ${step}`),
    seeds === 1 ? `seed ${seed}` : `seeds ${seed}–${seed + seeds - 1}`,
  ];
  const statuses = bySeed(view).flatMap((runs) => runs.map((digest) => digest?.status ?? "running"));
  const short = Object.entries({
    running: "to come",
    diverged: "diverged",
    stopped: "stopped early",
    failed: "failed",
  })
    .map(([status, words]) => [statuses.filter((other) => other === status).length, words])
    .filter(([count]) => count !== 0)
    .map((parts) => parts.join(" "));
  return [
    `${PRESETS[preset].title}, ${settings.join(", ")}.`,
    ...(short.length > 0 ? [`Of ${statuses.length} runs: ${short.join(", ")}.`] : []),
  ];
}

function curves(view: SweepView): string {
  const { plan, metrics, arms, columns, theme } = view;
  const runs = bySeed(view);
  return drawFigure({
    title: `${metrics.map(metricTitle).join(", ")}, by training step`,
    arms: arms.map((arm) => ({ name: plan.arms[arm].name })),
    panels: metrics.map((key) => ({
      title: metricTitle(key),
      curves: runs.map((own) => bandOf(own.flatMap((digest) => digest?.tracks[key] ?? []))),
      lastStep: plan.sweep.steps,
    })),
    notes: [
      ...provenance(view),
      "Lines are means, and bands span the lowest and highest seed, of the runs that reached each step.",
    ],
    columns,
    theme,
  });
}

function finals(view: SweepView): string {
  const { plan, metrics, arms, columns, theme } = view;
  const { axes, seed, seeds } = plan.sweep;
  const runs = bySeed(view);
  // The names of several axes would not fit beside each row, so they stand once, above.
  const brief = axes.length > 1;
  return drawFigure({
    title: `${metrics.map(metricTitle).join(", ")}, at the end of each run`,
    arms: arms.map((arm) => ({ name: brief ? plan.arms[arm].values.join(" · ") : plan.arms[arm].name })),
    panels: metrics.map((key) => ({
      title: metricTitle(key),
      subtitle: brief ? axes.map(axisName).join(" · ") : undefined,
      finals: runs.map((own) => own.map((digest) => finalOf(digest, key))),
      seeds: Array.from({ length: seeds }, (_, offset) => seed + offset),
    })),
    notes: [...provenance(view), "Each run counts as last measured. Failed runs are left out."],
    columns,
    theme,
  });
}

export interface SweepFigure {
  pages(plan: Plan): number[][];
  draw(view: SweepView): string;
}

/** Curves hold as many arms as have a look of their own. Rows of final values are named, so more fit. */
export const FIGURES: Readonly<Record<"curves" | "finals", SweepFigure>> = {
  curves: { pages: (plan) => pagesOf(plan, MAX_STYLES), draw: curves },
  finals: { pages: (plan) => pagesOf(plan, 4 * MAX_STYLES), draw: finals },
};
