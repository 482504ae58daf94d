// What the lines of a log say, kept in the file's order and read back by run and step.
import { isValidation, sourcesAmong } from "./keys";
import { Tape } from "./tape";

export interface Row {
  step: number;
  /** One for each of the run's keys. NaN where the log has no finite number. */
  readonly values: Float64Array;
  /** Whether a later line replaced an earlier one. */
  repeated: boolean;
}

export interface LoggedRun {
  readonly name: string;
  /** Sorted: ours, and the log's own that stand for some of them. */
  readonly keys: readonly string[];
  /** For each of our keys that the log names otherwise, the keys whose mean it is. */
  readonly sources: Readonly<Record<string, readonly string[]>>;
  /** The steps that have a value, rising. It gives one object over and over, so copy what must last. */
  rows(): Iterable<Row>;
}

export const LAST_STEP = 2 ** 32 - 1;
const END = 0;

/** On the tape, an entry is its run, its step less the one before (mod 2³²), pairs of key + 1 and value, and `END`. */
export class Entries {
  private readonly tape = new Tape();
  /** By run: how many entries it has, and which keys have a number. */
  private readonly tallies: { count: number; readonly seen: boolean[] }[] = [];
  private run = 0;
  private step = 0;
  private written = false;
  private stepBefore = 0;

  /** Begins an entry, which takes no room unless a value follows. */
  begin(run: number, step: number): void {
    if (this.written) this.tape.writeWhole(END);
    this.written = false;
    this.run = run;
    this.step = step;
  }

  put(key: number, value: number): void {
    const { tape, run } = this;
    const tally = (this.tallies[run] ??= { count: 0, seen: [] });
    if (!this.written) {
      tape.writeWhole(run);
      tape.writeWhole((this.step - this.stepBefore) >>> 0);
      this.stepBefore = this.step;
      tally.count++;
      this.written = true;
    }
    const finite = Number.isFinite(value);
    if (finite) tally.seen[key] = true;
    tape.writeWhole(key + 1);
    tape.writeValue(finite ? value : NaN);
  }

  /** Ends the writing. Runs and keys were given as indices of these two lists. */
  finish(names: readonly string[], allKeys: readonly string[]): LoggedRun[] {
    this.begin(0, 0);
    return this.indices(names.length).map((index, run) => {
      const logged = allKeys.filter((_, key) => this.tallies[run]?.seen[key]);
      const sources = sourcesAmong(logged);
      const keys = [...logged, ...Object.keys(sources)].sort();
      return { name: names[run], keys, sources, rows: () => this.rows(index, allKeys, keys, sources) };
    });
  }

  /** For each run, a place on the tape and a step for every entry, in order of step and then of place. */
  private indices(runs: number): Uint32Array[] {
    const { tape, tallies } = this;
    const indices = Array.from({ length: runs }, (_, run) => new Uint32Array(2 * (tallies[run]?.count ?? 0)));
    const filled = new Uint32Array(runs);
    const unordered = new Set<Uint32Array>();
    let step = 0;
    for (tape.position = 0; tape.position < tape.length;) {
      const run = tape.readWhole();
      step = (step + tape.readWhole()) >>> 0;
      if (filled[run] > 0 && step < indices[run][filled[run] - 1]) unordered.add(indices[run]);
      indices[run][filled[run]] = tape.position;
      indices[run][filled[run] + 1] = step;
      filled[run] += 2;
      while (tape.readWhole() !== END) tape.readValue();
    }
    // Each pair is one little-endian number, and sorting those needs neither a comparator nor a copy.
    for (const { buffer } of unordered) new BigUint64Array(buffer).sort();
    return indices;
  }

  private *rows(
    index: Uint32Array,
    allKeys: readonly string[],
    keys: readonly string[],
    sources: LoggedRun["sources"],
  ): Generator<Row> {
    const { tape } = this;
    const places = allKeys.map((key) => keys.indexOf(key));
    const training = keys.map((key) => !isValidation(key));
    const means = Object.entries(sources).map(([key, from]) => ({
      place: keys.indexOf(key),
      from: from.map((source) => keys.indexOf(source)),
    }));
    const values = new Float64Array(keys.length);
    const row: Row = { step: 0, values, repeated: false };
    for (let at = 0; at < index.length;) {
      row.step = index[at + 1];
      row.repeated = false;
      clear(values);
      for (const first = at; at < index.length && index[at + 1] === row.step; at += 2) {
        if (at > first && this.repeats(index[at], places, training, values)) {
          row.repeated = true;
          clear(values);
        }
        tape.position = index[at];
        for (let key = tape.readWhole(); key !== END; key = tape.readWhole()) {
          const value = tape.readValue();
          if (places[key - 1] >= 0) values[places[key - 1]] = value;
        }
      }
      for (const { place, from } of means) values[place] = meanAt(values, from);
      if (!isClear(values)) yield row;
    }
  }

  /**
   * Whether an entry trains its step again, and so replaces all that was said of it. Otherwise it adds to it,
   * as does the validation with which a resumed job begins.
   */
  private repeats(position: number, places: number[], training: boolean[], values: Float64Array): boolean {
    const { tape } = this;
    tape.position = position;
    for (let key = tape.readWhole(); key !== END; key = tape.readWhole()) {
      if (training[places[key - 1]] && !Number.isNaN(values[places[key - 1]])) return true;
      tape.readValue();
    }
    return false;
  }
}

// For a row's few values, plain loops are much faster than `fill` and `some`.
function clear(values: Float64Array): void {
  for (let place = 0; place < values.length; place++) values[place] = NaN;
}

function isClear(values: Float64Array): boolean {
  for (let place = 0; place < values.length; place++) if (!Number.isNaN(values[place])) return false;
  return true;
}

/** The mean of the numbers at these places, or NaN if there is none. */
function meanAt(values: Float64Array, places: readonly number[]): number {
  let sum = 0;
  let count = 0;
  for (const place of places) {
    if (Number.isNaN(values[place])) continue;
    sum += values[place];
    count++;
  }
  return sum / count;
}
