// What the lines of a log say, kept in the file's order and read back by run and step.
import { isValidation, type Range } from "../keys";
import { clear, type Cursor, type Part } from "../run";
import { Tape } from "./tape";

export const LAST_STEP = 2 ** 32 - 1;
const END = 0;

export type Numbers = Pick<Part, "ranges" | "first" | "last" | "cursor">;

/** On the tape, an entry is its run, its step less the one before (mod 2³²), pairs of key + 1 and value, and `END`. */
export class Entries {
  private readonly tape = new Tape();
  /** By run: how many entries it has, and the range of each key that it has. */
  private readonly tallies: { count: number; readonly ranges: Range[] }[] = [];
  private readonly renumbered = new Map<number, readonly number[]>();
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

  /** NaN is a gap, and Infinity a value that was logged as not finite. */
  put(key: number, value: number): void {
    const { tape, run } = this;
    const tally = (this.tallies[run] ??= { count: 0, ranges: [] });
    if (!this.written) {
      tape.writeWhole(run);
      tape.writeWhole((this.step - this.stepBefore) >>> 0);
      this.stepBefore = this.step;
      tally.count++;
      this.written = true;
    }
    tape.writeWhole(key + 1);
    tape.writeValue(value === -Infinity ? Infinity : value);
    if (Number.isNaN(value)) return;
    const range = (tally.ranges[key] ??= { low: Infinity, high: -Infinity });
    if (!Number.isFinite(value)) return;
    if (value < range.low) range.low = value;
    if (value > range.high) range.high = value;
  }

  /** For a run whose steps are known only at the end: those that it was given are indices of `steps`. */
  renumber(run: number, steps: readonly number[]): void {
    this.renumbered.set(run, steps);
  }

  get isEmpty(): boolean {
    return this.tallies.every(({ ranges }) => ranges.length === 0);
  }

  /** Ends the entry in hand, and gives all so far. Keys were given as indices of `allKeys`. */
  numbers(runs: number, allKeys: readonly string[]): Numbers[] {
    this.begin(0, 0);
    return this.indices(runs).map((index, run) => {
      const ranges = new Map<string, Range>();
      this.tallies[run]?.ranges.forEach((range, key) => ranges.set(allKeys[key], { ...range }));
      const cursor = (keys: readonly string[]): Cursor => new TapeCursor(this.tape, index, allKeys, keys);
      return { ranges, first: index[1] ?? 0, last: index.at(-1) ?? 0, cursor };
    });
  }

  /** For each run, a place on the tape and a step for every entry, in order of step and then of place. */
  private indices(runs: number): Uint32Array[] {
    const { tape, tallies } = this;
    const indices = Array.from({ length: runs }, (_, run) => new Uint32Array(2 * (tallies[run]?.count ?? 0)));
    const renumbered = indices.map((_, run) => this.renumbered.get(run));
    const filled = new Uint32Array(runs);
    const unordered = new Set<Uint32Array>();
    let given = 0;
    for (tape.position = 0; tape.position < tape.length;) {
      const run = tape.readWhole();
      given = (given + tape.readWhole()) >>> 0;
      const step = renumbered[run]?.[given] ?? given;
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
}

class TapeCursor implements Cursor {
  step: number;
  private at = 0;
  private readonly places: readonly number[];
  private readonly training: readonly boolean[];

  constructor(
    private readonly tape: Tape,
    private readonly index: Uint32Array,
    allKeys: readonly string[],
    keys: readonly string[],
  ) {
    this.step = index.length > 0 ? index[1] : Infinity;
    this.places = allKeys.map((key) => keys.indexOf(key));
    this.training = keys.map((key) => !isValidation(key));
  }

  read(values: Float64Array): boolean {
    const { tape, index, places, step } = this;
    let repeated = false;
    let { at } = this;
    clear(values);
    for (const first = at; at < index.length && index[at + 1] === step; at += 2) {
      if (at > first && this.repeats(index[at], values)) {
        repeated = true;
        clear(values);
      }
      tape.position = index[at];
      for (let key = tape.readWhole(); key !== END; key = tape.readWhole()) {
        const value = tape.readValue();
        if (places[key - 1] >= 0 && !Number.isNaN(value)) values[places[key - 1]] = value;
      }
    }
    this.at = at;
    this.step = at < index.length ? index[at + 1] : Infinity;
    return repeated;
  }

  /**
   * Whether an entry trains its step again, and so replaces all that was said of it. Otherwise it adds to it,
   * as does the validation with which a resumed job begins.
   */
  private repeats(position: number, values: Float64Array): boolean {
    const { tape, places, training } = this;
    tape.position = position;
    for (let key = tape.readWhole(); key !== END; key = tape.readWhole()) {
      const place = places[key - 1];
      if (Number.isFinite(tape.readValue()) && training[place] && !Number.isNaN(values[place])) return true;
    }
    return false;
  }
}
