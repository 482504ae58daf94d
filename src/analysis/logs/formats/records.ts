// Steps as JSON objects: one a line, or all in one list, as in a Hugging Face trainer's trainer_state.json.
import { isFields, sameColumn, type Fields } from "../../read/cells";
import { UNUSED, type Collector } from "./collector";
import type { Entries } from "./entries";
import { looksLikeMetric, stepNames, SUMMARY_KEY } from "./names";

/** verl nests a step's metrics under the first. */
const WRAPPERS = ["data", "metrics"];
/** How deep objects are opened, so that `{"train": {"reward": 1}}` is `train/reward`. */
const DEPTH = 2;

export class Records {
  private run?: Entries;
  private readonly stepNames: readonly string[];
  /** By key, its place among the names of a step, or −1. */
  private readonly ranks = new Map<string, number>();
  /** The step of the object in hand, until its entry is begun. */
  private pending?: number;

  constructor(
    private readonly collector: Collector,
    private readonly format: string,
  ) {
    this.stepNames = stepNames(collector.mapping);
  }

  get found(): boolean {
    return this.run !== undefined;
  }

  read(object: Fields): void {
    if (SUMMARY_KEY in object) return;
    const step = this.stepOf(object);
    this.pending = step;
    if (step !== undefined) this.readFields(object, "", DEPTH);
    else if (!this.found) for (const key in object) this.collector.key(key);
  }

  /** ms-swift's step is text, such as "9/547". */
  private stepOf(object: Fields): number | undefined {
    const { ranks } = this;
    let best = Infinity;
    let step: number | undefined;
    for (const key in object) {
      let rank = ranks.get(key);
      if (rank === undefined) {
        rank = this.stepNames.findIndex((name) => sameColumn(name, key));
        if (ranks.size < 20_000) ranks.set(key, rank);
      }
      if (rank < 0 || rank > best) continue;
      const value = object[key];
      const number = typeof value === "string" ? Number.parseFloat(value) : value;
      if (typeof number === "number" && Number.isFinite(number)) [best, step] = [rank, number];
    }
    return step;
  }

  private readFields(fields: Fields, prefix: string, depth: number): void {
    const { collector } = this;
    for (const name in fields) {
      const value = fields[name] ?? NaN;
      if (depth > 0 && isFields(value)) {
        this.readFields(value, WRAPPERS.includes(name) ? prefix : `${prefix}${name}/`, depth - 1);
        continue;
      }
      const key = collector.key(prefix + name);
      if (this.pending !== undefined && (key !== UNUSED || looksLikeMetric(name))) {
        collector.begin((this.run ??= collector.addRun(this.format)), this.pending);
        this.pending = undefined;
      }
      if (key === UNUSED) continue;
      if (typeof value === "number" || typeof value === "boolean") collector.put(key, Number(value));
      else
        collector.putText(
          key,
          typeof value === "string" ? value.trim() : Array.isArray(value) ? "[…]" : "{…}",
        );
    }
  }
}
