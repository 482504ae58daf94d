// What the readers of all formats share: names of runs and keys, and the numbers under them.
import { InputError, quote } from "../../../config/errors";
import { uniqueNames } from "../../diagnosis/words";
import { detached, isClosed, parseValue, type Mapping } from "../../read/cells";
import { Flaws } from "../../read/flaws";
import { isBound, recognise } from "../keys";
import type { Part } from "../run";
import { Entries, LAST_STEP } from "./entries";

export const MAX_RUNS = 10_000;
const MAX_KEYS = 1000;
/** How many spellings of keys are remembered, of use or not. */
const REMEMBERED = 20_000;

export const UNUSED = -1;

const SHORT = 12;
const POWERS = Array.from({ length: SHORT }, (_, power) => Number(`1e${power}`));
const [MINUS, POINT, ZERO] = [..."-.0"].map((sign) => sign.charCodeAt(0));

function decimalsOf(text: string): number {
  const point = text.indexOf(".");
  return point < 0 ? 0 : text.length - point - 1;
}

export class Collector extends Flaws {
  readonly runs: Entries[] = [];
  /** The run whose entry was begun last. */
  private entries!: Entries;
  private readonly keys: string[] = [];
  private readonly spellings = new Map<string, number>();
  /** By key, the most decimals that it has been written with. */
  private readonly decimals: number[] = [];

  constructor(
    file: string,
    readonly mapping: Mapping,
  ) {
    super(file);
  }

  /** Every key or column that has been met, of use or not. */
  get columns(): string[] {
    const names = [...this.spellings.keys()].map((name) => name.trim());
    return [...new Set(names.filter((name) => name !== "" && !isBound(name)))];
  }

  addRun(format: string, name?: string): Entries {
    if (this.runs.length === MAX_RUNS)
      throw new InputError(`It holds over ${MAX_RUNS.toLocaleString("en")} runs, which is the limit.`);
    this.runs.push(new Entries(format, name));
    return this.runs.at(-1)!;
  }

  /** The number under which a key's values are put, or `UNUSED`. */
  key(written: string): number {
    const known = this.spellings.get(written);
    if (known !== undefined) return known;
    const key = recognise(written, this.mapping);
    let id =
      key === undefined ? UNUSED : this.keys.findIndex((old) => old.toLowerCase() === key.toLowerCase());
    if (key !== undefined && id === UNUSED) {
      if (this.keys.length === MAX_KEYS)
        throw new InputError(`It has too many environment tags: over ${MAX_KEYS} keys would be read.`);
      id = this.keys.push(detached(key)) - 1;
      this.decimals.push(0);
    }
    if (this.spellings.size < REMEMBERED) this.spellings.set(detached(written), id);
    return id;
  }

  begin(run: Entries, step: number): void {
    if (!Number.isInteger(step) || step < 0 || step > LAST_STEP) {
      throw new InputError(
        `Line ${this.line} is of step ${step}; a step is a whole number from 0 to ${LAST_STEP.toLocaleString("en")}.`,
      );
    }
    (this.entries = run).begin(step);
  }

  put(key: number, value: number): void {
    this.entries.put(key, value);
  }

  /**
   * Puts a value such as `-0.625`, or gives false. A dense log has tens of millions of these, and this is
   * much faster than the general way. It is exact too, since both digits and power are.
   */
  private putShort(key: number, text: string): boolean {
    if (text.length > SHORT) return false;
    const first = text.charCodeAt(0) === MINUS ? 1 : 0;
    let digits = 0;
    let decimals = 0;
    for (let at = first; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) digits = 10 * digits + code - ZERO;
      else if (code === POINT && decimals === 0 && at < text.length - 1) decimals = text.length - 1 - at;
      else return false;
    }
    if (text.length === first) return false;
    if (decimals > this.decimals[key]) this.decimals[key] = decimals;
    this.entries.put(key, (first ? -digits : digits) / POWERS[decimals]);
    return true;
  }

  /** Puts a value that is written as text, without padding. */
  putText(key: number, text: string): void {
    if (this.putShort(key, text)) return;
    const value = parseValue(text);
    if (value === undefined)
      this.note(
        "value",
        (line) => `${line}: ${quote(text)} is not a number, so ${this.keys[key]} has a gap.`,
      );
    this.decimals[key] = Math.max(this.decimals[key], decimalsOf(text));
    this.entries.put(key, value ?? NaN);
  }

  /**
   * Puts a value that nothing follows, not even a line break, so that it may have been cut. It counts only if
   * a bracket closes it, or if it has just as many decimals as its key has had at most.
   */
  putLast(key: number, text: string): void {
    const whole = decimalsOf(text) > 0 && decimalsOf(text) === this.decimals[key];
    if (whole || isClosed(text)) return this.putText(key, text);
    this.note(
      "unended",
      (line) =>
        `${line} has no line break after ${quote(text)}, so that value of ${this.keys[key]} may be cut short and was left out.`,
    );
  }

  /** What has been put so far. */
  parts(): Part[] {
    const { file, columns, keys } = this;
    const unique = uniqueNames();
    return this.runs.map((run) => {
      const name = run.name?.replace(/[\s\p{Cc}]+/gu, " ").trim();
      return {
        file,
        format: run.format,
        columns,
        name: name ? unique(name) : undefined,
        ...run.numbers(keys),
      };
    });
  }
}
