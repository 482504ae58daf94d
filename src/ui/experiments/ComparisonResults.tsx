import { useMemo, type ReactElement } from "react";
import {
  differencesOf,
  HEADINGS,
  rowsOf,
  type ComparisonResults as Compared,
} from "../../analysis/sweep/differences";
import { describeMetric } from "../../schema/metrics";
import { pageRegistry } from "../state";
import styles from "./sweep.module.css";

export function DifferencesTable({ plan, digests, metrics }: Compared): ReactElement {
  const scored = useMemo(() => differencesOf({ plan, digests, metrics }), [plan, digests, metrics]);
  return (
    <div className={styles.table} role="region" aria-label="Differences from the baseline" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {HEADINGS.map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        {scored.map((score, place) => (
          <tbody key={place}>
            <tr>
              <th scope="rowgroup" colSpan={HEADINGS.length}>
                {score.task.title} · {describeMetric(score.metric, pageRegistry()).label}
              </th>
            </tr>
            {rowsOf(score).map((cells) => (
              <tr key={cells[0]}>
                {cells.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
