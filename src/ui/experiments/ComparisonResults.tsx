import { useMemo, useState, type ReactElement } from "react";
import { COMPARISON_FIGURES } from "../../analysis/sweep/comparisonFigures";
import {
  differencesOf,
  HEADINGS,
  rowsOf,
  type ComparisonResults as Compared,
} from "../../analysis/sweep/differences";
import { metricKeys } from "../../analysis/sweep/record";
import { placesOf, type Comparison } from "../../schema/sweeps/comparison";
import { describeMetric } from "../../schema/metrics";
import type { Plan } from "../../schema/sweeps/runs";
import { Select } from "../kit";
import { sweeper, useSweep } from "./actions";
import { Downloads } from "./Downloads";
import { ComparisonFigures } from "./Figures";
import { Runs } from "./Runs";
import styles from "./sweep.module.css";

const OWN_METRIC = "own";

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
                {score.task.title} · {describeMetric(score.metric).label}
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

export function ComparisonResults({ plan }: { plan: Plan<Comparison> }): ReactElement {
  const digests = useSweep((state) => state.digests);
  const metrics = useSweep((state) => state.metrics);
  const pages = useMemo(() => COMPARISON_FIGURES.curves.pages(plan), [plan]);
  const [page, setPage] = useState(0);
  const arms = pages[page];
  const keys = useMemo(() => [...new Set([...metrics, ...metricKeys(digests)])].sort(), [digests, metrics]);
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
      <DifferencesTable {...{ plan, digests, metrics }} />
      <Runs {...{ plan, digests }} arms={placesOf(plan, { arms })} />
    </>
  );
}
