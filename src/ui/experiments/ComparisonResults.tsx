import { useMemo, useState, type ReactElement } from "react";
import { COMPARISON_FIGURES } from "../../analysis/sweep/comparisonFigures";
import {
  differencesOf,
  differenceText,
  scoresOf,
  scoreText,
  verdictText,
  type Scored,
} from "../../analysis/sweep/differences";
import { metricKeys } from "../../analysis/sweep/record";
import type { Comparison } from "../../schema/sweeps/comparison";
import { describeMetric } from "../../schema/metrics";
import type { Plan } from "../../schema/sweeps/runs";
import { Select } from "../kit";
import { sweeper, useSweep } from "./actions";
import { Downloads } from "./Downloads";
import { ComparisonFigures } from "./Figures";
import { Runs } from "./Runs";
import styles from "./sweep.module.css";

const OWN_METRIC = "own";

function Table({ scored, baseline }: { scored: readonly Scored[]; baseline: string }): ReactElement {
  const header = ["Task", "Arm", "Seeds done", "Mean", baseline, "Difference [95% interval]", "Verdict"];
  return (
    <div className={styles.table} role="region" aria-label="Differences from the baseline" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {header.map((title, place) => (
              <th key={place}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {scored.flatMap(({ task, metric, rows, decimals }) =>
            rows.map((row) => (
              <tr key={row.place}>
                <td>
                  {task.title} <span className="muted">· {describeMetric(metric).label}</span>
                </td>
                <td>{row.arm}</td>
                <td>{row.seeds}</td>
                <td>{scoreText(row.mean, decimals)}</td>
                <td>{scoreText(row.baselineMean, decimals)}</td>
                <td>{differenceText(row)}</td>
                <td>{verdictText(row)}</td>
              </tr>
            )),
          )}
        </tbody>
      </table>
    </div>
  );
}

export function ComparisonResults({ plan }: { plan: Plan<Comparison> }): ReactElement {
  const digests = useSweep((state) => state.digests);
  const metrics = useSweep((state) => state.metrics);
  const pages = useMemo(() => COMPARISON_FIGURES.curves.pages(plan), [plan]);
  const [page, setPage] = useState(0);
  const arms = pages[page];
  const scored = useMemo(() => differencesOf({ plan, digests, metrics }), [plan, digests, metrics]);
  const keys = useMemo(() => [...new Set([...metrics, ...metricKeys(digests)])].sort(), [digests, metrics]);
  const places = scoresOf(plan.sweep, []).flatMap((score) => arms.map((arm) => score.arms[arm]));
  return (
    <>
      <div className={`row ${styles.tools}`}>
        <Select
          showLabel
          label="Score by"
          value={metrics[0] ?? OWN_METRIC}
          options={[
            { value: OWN_METRIC, label: "Each task's own metric" },
            ...keys.map((key) => ({ value: key, label: describeMetric(key).label, description: key })),
          ]}
          onValueChange={(key) => void sweeper.draw(key === OWN_METRIC ? [] : [key])}
        />
        {pages.length > 1 && (
          <Select
            showLabel
            label="Curves and runs of"
            value={String(page)}
            options={pages.map((some, place) => ({
              value: String(place),
              label: `Arms ${some[1]}–${some.at(-1)}`,
            }))}
            onValueChange={(value) => setPage(Number(value))}
          />
        )}
        <Downloads arm={arms[1]} />
      </div>
      <ComparisonFigures {...{ plan, digests, metrics, arms }} />
      <Table scored={scored} baseline={plan.sweep.arms[0].name} />
      <Runs {...{ plan, digests }} arms={places} />
    </>
  );
}
