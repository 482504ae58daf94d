/** More rows of labels than this would hide the curves. */
const MOST_ROWS = 4;

/**
 * The row of each marker's label, so that labels within `near` steps of each other do not overprint. The latest
 * markers choose first, and one that finds no free row has no label.
 */
export function labelRows(steps: readonly number[], near: number): (number | undefined)[] {
  const rows: (number | undefined)[] = steps.map(() => undefined);
  const earliest = Array<number>(MOST_ROWS).fill(Infinity);
  for (const index of [...steps.keys()].sort((a, b) => steps[b] - steps[a])) {
    const row = earliest.findIndex((taken) => taken - steps[index] >= near);
    if (row < 0) continue;
    rows[index] = row;
    earliest[row] = steps[index];
  }
  return rows;
}
