import { Pen } from "./pen";
import { MARGIN, sheet } from "./sheet";
import { heading, moved, sizeOf } from "./svg";

const HEAD = 22;

/** One SVG document of several that `drawFigure` made, side by side, each under its heading. */
export function drawBeside(title: string, sides: readonly { heading: string; svg: string }[]): string {
  let [width, bottom] = [0, 0];
  const placed = sides.map((side) => {
    const [left, size] = [width, sizeOf(side.svg)];
    [width, bottom] = [left + size.width, Math.max(bottom, HEAD + size.height)];
    return moved(left, HEAD, heading(side.heading, MARGIN, -4, size.width, 14), side.svg);
  });
  return sheet({ title, pen: new Pen([], "light"), width, bottom, legend: [], notes: [] }, placed);
}
