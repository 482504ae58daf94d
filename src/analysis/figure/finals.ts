import { PANEL, type Pen } from "./pen";
import { meanInterval } from "./series";
import { element, fitted, rounded, text } from "./svg";
import { tickLabel, ticks } from "./ticks";

const PLOT = { left: PANEL.left, right: 286, top: 36 };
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

export function finalsSvg(panel: Finals, pen: Pen): string {
  const {
    finals,
    under = [],
    seeds,
    cover = [],
    axis = "Mean, 95% interval, and a dot for each seed",
  } = panel;
  const { ink, muted, grid } = pen.colours;
  const bottom = finalsHeight(panel) - FOOT;
  const row = Math.min(ROW.most, (bottom - PLOT.top) / finals.length);
  const top = (PLOT.top + bottom - row * finals.length) / 2;
  const intervals = finals.map(meanInterval);
  const ends = intervals.flatMap((interval) => (interval ? [interval.low, interval.high] : []));
  const values = [...finals.flat(), ...under, ...ends, ...cover].filter((value): value is number =>
    Number.isFinite(value),
  );
  const xTicks = ticks(
    values.reduce((a, b) => Math.min(a, b), 0),
    values.reduce((a, b) => Math.max(a, b), 0),
  );
  const [first, last] = [xTicks[0], xTicks[xTicks.length - 1]];
  const x = (value: number): number =>
    PLOT.left + ((PLOT.right - PLOT.left) * (value - first)) / (last - first);
  const small = { "font-size": 11, fill: muted };

  const axes = [
    ...xTicks.flatMap((value) => [
      element("line", {
        x1: x(value),
        x2: x(value),
        y1: PLOT.top,
        y2: bottom + 3,
        stroke: value === 0 ? muted : grid,
        "stroke-width": 0.6,
      }),
      text(tickLabel(value), { x: x(value), y: bottom + 14, "text-anchor": "middle", ...small }),
    ]),
    element("path", { d: `M${PLOT.left} ${bottom}H${PLOT.right}`, stroke: ink, "stroke-width": 0.8 }),
    text(fitted(axis, 11, PLOT.right - PLOT.left), {
      x: (PLOT.left + PLOT.right) / 2,
      y: bottom + 29,
      "text-anchor": "middle",
      ...small,
    }),
  ];
  const rows = finals.flatMap((bySeed, arm) => {
    const y = top + (arm + 0.5) * row + 3;
    const interval = intervals[arm];
    const other = under[arm];
    const number = interval?.mean ?? other;
    const label = [
      arm === 0
        ? ""
        : element("path", { d: `M${PLOT.left} ${rounded(top + arm * row)}H${PLOT.right}`, stroke: grid }),
      text(fitted(pen.arms[arm].name, 11, PLOT.right - PLOT.left - 40), {
        x: PLOT.left + 3,
        y: y - 7,
        "font-size": 11,
      }),
      text(number === undefined ? "–" : brief(number), {
        x: PLOT.right - 3,
        y: y - 7,
        "text-anchor": "end",
        ...small,
      }),
      other === undefined
        ? ""
        : element("circle", {
            cx: x(other),
            cy: y + 1,
            r: 5,
            fill: "none",
            stroke: pen.colour(arm),
            "stroke-width": 1.8,
          }),
    ];
    if (!interval) return label;
    const dots = bySeed.map((value, seed) =>
      value === null || !Number.isFinite(value)
        ? ""
        : element(
            "circle",
            {
              cx: x(value),
              cy: y + 7,
              r: 2.6,
              fill: pen.colour(arm),
              "fill-opacity": 0.55,
              "data-arm": panel.places?.[arm] ?? arm,
              "data-seed": seed,
            },
            text(`${seeds ? `Seed ${seeds[seed]}: ` : ""}${brief(value)}`, {}, "title"),
          ),
    );
    const bar = Number.isFinite(interval.low)
      ? element("line", {
          x1: x(interval.low),
          x2: x(interval.high),
          y1: y,
          y2: y,
          stroke: pen.colour(arm),
          "stroke-width": 1.5,
        })
      : "";
    return [...label, bar, pen.mark(arm, x(interval.mean), y, 4), ...dots];
  });
  return [...axes, ...rows].join("");
}
