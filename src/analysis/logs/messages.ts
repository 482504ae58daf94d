import type { Curve } from "./curves";
import type { Comparison } from "./figure";
import type { Log } from "./folder";
import type { Mapping } from "../read/cells";
import type { RunReport } from "./report";

/** A file with its path, which a `File` loses on its way to a worker. */
export interface Chosen {
  readonly path: string;
  readonly file: Blob;
}

export interface LogSummary extends Omit<Log, "runs"> {
  readonly runs: readonly RunReport[];
  readonly comparison: Comparison;
}

export interface Refused {
  readonly problem: string;
  /** Given if the user could say what they are. */
  readonly columns?: readonly string[];
}

/** The page's worker. It reads one choice of files and keeps its numbers, so that the page holds only what it shows. */
export interface LogWorker {
  /** Progress is the share of the work that is done. */
  read(
    files: readonly Chosen[],
    mapping: Mapping,
    onProgress: (share: number) => void,
  ): Promise<LogSummary | Refused>;
  /** By key, for the run with this index. */
  curves(run: number): Record<string, Curve>;
  /** That run's curves and findings as SVG. */
  figure(run: number): string;
}

/** Where `diagnose --serve` gives the page a `Watched`, or a `Refused` while there is no run. */
export const WATCHED = "watched.json";

/** With what the worker would give of each run. */
export interface Watched extends LogSummary {
  readonly curves: readonly Record<string, Curve>[];
  readonly figures: readonly string[];
}
