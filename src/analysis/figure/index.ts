import { chunk } from "simple-statistics";
import { describeMetric } from "../../messages/metrics";
import type { Registry } from "../../config/registry";
import { curvesSvg, type Curves } from "./curves";
import { finalsHeight, finalsSvg, type Finals } from "./finals";
import { PANEL, Pen, type FigureArm, type FigureTheme } from "./pen";
import { MARGIN, sheet, SIZE, type Item } from "./sheet";
import { element, fitted, heading, moved, text, textWidth } from "./svg";
import { trailsSvg, type Trails } from "./trails";

export { MAX_STYLES, type FigureArm, type FigureTheme } from "./pen";
export { drawForest, type ForestRow } from "./forest";
export { bandOf, meanInterval, trackOf, type Band, type Track } from "./series";
export type { Trail } from "./trails";

/** The subtitle takes the place of the letters of `marks`, so a panel has one or the other. */
export type Panel = (Curves | Finals | Trails) & { readonly title: string; readonly subtitle?: string };

export interface Figure {
  /** The document's name, for screen readers. It is not drawn. */
  readonly title: string;
  readonly arms: readonly FigureArm[];
  readonly panels: readonly Panel[];
  /** The most panels to a row, by default three. Of four panels, none is left alone under three. */
  readonly columns?: number;
  /** Small print at the foot. */
  readonly notes?: readonly string[];
  /** Dark is for the screen, and has no background. */
  readonly theme?: FigureTheme;
}

/** What the place of a figure decides. A page has the small print beside it. */
export type Look = Pick<Figure, "columns" | "theme" | "notes">;

/** A metric as a panel's title: "Mutual information (nats)". */
export function metricTitle(key: string, registry?: Registry): string {
  const { label, unit } = describeMetric(key, registry);
  return unit ? `${label} (${unit})` : label;
}

function panelSvg(panel: Panel, pen: Pen): string[] {
  const [x, room] = [PANEL.left, PANEL.width - PANEL.left];
  return [
    heading(panel.title, x, 14, room),
    panel.subtitle ? pen.small(fitted(panel.subtitle, 10, room), x, 27, undefined, 10) : "",
    ...("curves" in panel
      ? curvesSvg(panel, pen)
      : "trails" in panel
        ? trailsSvg(panel, pen)
        : finalsSvg(panel, pen)),
  ];
}

/** A standalone SVG document: panels in rows, a legend and notes. Arms differ in dash and mark as well as in colour. */
export function drawFigure({
  title,
  arms,
  panels,
  notes = [],
  theme = "light",
  columns: most = 3,
}: Figure): string {
  const pen = new Pen(arms, theme);
  const columns = Math.max(1, Math.min(panels.length === 4 && most === 3 ? 2 : panels.length, most));
  const width = columns * PANEL.width;
  const room = width - MARGIN;

  // A panel of final values names its arms itself.
  const legend = (panels.some((panel) => !("finals" in panel)) ? arms : []).map((arm, index): Item => {
    const name = fitted(arm.name, SIZE, room - 42);
    return {
      width: 42 + textWidth(name, SIZE),
      draw: (x, y) =>
        element("path", { d: `M${x} ${y - 4}h30`, ...pen.stroke(index) }) +
        pen.mark(index, x + 32, y - 4) +
        text(name, { x: x + 42, y }),
    };
  });

  let bottom = MARGIN;
  const placed = chunk([...panels], columns).flatMap((row) => {
    const top = bottom;
    bottom += Math.max(...row.map((panel) => ("finals" in panel ? finalsHeight(panel) : PANEL.height)));
    return row.map((panel, column) => moved(column * PANEL.width, top, ...panelSvg(panel, pen)));
  });
  return sheet({ title, pen, width, bottom, legend, notes }, placed);
}

/** For an `img`, where the figure can run nothing and takes no styles from the page. */
export function svgAddress(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
