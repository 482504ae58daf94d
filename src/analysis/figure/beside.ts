import { Pen } from "./pen";
import { MARGIN, sheet } from "./sheet";
import { element, text, wrapped } from "./svg";

const HEAD = 22;
const LINE = 14;

interface Drawn {
  readonly heading: string;
  /** A document made by `drawFigure`. */
  readonly svg: string;
  /** Small print under it. */
  readonly note: string;
}

/** One SVG document of several figures, side by side. */
export function drawBeside(title: string, sides: readonly Drawn[]): string {
  const pen = new Pen([], "light");
  let [left, bottom] = [0, 0];
  const placed = sides.map(({ heading, svg, note }) => {
    const [width, height] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg)!.slice(1).map(Number);
    const lines = wrapped(note, 10, width - 2 * MARGIN).map((line, place) =>
      text(line, {
        x: MARGIN,
        y: HEAD + height + 8 + place * LINE,
        "font-size": 10,
        fill: pen.colours.muted,
      }),
    );
    const side = element(
      "g",
      { transform: `translate(${left} 0)` },
      text(heading, { x: MARGIN, y: HEAD - 2, "font-size": 14, "font-weight": "bold" }),
      element("g", { transform: `translate(0 ${HEAD})` }, svg),
      ...lines,
    );
    [left, bottom] = [left + width, Math.max(bottom, HEAD + height + lines.length * LINE)];
    return side;
  });
  return sheet({ title, pen, width: left, bottom, legend: [], notes: [] }, placed);
}
