import { X } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { IconButton } from "../../kit";
import type { Line } from "./lines";
import styles from "./charts.module.css";

/** A run from a user's log, to be drawn over the lab's own. */
export interface LogLines {
  readonly name: string;
  readonly lastStep: number;
  /** By the key of the chart that each belongs on. */
  readonly lines: Readonly<Record<string, Line | undefined>>;
  /** Says where a line is not quite the metric of its chart. */
  readonly caveat?: string;
}

export const useLaid = create<{ readonly log?: LogLines }>(() => ({}));

export function LogMark(): ReactElement {
  return (
    <svg className="arm-mark" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden>
      <circle r="0.95" fill="none" stroke="var(--ink)" strokeWidth="0.45" />
    </svg>
  );
}

/** Names the log that lies over the charts, and takes it off. */
export function LaidLog(): ReactElement | null {
  const log = useLaid((state) => state.log);
  if (!log) return null;
  return (
    <div className={styles.laidLog}>
      <LogMark />
      <p className={styles.laidLogText}>
        <strong title={log.name}>Log: {log.name}</strong>
        {log.caveat && <span className="muted">{log.caveat}</span>}
      </p>
      <IconButton
        icon={X}
        size="small"
        label="Remove the log from the charts"
        onClick={() => useLaid.setState({ log: undefined })}
      />
    </div>
  );
}
