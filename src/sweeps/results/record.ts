import type { Metrics } from "../../messages/report";
import type { JobError, JobResult } from "../../messages/job";
import { trackOf, type Track } from "../../analysis/figure/series";
import { endingOf, type Ending } from "./ending";

/** One run of a set, with every metric that it reported. JSON leaves it unchanged. */
export interface RunRecord {
  /** `stopped` is by `earlyStop`. A run that is still `running` is shown, but has no stored record. */
  readonly status: "finished" | "stopped" | "running" | JobError["kind"];
  readonly error?: string;
  /** −1 if it failed before step 0. */
  readonly lastStep: number;
  readonly tracks: Readonly<Record<string, Track>>;
}

/** What stays in memory of a run: the tracks that are drawn, and every metric's final value with its step. */
export interface Digest extends RunRecord {
  readonly finals: Metrics;
  readonly finalSteps: Readonly<Record<string, number | undefined>>;
  readonly ending: Ending;
}

/** A set's digests by run index, with holes where a run has not begun. */
export type Digests = readonly (Digest | undefined)[];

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

/** `finalPoint` gives the place in a track of its final value, which is the last unless it says otherwise. */
export function digestOf(
  record: RunRecord,
  drawn: readonly string[],
  finalPoint: (key: string, track: Track) => number = () => -1,
): Digest {
  const tracks = Object.entries(record.tracks);
  const each = <Value>(read: (track: Track, point: number) => Value): Record<string, Value> =>
    Object.fromEntries(tracks.map(([key, track]) => [key, read(track, finalPoint(key, track))]));
  return {
    ...record,
    tracks: Object.fromEntries(tracks.filter(([key]) => drawn.includes(key))),
    finals: each(({ values }, point) => values.at(point) ?? null),
    finalSteps: each(({ steps }, point) => steps.at(point)),
    ending: endingOf(record),
  };
}

/** Whether a run has its result, and so is never trained again. A divergence is a result. */
export function isSettled(run: Pick<RunRecord, "status"> | undefined): boolean {
  return run !== undefined && run.status !== "failed" && run.status !== "running";
}

/** What a run adds to its arm's summary. */
export function finalOf(digest: Digest | undefined, key: string): number | null {
  return (isSettled(digest) ? digest?.finals[key] : null) ?? null;
}

/** Every metric that any run reported, sorted. */
export function metricKeys(digests: Digests): string[] {
  return [...new Set(digests.flatMap((digest) => Object.keys(digest?.finals ?? {})))].sort();
}
