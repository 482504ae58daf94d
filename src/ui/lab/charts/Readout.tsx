import type { ReactElement } from "react";
import { ArmMark } from "../../kit";
import { lab, useLab, useSeries } from "../../state";
import { armColour } from "../../kit/theme/arms";
import { formatShare, formatSteps, formatValue } from "../../kit/format";
import { LogMark, useLaid } from "./LaidLog";
import { indexAt, valueOn } from "./lines";
import { useChartView } from "./chartView";
import type { ChartSpec } from "./stories";
import styles from "./readout.module.css";

function Value({ text }: { text: string }): ReactElement {
  return (
    <dd data-wordy={text === "unavailable"} data-long={text.length > 4}>
      {text}
    </dd>
  );
}

/** Each arm's value at the cursor or under the pointer, over the step at which it was measured. */
export function Readout({ spec }: { spec: ChartSpec }): ReactElement {
  const { key, beside } = spec;
  const series = useSeries(key);
  const cursor = useLab((state) => state.cursor);
  const log = useLaid((state) => state.log);
  const step = useChartView((state) => state.hovered) ?? cursor;
  const logged = log?.lines[key];
  const logValue = logged && step <= log.lastStep ? valueOn(logged, step) : undefined;
  const rows = series.map(({ arm }) => ({ arm, measured: lab.measurement(arm.id, key, step) }));
  const steps = rows.flatMap(({ measured }) => measured?.step ?? []);
  if (logged && logValue !== undefined) steps.push(logged[0][indexAt(logged[0], step)]);
  const format = spec.share ? formatShare : formatValue;
  return (
    <div
      className={`${styles.readout} numeric`}
      data-arms={rows.length + (logged ? 1 : 0)}
      data-beside={!!beside}
    >
      {beside && (
        <p className={styles.heads} aria-hidden>
          {beside.heads[0]} <span className={styles.beside}>{beside.heads[1]}</span>
        </p>
      )}
      <dl>
        {rows.map(({ arm, measured }) => (
          <div key={arm.id} style={{ color: armColour(arm.colour) }}>
            <dt>
              <ArmMark index={arm.colour} />
              <span className={styles.name}>{arm.name}</span>
            </dt>
            <Value text={format(measured?.value)} />
            {beside && (
              <dd className={styles.beside}>
                <span className="visually-hidden">{beside.name} </span>
                {format(lab.measurement(arm.id, beside.key, step)?.value)}
              </dd>
            )}
          </div>
        ))}
        {logged && (
          <div>
            <dt>
              <LogMark />
              <span className={styles.name}>Log</span>
            </dt>
            <Value text={format(logValue)} />
          </div>
        )}
      </dl>
      <p className="step-note">{formatSteps(steps)}</p>
    </div>
  );
}
