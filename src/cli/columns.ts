/** Rows of cells as aligned text. */
export function columns(lines: readonly (readonly string[])[]): string {
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const padded = lines.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] + 3)));
  return padded.map((cells) => cells.join("").trimEnd()).join("\n");
}
