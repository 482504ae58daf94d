import { acrossLabels, PLOT, scale } from "./axes";
import { PANEL, type Pen } from "./pen";
import { meanInterval } from "./series";
import { element, fitted, line, text } from "./svg";
import { tickLabel, ticksOver } from "./ticks";

const FOOT = 38;
const ROW = { least: 40, most: 52 };

/** A row for each arm: the mean over seeds, its 95% interval, and a dot for each seed. */
export interface Finals {
  /**
   * For each of the figure's arms, a value for each seed; null or NaN gets no dot. A dot carries `data-arm` and
   * `data-seed`, its two places here, so that a page can tell which was clicked.
   */
  readonly finals: readonly (readonly (number | null)[])[];
  /** What `data-arm` says for each arm, if not its place here. */
  readonly places?: readonly number[];
  /** Somebody else's value for each arm, drawn as a ring. */
  readonly under?: readonly (number | undefined)[];
  /** Names the dots in their tooltips. */
  readonly seeds?: readonly number[];
  /** Under the axis. */
  readonly axis?: string;
  /** Values that the axis must cover, beside 0. */
  readonly cover?: readonly number[];
}

export function finalsHeight({ finals }: Finals): number {
  return Math.max(PANEL.height, PLOT.top + finals.length * ROW.least + FOOT);
}

const brief = (value: number): string => tickLabel(Number(value.toPrecision(3)));

export function finalsSvg(panel: Finals, pen: Pen): string[] {
  const { finals, places, under = [], seeds, cover = [] } = panel;
  const { axis = "Mean, 95% interval, and a dot for each seed" } = panel;
  const { ink, muted, grid } = pen.colours;
  const { left, right } = PLOT;
  const bottom = finalsHeight(panel) - FOOT;
  const row = Math.min(ROW.most, (bottom - PLOT.top) / finals.length);
  const intervals = finals.map(meanInterval);
  const ends = intervals.flatMap((interval) => [interval?.low, interval?.high]);
  const ticks = ticksOver([...finals.flat(), ...under, ...ends, ...cover]);
  const x = scale(ticks, left, right);

  const rows = finals.flatMap((bySeed, arm) => {
    const top = (PLOT.top + bottom - row * finals.length) / 2 + arm * row;
    const y = top + row / 2 + 3;
    const [interval, other, colour] = [intervals[arm], under[arm], pen.colour(arm)];
    const number = interval?.mean ?? other;
    const ring = { cy: y + 1, r: 5, fill: "none", stroke: colour, "stroke-width": 1.8 };
    const dot = { cy: y + 7, r: 2.6, fill: colour, "fill-opacity": 0.55, "data-arm": places?.[arm] ?? arm };
    const dots = bySeed.flatMap((value, seed) => {
      if (value === null || !Number.isFinite(value)) return [];
      const tip = text(`${seeds ? `Seed ${seeds[seed]}: ` : ""}${brief(value)}`, {}, "title");
      return element("circle", { cx: x(value), ...dot, "data-seed": seed }, tip);
    });
    return [
      arm > 0 ? line([left, top], [right, top], grid) : "",
      text(fitted(pen.arms[arm].name, 11, right - left - 40), { x: left + 3, y: y - 7 }),
      pen.small(number === undefined ? "–" : brief(number), right - 3, y - 7, "end"),
      other === undefined ? "" : element("circle", { cx: x(other), ...ring }),
      interval && dots.length > 1 ? line([x(interval.low), y], [x(interval.high), y], colour, 1.5) : "",
      interval ? pen.mark(arm, x(interval.mean), y, 4) : "",
      ...dots,
    ];
  });
  return [
    ...ticks.map((value) =>
      line([x(value), PLOT.top], [x(value), bottom + 3], value === 0 ? muted : grid, 0.6),
    ),
    element("path", { d: `M${left} ${bottom}H${right}`, stroke: ink, "stroke-width": 0.8 }),
    ...acrossLabels(pen, x, ticks, bottom, fitted(axis, 11, right - left)),
    ...rows,
  ];
}
