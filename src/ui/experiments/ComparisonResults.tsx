import { useMemo, type ReactElement } from "react";
import { differencesOf, HEADINGS, rowsOf, type ComparisonResults } from "../../sweeps/results/differences";
import { describeMetric } from "../../messages/metrics";
import { pageRegistry } from "../state";
import { Table } from "../kit";

/** A table for each task, whose title heads the column of arms. */
export function DifferencesTable({ plan, digests, metrics }: ComparisonResults): ReactElement[] {
  const scored = useMemo(() => differencesOf({ plan, digests, metrics }), [plan, digests, metrics]);
  return scored.map((score) => {
    const title = `${score.task.title} · ${describeMetric(score.metric, pageRegistry()).label}`;
    return <Table key={title} label={title} header={HEADINGS.with(0, title)} rows={rowsOf(score)} />;
  });
}
