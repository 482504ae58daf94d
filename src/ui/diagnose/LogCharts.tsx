import { useState, type ReactElement } from "react";
import { labelOf } from "../../analysis/diagnosis/metrics";
import type { LogSummary } from "../../analysis/logs/messages";
import { Select } from "../kit";
import { LogChart } from "./LogChart";
import type { Shown } from "./opened";
import styles from "./logs.module.css";

/** The report's own charts, and one of any other metric that was read. Two runs share them. */
export function LogCharts({ log, shown }: { log: LogSummary; shown: Shown }): ReactElement {
  const [chosen, setChosen] = useState<string>();
  const { run, curves, other } = shown;
  const report = log.runs[run];
  const wanted = new Set([...report.charts, ...(other ? log.runs[other.run].charts : [])]);
  const drawn = [...wanted].filter((key) => curves[key] ?? other?.curves[key]);
  const copies = drawn.flatMap((key) => (report.sources[key]?.length === 1 ? report.sources[key] : []));
  const others = Object.keys(curves).filter((key) => !drawn.includes(key) && !copies.includes(key));
  const free = [chosen, "text/within", ...others].find((key) => key !== undefined && others.includes(key));
  const options = others.map((key) => {
    const label = labelOf(key);
    return { value: key, label, description: label === key ? undefined : key };
  });
  return (
    <div className={styles.charts}>
      {other && (
        <section className={`${styles.comparison} small`} aria-label="Comparison">
          <p className="row">
            <span className={styles.key}>{report.name}</span>
            <span className={`${styles.key} ${styles.other}`}>{log.runs[other.run].name}</span>
          </p>
          <p>{log.comparison.sentences}</p>
        </section>
      )}
      {drawn.map((metric) => (
        <LogChart key={metric} {...{ metric, log, shown }} />
      ))}
      {free !== undefined && (
        <LogChart
          metric={free}
          {...{ log, shown }}
          picker={<Select label="Another metric" value={free} options={options} onValueChange={setChosen} />}
        />
      )}
    </div>
  );
}
