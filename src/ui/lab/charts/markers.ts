import type { Arm } from "../../../formats/experiment";
import type { Marker } from "../../state";

/** More rows of labels than this would hide the curves. */
export const MOST_ROWS = 4;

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

/** A marker's label. Where an arm's parent changed the same at the same step, a plus sign stands for that. */
export function shortLabel(
  { armId, step, label }: Marker,
  markers: readonly Marker[],
  arms: readonly Arm[],
): string {
  const parent = arms.find(({ id }) => id === armId)?.fork?.parent;
  const shared =
    markers.find((other) => other.armId === parent && other.step === step)?.label.split(", ") ?? [];
  const parts = label.split(", ");
  const own = parts.filter((part) => !shared.includes(part));
  const extendsParent = shared.length > 0 && own.length > 0 && shared.every((part) => parts.includes(part));
  // The marker stands at a ramp's first step.
  return (extendsParent ? `+ ${own.join(", ")}` : label).replace(/over steps \d+–/g, "by step ");
}
