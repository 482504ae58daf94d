import { scale, type Scale } from "./axes";
import { Pen, type FigureTheme } from "./pen";
import { MARGIN, sheet, SIZE, type Item } from "./sheet";
import { element, fitted, heading, line, moved, text, textWidth, wrapped } from "./svg";
import { signed, tickLabel, ticks } from "./ticks";

/** Three panels and the names fill the width of a printed page at about 8 points. */
const PANEL = { width: 196, plot: 140, head: 48, foot: 34 };
const WIDEST_NAME = 150;
const LINE = 13;

/** Each verdict's name in the legend, and its place among the pen's looks. A tie is hollow as well as grey. */
const VERDICTS = {
  higher: { name: "Higher", style: 1 },
  lower: { name: "Lower", style: 0 },
  tie: { name: "Tie", style: 7 },
};
type Standing = keyof typeof VERDICTS;
const lookOf = (verdict: Standing): number => Object.keys(VERDICTS).indexOf(verdict);

export interface ForestRow {
  /** The mean difference, and the ends of its interval. */
  readonly difference: number | null;
  readonly low?: number;
  readonly high?: number;
  readonly verdict?: Standing;
  /** A dot for each, which carries `data-arm` and `data-seed`: the `place` here, and the dot's own. */
  readonly bySeed: readonly (number | null)[];
  readonly place: number;
  readonly decimals: number;
}

interface ForestPanel {
  readonly title: string;
  readonly subtitles: readonly [string, string];
  /** One for each name. */
  readonly rows: readonly ForestRow[];
}

export interface Forest {
  /** The document's name, for screen readers. It is not drawn. */
  readonly title: string;
  readonly names: readonly string[];
  readonly panels: readonly ForestPanel[];
  readonly seeds: readonly number[];
  readonly notes: readonly string[];
  readonly columns?: number;
  readonly theme?: FigureTheme;
}

function markOf(verdict: Standing, x: number, y: number, pen: Pen): string {
  const look = lookOf(verdict);
  if (verdict !== "tie") return pen.mark(look, x, y, 4);
  return element("circle", { cx: x, cy: y, r: 3, fill: pen.colours.paper, stroke: pen.colour(look) });
}

function rowSvg(row: ForestRow, x: Scale, y: number, { seeds }: Forest, pen: Pen): string {
  const { difference, low, high, bySeed, place, decimals } = row;
  const verdict = row.verdict ?? "tie";
  const colour = pen.colour(lookOf(verdict));
  const label = text(difference === null ? "–" : signed(difference, decimals), {
    x: PANEL.width - 18,
    y: y + 3.5,
    "text-anchor": "end",
    "font-size": 10,
    "font-weight": verdict === "tie" ? undefined : "bold",
  });
  if (difference === null) return label;
  const dot = { cy: y + 6, r: 1.6, fill: colour, "fill-opacity": 0.45, "data-arm": place };
  const dots = bySeed.map((value, seed) => {
    if (value === null) return "";
    const tip = text(`Seed ${seeds[seed]}: ${signed(value, decimals)}`, {}, "title");
    return element("circle", { cx: x(value), ...dot, "data-seed": seed }, tip);
  });
  const bar = low === undefined ? "" : line([x(low), y], [x(high!), y], colour, 1.5);
  return [label, ...dots, bar, row.verdict ? markOf(verdict, x(difference), y, pen) : ""].join("");
}

function panelSvg(panel: ForestPanel, rowHeight: number, forest: Forest, pen: Pen): string {
  const { title, subtitles, rows } = panel;
  const { ink, grid } = pen.colours;
  const values = rows.flatMap(({ low, high, bySeed }) => [low ?? 0, high ?? 0, ...bySeed.map((v) => v ?? 0)]);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const xTicks = ticks(least, most, (most - least) / 4);
  const x = scale(xTicks, 0, PANEL.plot);
  const bottom = PANEL.head + rows.length * rowHeight;
  const room = PANEL.width - 8;
  const crowded = xTicks.some((value) => textWidth(tickLabel(value), 10) > PANEL.plot / xTicks.length);
  const labelled = xTicks.filter((_, place) => !crowded || (place - xTicks.indexOf(0)) % 2 === 0);
  return [
    heading(title, 0, 12, room),
    ...subtitles.map((words, place) =>
      pen.small(fitted(words, 10, room), 0, 26 + LINE * place, undefined, 10),
    ),
    ...xTicks.map((value) => line([x(value), PANEL.head], [x(value), bottom + 3], value ? grid : ink, 0.7)),
    ...labelled.map((value) => pen.small(tickLabel(value), x(value), bottom + 14, "middle", 10)),
    line([0, bottom], [PANEL.plot, bottom], ink, 0.8),
    pen.small("Difference from baseline", PANEL.plot / 2, bottom + 27, "middle", 10),
    ...rows.map((row, place) => rowSvg(row, x, PANEL.head + (place + 0.5) * rowHeight - 1, forest, pen)),
  ].join("");
}

/** A forest plot: in each panel, a row for each name with a difference, its interval and a dot for each seed. */
export function drawForest(forest: Forest): string {
  const { title, panels, notes, theme = "light" } = forest;
  const columns = Math.min(forest.columns ?? 3, panels.length);
  const pen = new Pen(Object.values(VERDICTS), theme);
  const names = forest.names.map((name) => wrapped(name, SIZE, WIDEST_NAME));
  const gutter = Math.ceil(MARGIN + Math.max(...names.flat().map((words) => textWidth(words, SIZE))) + 6);
  const rowHeight = Math.max(names.length > 4 ? 20 : 28, ...names.map(({ length }) => LINE * length + 4));
  const height = PANEL.head + names.length * rowHeight + PANEL.foot + 8;

  const labels = names.flatMap((lines, row) =>
    lines.map((words, place) => {
      const y = PANEL.head + (row + 0.5) * rowHeight + (place - (lines.length - 1) / 2) * LINE + 3;
      return text(words, { x: -12, y, "text-anchor": "end" });
    }),
  );
  const placed = panels.map((panel, place) => {
    const [column, row] = [place % columns, Math.floor(place / columns)];
    const [x, y] = [gutter + 6 + column * PANEL.width, MARGIN + row * height];
    return moved(x, y, ...(column === 0 ? labels : []), panelSvg(panel, rowHeight, forest, pen));
  });
  const legend = Object.entries(VERDICTS).map(([verdict, { name }]): Item => ({
    width: 14 + textWidth(name, SIZE),
    draw: (x, y) => markOf(verdict as Standing, x + 5, y - 4, pen) + text(name, { x: x + 14, y }),
  }));
  const bottom = MARGIN + Math.ceil(panels.length / columns) * height - 6;
  return sheet({ title, pen, width: gutter + columns * PANEL.width, bottom, legend, notes }, placed);
}
