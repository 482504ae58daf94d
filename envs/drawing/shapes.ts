import type { Shape, Tone } from "./index";

type Rect = Extract<Shape, { kind: "rect" }>;
type Text = Extract<Shape, { kind: "text" }>;

/** The side of a grid's cell. */
export const CELL = 40;

export function centreOf(cell: number, width: number): { x: number; y: number } {
  return { x: ((cell % width) + 0.5) * CELL, y: (Math.floor(cell / width) + 0.5) * CELL };
}

/** A rounded rectangle, by default a plain card. */
export function card(x: number, y: number, width: number, height: number, style: Partial<Rect> = {}): Shape {
  return { kind: "rect", x, y, width, height, radius: 8, fill: "floor", ...style };
}

/** A line of text, by default centred on (x, y). */
export function label(x: number, y: number, text: string, size: number, style: Partial<Text> = {}): Shape {
  return { kind: "text", x, y, text, size, anchor: "middle", fill: "ink", ...style };
}

/** A square that fills a cell of a grid but for a thin gap. */
export function tile(cell: number, width: number, fill: Tone): Shape {
  const { x, y } = centreOf(cell, width);
  const side = CELL - 2;
  return card(x - side / 2, y - side / 2, side, side, { radius: 5, fill });
}

/** The agent on a grid: a round face that glides from cell to cell. */
export function face(cell: number, width: number, fill: Tone = "agent"): Shape[] {
  const { x, y } = centreOf(cell, width);
  const smile = fill === "bad" ? "M-5 8Q0 3 5 8" : "M-6 4Q0 10 6 4";
  return [
    { kind: "circle", key: "agent", x, y, radius: 15, fill },
    { kind: "circle", key: "left eye", x: x - 5, y: y - 4, radius: 2.6, fill: "paper" },
    { kind: "circle", key: "right eye", x: x + 5, y: y - 4, radius: 2.6, fill: "paper" },
    { kind: "path", key: "mouth", x, y, d: smile, stroke: "paper", strokeWidth: 2.2 },
  ];
}

/** A tick or a cross on a disc. */
export function mark(x: number, y: number, right: boolean, radius = 10): Shape[] {
  const u = radius / 10;
  const d = right
    ? `M${-5 * u} 0l${3.5 * u} ${4 * u}l${6.5 * u} ${-8 * u}`
    : `M${-4 * u} ${-4 * u}l${8 * u} ${8 * u}m0 ${-8 * u}l${-8 * u} ${8 * u}`;
  return [
    { kind: "circle", x, y, radius, fill: right ? "good" : "bad" },
    { kind: "path", x, y, d, stroke: "paper", strokeWidth: 2.4 * u },
  ];
}

/** Typed text cut to what a drawing has room for. */
export function clipped(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/** A search box with its magnifying glass. */
export function searchBox(x: number, y: number, width: number, query: string): Shape[] {
  const text = clipped(query, Math.floor((width - 34) / 7.5)) || "Search";
  return [
    card(x, y, width, 22, { radius: 11, fill: undefined, stroke: "muted", strokeWidth: 1.2 }),
    { kind: "circle", x: x + 13, y: y + 10, radius: 4, stroke: "muted", strokeWidth: 1.6 },
    { kind: "path", x: x + 16, y: y + 13, d: "M0 0l3.5 3.5", stroke: "muted", strokeWidth: 1.6 },
    label(x + 26, y + 11, text, 13, { anchor: "start", fill: query ? "ink" : "muted" }),
  ];
}

/** The outline of a space that an answer has yet to fill. */
export function emptySlot(x: number, y: number, width: number, height: number, prompt: string): Shape[] {
  return [
    card(x, y, width, height, { fill: undefined, stroke: "muted", strokeWidth: 1.5, opacity: 0.6 }),
    label(x + width / 2, y + height / 2, prompt, 14, { fill: "muted" }),
  ];
}

/** A card for an answer, with a tick or a cross at its right end. */
export function gradedSlot(x: number, y: number, width: number, height: number, right: boolean): Shape[] {
  return [
    card(x, y, width, height, { stroke: right ? "good" : "bad", strokeWidth: 2 }),
    ...mark(x + width - 18, y + height / 2, right),
  ];
}
