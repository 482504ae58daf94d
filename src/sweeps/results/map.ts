/** The map of a sweep over two or more settings: what became of each run, by the values that it had. */
import { chunk } from "simple-statistics";
import type { Config } from "../../config";
import { type SettingValue } from "../../config/settings";
import type { Axis, Sweep } from "../plan/plan";
import { runName, runsOfArm, type Plan } from "../plan/runs";
import { settingOf } from "../../config/registry";
import { meanInterval } from "../../analysis/figure";
import { drawTiles, type Cell } from "../../analysis/figure/tiles";
import type { SweepFigure, SweepView } from "./figures";
import { earlyValues, sweepNote } from "./notes";
import { ENDINGS, type Ending } from "./ending";
import { finalOf } from "./record";

const PANELS_A_PAGE = 6;
const SUCCESS = "val/success";

export interface MappedRun {
  readonly outcome: Ending;
  readonly success: number | null;
}

/** Known settings to point out. `symbol` goes in the cell that is nearest to them. */
interface Landmark {
  readonly symbol: string;
  readonly at: Partial<Config>;
}

interface MapView extends Pick<SweepView, "plan" | "arms" | "columns" | "theme"> {
  /** By index. */
  readonly runs: readonly MappedRun[];
  readonly landmarks?: readonly Landmark[];
  readonly notes: readonly string[];
}

export function hasMap({ axes }: Sweep): boolean {
  return axes.filter(({ values }) => values.length > 1).length >= 2;
}

/** The places of the two axes with the most values, which span each panel. The others choose the panel. */
function spanning({ axes }: Sweep): number[] {
  const longest = [...axes.keys()].sort((a, b) => axes[b].values.length - axes[a].values.length);
  return longest.slice(0, 2).sort((a, b) => a - b);
}

/** The places of each panel's arms. */
function panelsOf({ sweep, arms }: Plan<Sweep>, places: readonly number[]): number[][] {
  const spanned = spanning(sweep);
  const panels = new Map<string, number[]>();
  for (const place of places) {
    const key = JSON.stringify(arms[place].values.filter((_, axis) => !spanned.includes(axis)));
    panels.set(key, [...(panels.get(key) ?? []), place]);
  }
  return [...panels.values()];
}

export function axisTitle({ path, step }: Axis, { set }: Sweep): string {
  return `${settingOf(set, path).label}${step === undefined ? "" : ` from step ${step}`}`;
}

export function tileText({ outcome, success }: MappedRun): string {
  return ENDINGS[outcome].name + (success === null ? "" : `, success ${success.toFixed(2)}`);
}

function valueLabel(value: SettingValue): string {
  return typeof value === "boolean" ? (value ? "on" : "off") : String(value);
}

function inOrder({ values }: Axis): readonly SettingValue[] {
  return typeof values[0] === "number" ? values.toSorted((a, b) => Number(a) - Number(b)) : values;
}

function nearest({ path, values }: Axis, at: Landmark["at"]): SettingValue {
  const distance = (value: SettingValue): number => Math.abs(Number(value) - Number(at[path]));
  return values.toSorted((a, b) => distance(a) - distance(b))[0];
}

export function drawMap({ plan, runs, arms, landmarks = [], notes, columns, theme }: MapView): string {
  const { axes, steps } = plan.sweep;
  const spanned = spanning(plan.sweep);
  const [across, up] = spanned.map((axis) => inOrder(axes[axis]));

  function cellOf(place: number): Cell {
    const own = runsOfArm(plan, place);
    const tiles = own.map((run) => {
      const mapped = runs[run.index];
      return { swatch: ENDINGS[mapped.outcome], tip: `${runName(plan, run)}: ${tileText(mapped)}` };
    });
    const here = landmarks.filter(({ at }) =>
      spanned.every((axis) => plan.arms[place].values[axis] === nearest(axes[axis], at)),
    );
    const value = meanInterval(own.map(({ index }) => runs[index].success))?.mean.toFixed(2) ?? "–";
    return { tiles, place, value, mark: here.map(({ symbol }) => symbol).join("") || undefined };
  }

  const panels = panelsOf(plan, arms).map((places) => {
    const rows = up.map((): Cell[] => []);
    for (const place of places) {
      const [x, y] = spanned.map((axis) => plan.arms[place].values[axis]);
      rows[up.indexOf(y)][across.indexOf(x)] = cellOf(place);
    }
    const fixed = axes.flatMap((axis, place) =>
      spanned.includes(place)
        ? []
        : `${axisTitle(axis, plan.sweep)}: ${valueLabel(plan.arms[places[0]].values[place])}`,
    );
    return { title: fixed.join(", ") || "What became of each run", rows };
  });
  const present = new Set(
    panels.flatMap(({ rows }) => rows.flat().flatMap(({ tiles }) => tiles.map(({ swatch }) => swatch))),
  );
  const [acrossTitle, upTitle] = spanned.map((axis) => axisTitle(axes[axis], plan.sweep));
  return drawTiles({
    title: `What became of each run, by ${acrossTitle} and ${upTitle}`,
    across: { title: acrossTitle, labels: across.map(valueLabel) },
    up: { title: upTitle, labels: up.map(valueLabel) },
    panels,
    legend: Object.values(ENDINGS).filter((swatch) => present.has(swatch)),
    notes: [
      `Each tile is one seed's verdict at the end of its run, which is step ${steps}. The number under a cell is the mean final success of its runs that have ended.`,
      sweepNote(plan.sweep),
      ...notes,
    ],
    columns,
    theme,
  });
}

export const MAP: SweepFigure = {
  pages: (plan) => chunk(panelsOf(plan, [...plan.arms.keys()]), PANELS_A_PAGE).map((page) => page.flat()),
  draw({ digests, ...view }) {
    const runs = view.plan.runs.map(({ index }) => ({
      outcome: digests[index]?.ending ?? "running",
      success: finalOf(digests[index], SUCCESS),
    }));
    return drawMap({
      ...view,
      runs,
      notes: earlyValues(view.plan, digests, [{ metric: SUCCESS, arms: view.arms }]),
    });
  },
};
