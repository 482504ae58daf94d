import { spelledChange } from "../../../sweeps/plan/flags";
import { csvLines } from "../../../sweeps/results/csv";
import type { StoredRun } from "../../../formats/runFile";

/**
 * A row for each arm, seed and step, with a column for each metric. A cell is empty where nothing was measured.
 * It comes in parts, one for each arm and seed, to be joined or put in a Blob.
 */
export function metricsCsv({
  experiment,
  recordings,
}: Pick<StoredRun, "experiment" | "recordings">): string[] {
  const keys = [
    ...new Set([...recordings.values()].flatMap(({ history }) => [...history.columns.keys()])),
  ].sort();
  const parts = experiment.arms.flatMap(({ id, name, changes }) =>
    Array.from({ length: experiment.seeds }, (_, offset) => {
      const reports = recordings.get(id)?.history.reports(Infinity, keys, offset) ?? [];
      const rows = reports.map(({ step, metrics }) => {
        const changed = changes
          .filter((change) => change.step === step)
          .map((change) => (change.ramp ? spelledChange(change) : `${change.path}=${change.value}`));
        return [name, experiment.seed + offset, step, changed.join(" "), ...keys.map((key) => metrics[key])];
      });
      return csvLines(rows);
    }),
  );
  return [csvLines([["arm", "seed", "step", "changes", ...keys]]), ...parts];
}
