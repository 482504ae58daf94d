// A logged run: what one or more files say of it, step by step, under our keys as well as their own.
import type { Mapping } from "../read/cells";
import type { RolloutReport } from "../rollouts/report";
import { originsAmong, showsFilter, type Origin, type Range } from "./keys";
import { trainerOf, type Trainer } from "./trainers";

export interface Row {
  step: number;
  /** One for each of the run's keys. NaN where nothing is logged, and Infinity where "nan" or "inf" is. */
  readonly values: Float64Array;
  /** Whether a later line replaced an earlier one. */
  repeated: boolean;
}

/** Walks through the steps of a part, rising. */
export interface Cursor {
  /** The step that is next. Infinity at the end. */
  step: number;
  /** Fills `values` with that step's and moves on. True if the step was logged more than once. */
  read(values: Float64Array): boolean;
}

/** What one file says of one run. */
export interface Part {
  readonly file: string;
  /** Rollouts come in many files, of which `file` is the first. */
  readonly moreFiles?: readonly string[];
  /** Such as "console output". */
  readonly format: string;
  /** The run's name, if the file gives one. */
  readonly name?: string;
  /** All that the file has, of use or not. */
  readonly columns: readonly string[];
  /** The keys that were read. */
  readonly ranges: ReadonlyMap<string, Range>;
  readonly first: number;
  readonly last: number;
  /** Each value goes to the place that its key has in `keys`. */
  cursor(keys: readonly string[]): Cursor;
}

export interface LoggedRun {
  readonly name: string;
  /** By their first steps. Where two have a value for the same step, the later one's stands. */
  readonly parts: readonly Part[];
  readonly trainer: Trainer;
  readonly filtered: boolean;
  readonly columns: readonly string[];
  /** Of the keys that were read. */
  readonly ranges: ReadonlyMap<string, Range>;
  /** Sorted: ours, and the log's own that were read. */
  readonly keys: readonly string[];
  /** For each of our keys that the log names otherwise. */
  readonly origins: Readonly<Record<string, Origin>>;
  /** What its rollouts say, if it has any. */
  readonly text?: RolloutReport;
  /** The steps that have a value, rising. It gives one object over and over, so copy what must last. */
  rows(): Iterable<Row>;
}

// For a row's few values, plain loops are much faster than `fill` and `some`.
export function clear(values: Float64Array): void {
  for (let place = 0; place < values.length; place++) values[place] = NaN;
}

function isClear(values: Float64Array): boolean {
  for (let place = 0; place < values.length; place++) if (!Number.isNaN(values[place])) return false;
  return true;
}

/** The mean of the finite numbers at these places. Without one, it is Infinity or NaN, as they are. */
function meanAt(values: Float64Array, places: readonly number[]): number {
  let sum = 0;
  let count = 0;
  let otherwise = NaN;
  for (const place of places) {
    if (values[place] === Infinity) otherwise = Infinity;
    if (!Number.isFinite(values[place])) continue;
    sum += values[place];
    count++;
  }
  return count > 0 ? sum / count : otherwise;
}

function workedOut(values: Float64Array, places: readonly number[], by: Origin["by"]): number {
  const mean = meanAt(values, places);
  if (by === undefined || !Number.isFinite(mean)) return mean;
  if (by === "the ratio of") return values[places[0]] / (values[places[1]] || NaN);
  if (by === "the sum of") return places.reduce((sum, place) => sum + (values[place] || 0), 0);
  // Rounded, so that 1 − 0.81 is 0.19.
  return Math.round(1e12 * (1 - mean)) / 1e12;
}

function merged(cursors: readonly Cursor[], width: number): Cursor {
  const own = new Float64Array(width);
  const next = (): number => cursors.reduce((least, { step }) => Math.min(least, step), Infinity);
  return {
    step: next(),
    read(values) {
      let repeated = false;
      clear(values);
      for (const cursor of cursors) {
        if (cursor.step !== this.step) continue;
        repeated = cursor.read(own) || repeated;
        for (let place = 0; place < width; place++) if (!Number.isNaN(own[place])) values[place] = own[place];
      }
      this.step = next();
      return repeated;
    },
  };
}

function* rowsOf(
  parts: readonly Part[],
  keys: readonly string[],
  origins: LoggedRun["origins"],
): Generator<Row> {
  const cursors = parts.map((part) => part.cursor(keys));
  const cursor = cursors.length === 1 ? cursors[0] : merged(cursors, keys.length);
  const means = Object.entries(origins).map(([key, origin]) => ({
    place: keys.indexOf(key),
    from: origin.keys.map((source) => keys.indexOf(source)),
    by: origin.by,
  }));
  const values = new Float64Array(keys.length);
  const row: Row = { step: 0, values, repeated: false };
  while (cursor.step !== Infinity) {
    row.step = cursor.step;
    row.repeated = cursor.read(values);
    for (const { place, from, by } of means) values[place] = workedOut(values, from, by);
    if (!isClear(values)) yield row;
  }
}

export function runOf(name: string, given: readonly Part[], mapping: Mapping): LoggedRun {
  const parts = given.toSorted((a, b) => a.first - b.first || a.last - b.last);
  const ranges = new Map<string, Range>();
  for (const [key, { low, high }] of parts.flatMap((part) => [...part.ranges])) {
    const known = ranges.get(key) ?? { low, high };
    ranges.set(key, { low: Math.min(low, known.low), high: Math.max(high, known.high) });
  }
  const columns = parts.length === 1 ? parts[0].columns : [...new Set(parts.flatMap((part) => part.columns))];
  const trainer = trainerOf(columns);
  const origins = originsAmong(ranges, trainer, mapping);
  const keys = [...new Set([...ranges.keys(), ...Object.keys(origins)])].sort();
  const filtered = showsFilter(ranges);
  return {
    name,
    parts,
    trainer,
    filtered,
    columns,
    ranges,
    keys,
    origins,
    rows: () => rowsOf(parts, keys, origins),
  };
}
