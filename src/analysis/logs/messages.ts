import type { Curve } from "./curves";
import type { Findings } from "./findings";

export interface LogSummary {
  readonly format: string;
  readonly notes: readonly string[];
  readonly runs: readonly Findings[];
}

/** The page's worker. It reads one file and keeps its numbers, so that the page holds only what it shows. */
export interface LogWorker {
  /** Progress is the share of the file that has been read. */
  read(file: File, onProgress: (share: number) => void): Promise<LogSummary>;
  /** By key, for the run with this index. */
  curves(run: number): Record<string, Curve>;
}
