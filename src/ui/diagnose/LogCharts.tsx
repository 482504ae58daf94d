import { useState, type ReactElement } from "react";
import { labelOf } from "../../analysis/diagnosis/metrics";
import type { RunReport } from "../../analysis/logs/report";
import { Select } from "../kit";
import { LogChart } from "./LogChart";
import type { Shown } from "./opened";
import styles from "./logs.module.css";

/** The report's own charts, and one of any other metric that was read. */
export function LogCharts({ report, curves }: { report: RunReport; curves: Shown["curves"] }): ReactElement {
  const [chosen, setChosen] = useState<string>();
  const drawn = report.charts.filter((key) => curves[key]);
  const copies = drawn.flatMap((key) => (report.sources[key]?.length === 1 ? report.sources[key] : []));
  const others = Object.keys(curves).filter((key) => !drawn.includes(key) && !copies.includes(key));
  const free = [chosen, "text/within", ...others].find((key) => key !== undefined && others.includes(key));
  const options = others.map((key) => {
    const label = labelOf(key);
    return { value: key, label, description: label === key ? undefined : key };
  });
  return (
    <div className={styles.charts}>
      {drawn.map((metric) => (
        <LogChart key={metric} {...{ metric, report, curves }} />
      ))}
      {free !== undefined && (
        <LogChart
          metric={free}
          {...{ report, curves }}
          picker={<Select label="Another metric" value={free} options={options} onValueChange={setChosen} />}
        />
      )}
    </div>
  );
}
