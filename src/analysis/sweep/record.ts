import * as z from "zod/mini";
import { InputError, quote } from "../../schema/errors";
import { parseShape } from "../../schema/formats/parseExperiment";
import type { Metrics } from "../../schema/messages/report";
import type { JobError, JobResult } from "../../schema/sweeps/sweep";
import { trackOf, type Track } from "../figure/series";
import { outcomeOf, type Outcome } from "./outcome";

/** A run as a sweep stores it. JSON leaves it unchanged. */
export interface RunRecord {
  /** `stopped` is by `earlyStop`. Only the page has records of runs that are still `running`. */
  readonly status: "finished" | "stopped" | "running" | JobError["kind"];
  readonly error?: string;
  /** −1 if it failed before step 0. */
  readonly lastStep: number;
  readonly tracks: Readonly<Record<string, Track>>;
  /** The first release measured only on schedule, and its records lack this. */
  readonly measuredAtEnd?: boolean;
}

/** What stays in memory of a run: the tracks that are drawn, and every metric as last measured. */
export interface Digest extends RunRecord {
  readonly finals: Metrics;
  /** The last two points of every track. */
  readonly ends: RunRecord["tracks"];
  readonly outcome: Outcome;
}

// A record can hold millions of numbers, so its lists are checked in a plain loop.
const LIST = z.custom<never[]>(Array.isArray);
const RECORD = z.object({
  status: z.enum(["finished", "stopped", "diverged", "failed"]),
  error: z.optional(z.string()),
  lastStep: z.int().check(z.gte(-1)),
  tracks: z.record(z.string(), z.object({ steps: LIST, values: LIST })),
  measuredAtEnd: z.optional(z.boolean()),
});

function isSound({ steps, values }: Track, lastStep: number): boolean {
  return (
    steps.length === values.length &&
    steps.every((step, i) => Number.isInteger(step) && step > (steps[i - 1] ?? -1) && step <= lastStep) &&
    values.every((value) => value === null || Number.isFinite(value))
  );
}

/** A stored record of a run that was to end at step `steps`. */
export function parseRecord(given: unknown, steps: number): RunRecord {
  const record = parseShape(RECORD, given);
  const { status, lastStep, tracks } = record;
  if (lastStep > steps || (status === "finished" && lastStep < steps))
    throw new InputError(`It ends at step ${lastStep}, and the sweep's runs end at step ${steps}.`);
  const unsound = Object.keys(tracks).find((key) => !isSound(tracks[key], lastStep));
  if (unsound !== undefined) throw new InputError(`Its values of ${quote(unsound)} do not fit their steps.`);
  return record;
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
    measuredAtEnd: true,
  };
}

function sliced({ steps, values }: Track, start: number, end?: number): Track {
  return { steps: steps.slice(start, end), values: values.slice(start, end) };
}

function endingIn(
  record: RunRecord & Pick<Digest, "outcome">,
  ends: readonly (readonly [string, Track])[],
): Digest {
  const finals = ends.map(([key, { values }]) => [key, values.at(-1) ?? null]);
  return { ...record, ends: Object.fromEntries(ends), finals: Object.fromEntries(finals) };
}

export function digestOf(record: RunRecord, drawn: readonly string[]): Digest {
  const tracks = Object.entries(record.tracks);
  return endingIn(
    {
      ...record,
      outcome: outcomeOf(record),
      tracks: Object.fromEntries(tracks.filter(([key]) => drawn.includes(key))),
    },
    tracks.map(([key, track]) => [key, sliced(track, -2)]),
  );
}

/**
 * A sweep that the first release began has runs that were last measured before their end. The runs added since
 * then count at that same step, so that no mean mixes two steps.
 */
export function aligned(digests: Digests): Digests {
  const older = digests.find((digest) => digest?.status === "finished" && !digest.measuredAtEnd);
  if (!older) return digests;
  return digests.map((digest) => {
    if (digest?.status !== "finished" || !digest.measuredAtEnd) return digest;
    const ends = Object.entries(digest.ends).map(([key, end]): [string, Track] => [
      key,
      end.steps[0] === older.ends[key]?.steps.at(-1) ? sliced(end, 0, 1) : end,
    ]);
    return endingIn(digest, ends);
  });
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
