/** Just enough of SVG for a figure. Every attribute and all text pass through `escaped`. */

type Attributes = Readonly<Record<string, string | number | undefined>>;

function escaped(text: string): string {
  // XML allows no control characters or lone surrogates, not even as references.
  return text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ")
    .replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

/** `children` are elements, never raw text. */
export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const listed = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${typeof value === "number" ? rounded(value) : escaped(value)}"`,
  );
  return `<${name}${listed.join("")}${children.length > 0 ? `>${children.join("")}</${name}>` : "/>"}`;
}

export function text(content: string, attributes: Attributes, name = "text"): string {
  return element(name, attributes, escaped(content));
}

/** Bold, and cut short where it would be wider than `room`. */
export function heading(content: string, x: number, y: number, room: number, size = 12): string {
  return text(fitted(content, size, room), { x, y, "font-size": size, "font-weight": "bold" });
}

type Place = readonly [x: number, y: number];

export function line([x1, y1]: Place, [x2, y2]: Place, stroke: string, width = 1, dash?: string): string {
  return element("line", { x1, x2, y1, y2, stroke, "stroke-width": width, "stroke-dasharray": dash });
}

export function moved(x: number, y: number, ...children: string[]): string {
  return element("g", { transform: `translate(${x} ${y})` }, ...children);
}

/** Of a whole document. */
export function sizeOf(svg: string): { width: number; height: number } {
  const [width, height] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg)!.slice(1).map(Number);
  return { width, height };
}

/** A generous guess at the width of Helvetica, since a pure function cannot measure. Ideographs are square. */
export function textWidth(content: string, size: number): number {
  const widths = [...content].map((sign) =>
    sign > "\u2e7f" ? 1 : /[A-Z@%mw]/.test(sign) ? 0.78 : /[ .,:;()iljtfr]/.test(sign) ? 0.3 : 0.56,
  );
  return size * widths.reduce((sum, width) => sum + width, 0);
}

/** Cut short, with an ellipsis, where it would be wider than `width`. */
export function fitted(content: string, size: number, width: number): string {
  if (textWidth(content, size) <= width) return content;
  const signs = [...content];
  while (signs.length > 0 && textWidth(`${signs.join("")}…`, size) > width) signs.pop();
  return `${signs.join("")}…`;
}

/** Broken at spaces into lines that fit `width`. */
export function wrapped(content: string, size: number, width: number): string[] {
  const lines: string[] = [];
  for (const word of content.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(fitted(word, size, width));
  }
  return lines;
}
