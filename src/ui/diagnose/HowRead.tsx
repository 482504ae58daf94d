import type { ReactElement } from "react";
import { describeSkipped } from "../../analysis/logs/file";
import type { LogSummary } from "../../analysis/logs/messages";
import type { RunReport } from "../../analysis/logs/report";
import { counted, listed } from "../../analysis/diagnosis/words";
import { ColumnPickers } from "./ColumnPickers";
import type { Choice } from "./opened";
import { Points } from "./Verdict";

/** Which files and columns a report rests on, with the means to correct that. */
export function HowRead({
  log,
  report,
}: {
  log: LogSummary & { choice: Choice };
  report: RunReport;
}): ReactElement {
  const { choice, skipped } = log;
  const found = (key: string): string | undefined =>
    key in choice.mapping
      ? undefined
      : (report.sources[key]?.join(", ") ?? (report.charts.includes(key) ? key : undefined));
  return (
    <div className="stack small">
      <Points title="How the log was read" items={[`From ${listed(report.files, 5)}.`, ...report.caveats]} />
      {skipped.length > 0 && (
        <details>
          <summary>{counted(skipped.length, "file")} skipped</summary>
          <Points items={describeSkipped(skipped)} />
        </details>
      )}
      {choice.columns && (
        <details open={report.columns !== undefined || Object.keys(choice.mapping).length > 0}>
          <summary>Say which column is which</summary>
          <ColumnPickers choice={choice} found={found} />
        </details>
      )}
      {report.keysToLog.length > 0 && (
        <details>
          <summary>Keys to log, for a surer verdict</summary>
          <Points
            items={report.keysToLog.map((key) => (
              <code>{key}</code>
            ))}
          />
        </details>
      )}
    </div>
  );
}
