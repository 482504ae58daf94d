/** The runs of a set as a folder or the browser keeps them, and the one way to read them back. */
import * as z from "zod/mini";
import { InputError, quote } from "../../config/errors";
import { parseShape } from "../../formats/parseExperiment";
import type { SweepRun } from "../plan/runs";
import type { Track } from "../../analysis/figure/series";
import { digestOf, type Digest, type RunRecord } from "./record";

/** The first release measured only on schedule, and its records lack the mark. */
export type StoredRecord = RunRecord & { readonly measuredAtEnd?: boolean };

export interface RunStore {
  load(run: SweepRun): Promise<StoredRecord | undefined>;
  save(run: SweepRun, record: StoredRecord): Promise<void>;
}

export const storedOf = (record: RunRecord): StoredRecord => ({ ...record, measuredAtEnd: true });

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
export function parseRecord(given: unknown, steps: number): StoredRecord {
  const record = parseShape(RECORD, given);
  const { status, lastStep, tracks } = record;
  if (lastStep > steps || (status === "finished" && lastStep < steps))
    throw new InputError(`It ends at step ${lastStep}, and its arm ends at step ${steps}.`);
  const unsound = Object.keys(tracks).find((key) => !isSound(tracks[key], lastStep));
  if (unsound !== undefined) throw new InputError(`Its values of ${quote(unsound)} do not fit their steps.`);
  return record;
}

/** The digests of those of these runs that are stored, with the tracks of the metrics that are `drawn`. */
export async function readDigests(
  runs: readonly SweepRun[],
  store: RunStore,
  drawn: readonly string[],
): Promise<Digest[]> {
  const digests: Digest[] = [];
  const measuredAtEnd: SweepRun[] = [];
  let older: Digest | undefined;
  for (const run of runs) {
    const record = await store.load(run);
    if (!record) continue;
    digests[run.index] = digestOf(record, drawn);
    if (record.status !== "finished") continue;
    if (record.measuredAtEnd) measuredAtEnd.push(run);
    else older ??= digests[run.index];
  }
  // In a sweep that the first release began, later runs count at the older ones' step, so that no mean mixes two.
  const finalPoint = (key: string, { steps }: Track): number =>
    steps.length > 1 && steps.at(-2) === older!.finalSteps[key] ? -2 : -1;
  for (const run of older ? measuredAtEnd : [])
    digests[run.index] = digestOf((await store.load(run))!, drawn, finalPoint);
  return digests;
}
