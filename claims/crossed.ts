import type { Claim, Panel, PaperFigure } from "../src/sweeps/claims/claim";
import { SUCCESS } from "./setups";

/** An arm for each pair, named "row, column". */
export function crossed(rows: Claim["arms"], columns: Claim["arms"]): Claim["arms"] {
  return Object.fromEntries(
    Object.entries(rows).flatMap(([row, first]) =>
      Object.entries(columns).map(([column, second]) => [`${row}, ${column}`, { ...first, ...second }]),
    ),
  );
}

/** Success on crossed arms: a panel for each task, with a line for each column. */
export function panelsByTask(tasks: readonly string[], columns: readonly string[]): Panel[] {
  return tasks.map((task) => ({
    title: `Success on ${task}`,
    metric: SUCCESS,
    lines: Object.fromEntries(columns.map((column) => [column, `${task}, ${column}`])),
  }));
}

/** The same in a paper's figure, whose panels and series have the names of the tasks and the columns. */
export function curvesByTask(tasks: readonly string[], columns: readonly string[]): PaperFigure["curves"] {
  return Object.fromEntries(
    tasks.flatMap((task) => columns.map((column) => [`${task}, ${column}`, { [SUCCESS]: [task, column] }])),
  );
}
