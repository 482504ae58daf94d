import type { Metrics } from "../../schema/report";
import type { JobError, JobResult } from "../../schema/sweep";
import { trackOf, type Track } from "../figure/series";

/** A run as a sweep stores it. JSON leaves it unchanged. */
export interface RunRecord {
  /** `stopped` is by `earlyStop`. Only the page has records of runs that are still `running`. */
  readonly status: "finished" | "stopped" | "running" | JobError["kind"];
  readonly error?: string;
  /** −1 if it failed before step 0. */
  readonly lastStep: number;
  readonly tracks: Readonly<Record<string, Track>>;
}

/** What stays in memory of a run: the tracks that are drawn, and every metric as last measured. */
export interface Digest extends RunRecord {
  readonly finals: Metrics;
}

/** With `only`, it keeps just those metrics. */
export function recordOf({ reports, error }: JobResult, only?: readonly string[]): RunRecord {
  const keys = new Set(only ?? reports.flatMap(({ metrics }) => Object.keys(metrics)));
  const tracks = [...keys].sort().map((key) => {
    const { steps, values } = trackOf(reports, key);
    return [key, { steps, values: values.map((value) => (Number.isFinite(value) ? value : null)) }];
  });
  return {
    status: error?.kind ?? (reports.at(-1)?.stopped ? "stopped" : "finished"),
    ...(error && { error: error.message }),
    lastStep: reports.length - 1,
    tracks: Object.fromEntries(tracks),
  };
}

export function digestOf(record: RunRecord, drawn: readonly string[]): Digest {
  const tracks = Object.entries(record.tracks);
  return {
    ...record,
    tracks: Object.fromEntries(tracks.filter(([key]) => drawn.includes(key))),
    finals: Object.fromEntries(tracks.map(([key, { values }]) => [key, values.at(-1) ?? null])),
  };
}

/** Whether a run has its result, and so is never trained again. A divergence is a result. */
export function isSettled(run: Pick<RunRecord, "status"> | undefined): boolean {
  return run !== undefined && run.status !== "failed" && run.status !== "running";
}

/** A sweep's digests by run index, with holes where a run has not begun. */
export type Digests = readonly (Digest | undefined)[];

/** What a run adds to its arm's summary. */
export function finalOf(digest: Digest | undefined, key: string): number | null {
  return (isSettled(digest) ? digest?.finals[key] : null) ?? null;
}

/** Every metric that any run reported, sorted. */
export function metricKeys(digests: Digests): string[] {
  const keys = new Set<string>();
  for (const digest of digests) for (const key in digest?.finals) keys.add(key);
  return [...keys].sort();
}
