import type { Pen } from "./pen";
import { element, text, textWidth, wrapped } from "./svg";

export const MARGIN = 12;
export const SIZE = 11;
const LINE = 16;

export interface Item {
  readonly width: number;
  draw(x: number, y: number): string;
}

interface Sheet {
  readonly title: string;
  readonly pen: Pen;
  /** Where the panels end, to the right and below. */
  readonly width: number;
  readonly bottom: number;
  readonly legend: readonly Item[];
  readonly notes: readonly string[];
}

/** Lays items out like words, from `top`. Gives them drawn, and where the next line would be. */
function flow(items: readonly Item[], top: number, width: number): { drawn: string[]; next: number } {
  let [x, y] = [0, top];
  const drawn = items.map((item) => {
    if (x > 0 && x + item.width > width) [x, y] = [0, y + LINE];
    x += item.width + 14;
    return item.draw(MARGIN + x - item.width - 14, y);
  });
  return { drawn, next: items.length > 0 ? y + LINE : top };
}

/** A standalone SVG document of these panels, with a legend and notes under them. */
export function sheet(
  { title, pen, width, bottom, legend, notes }: Sheet,
  panels: readonly string[],
): string {
  const room = width - MARGIN;
  const smallPrint = notes
    .flatMap((note) => wrapped(note, 10, room))
    .map((line): Item => ({
      width: textWidth(line, 10),
      draw: (x, y) => pen.small(line, x, y, undefined, 10),
    }));
  const names = flow(legend, bottom + 12, room);
  const remarks = flow(smallPrint, names.next + 2, room);

  const size = { width: width + MARGIN, height: remarks.next - 4 };
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      role: "img",
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": SIZE,
      fill: pen.colours.ink,
    },
    text(title, {}, "title"),
    pen.theme === "light" ? element("rect", { ...size, fill: pen.colours.paper }) : "",
    ...panels,
    ...names.drawn,
    ...remarks.drawn,
  );
}
