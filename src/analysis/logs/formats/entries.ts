// What the lines of a log say of one run, kept in the file's order and read back by step.
import { isValidation, type Range } from "../keys";
import { clear, type Cursor, type Part } from "../run";
import { Tape } from "./tape";

export const LAST_STEP = 2 ** 32 - 1;
const END = 0;

/** On the tape, an entry is its step less the one before (mod 2³²), pairs of key + 1 and value, and `END`. */
export class Entries {
  /** By key. */
  readonly ranges: Range[] = [];
  /** For a run whose steps are known only later: those that it was given are indices of these. */
  steps?: readonly number[];
  private readonly tape = new Tape();
  private count = 0;
  private step = 0;
  private stepBefore = 0;
  private open = false;

  constructor(
    readonly format: string,
    public name?: string,
  ) {}

  /** Begins an entry, which takes no room unless a value follows. */
  begin(step: number): void {
    if (this.open) this.tape.writeWhole(END);
    this.open = false;
    this.step = step;
  }

  /** NaN is a gap, and either infinity a value that was logged as not finite. */
  put(key: number, value: number): void {
    const { tape } = this;
    if (Number.isNaN(value)) return;
    if (!this.open) {
      tape.writeWhole((this.step - this.stepBefore) >>> 0);
      this.stepBefore = this.step;
      this.count++;
      this.open = true;
    }
    tape.writeWhole(key + 1);
    tape.writeValue(value === -Infinity ? Infinity : value);
    const range = (this.ranges[key] ??= { low: Infinity, high: -Infinity });
    if (!Number.isFinite(value)) return;
    if (value < range.low) range.low = value;
    if (value > range.high) range.high = value;
  }

  /** Ends the entry in hand, and gives all so far. Keys were given as indices of `allKeys`. */
  numbers(allKeys: readonly string[]): Pick<Part, "ranges" | "first" | "last" | "cursor"> {
    this.begin(0);
    const { tape } = this;
    tape.position = 0;
    // A place on the tape and a step for every entry, in order of step and then of place.
    const index = new Uint32Array(2 * this.count);
    let ordered = true;
    for (let at = 0, given = 0; at < index.length; at += 2) {
      given = (given + tape.readWhole()) >>> 0;
      index[at] = tape.position;
      index[at + 1] = this.steps?.[given] ?? given;
      ordered &&= at === 0 || index[at + 1] >= index[at - 1];
      while (tape.readWhole() !== END) tape.readValue();
    }
    // Each pair is one little-endian number, and sorting those needs neither a comparator nor a copy.
    if (!ordered) new BigUint64Array(index.buffer).sort();
    return {
      ranges: new Map(this.ranges.flatMap((range, key) => [[allKeys[key], { ...range }]])),
      first: index[1] ?? 0,
      last: index.at(-1) ?? 0,
      cursor: (keys) => cursorOver(tape, index, allKeys, keys),
    };
  }
}

function cursorOver(
  tape: Tape,
  index: Uint32Array,
  allKeys: readonly string[],
  keys: readonly string[],
): Cursor {
  const places = allKeys.map((key) => keys.indexOf(key));
  const training = keys.map((key) => !isValidation(key));
  let at = 0;

  /**
   * Whether the next entry trains its step again, and so replaces all that was said of it. Otherwise it adds to
   * it, as does the validation with which a resumed job begins.
   */
  function repeats(values: Float64Array): boolean {
    tape.position = index[at];
    for (let key = tape.readWhole(); key !== END; key = tape.readWhole()) {
      const place = places[key - 1];
      if (Number.isFinite(tape.readValue()) && training[place] && !Number.isNaN(values[place])) return true;
    }
    return false;
  }

  return {
    step: index[1] ?? Infinity,
    read(values) {
      let repeated = false;
      clear(values);
      for (const first = at; at < index.length && index[at + 1] === this.step; at += 2) {
        if (at > first && repeats(values)) {
          repeated = true;
          clear(values);
        }
        tape.position = index[at];
        for (let key = tape.readWhole(); key !== END; key = tape.readWhole()) {
          const value = tape.readValue();
          if (places[key - 1] >= 0) values[places[key - 1]] = value;
        }
      }
      this.step = at < index.length ? index[at + 1] : Infinity;
      return repeated;
    },
  };
}
