// Steps as JSON objects: one a line, or all in one list, as in a Hugging Face trainer's trainer_state.json.
import { MAX_LINE } from "../blocks";
import { sameColumn } from "../keys";
import { UNUSED, type Collector } from "./collector";
import { looksLikeMetric, stepNames, SUMMARY_KEY } from "./names";

/** Python writes these into JSON, which has no words for them. */
const NOT_FINITE = /(?<=:\s{0,9})(NaN|-?Infinity)(?=\s*[,}])/g;
/** verl nests a step's metrics under the first. */
const WRAPPERS = ["data", "metrics"];
/** How deep objects are opened, so that `{"train": {"reward": 1}}` is `train/reward`. */
const DEPTH = 2;
const LIST_START = /^\s*\[(?=\s*\{)|^\s*\{[^]*?"log_history"\s*:\s*\[/;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(/NaN|Infinity/.test(text) ? text.replace(NOT_FINITE, "1e999") : text);
  } catch {
    return undefined;
  }
}

export class Records {
  private run?: number;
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

  /** False if the text is not one whole object. */
  read(text: string): boolean {
    const object = parseObject(text);
    if (!object) return false;
    if (SUMMARY_KEY in object) return true;
    const step = this.stepOf(object);
    this.pending = step;
    if (step !== undefined) this.readFields(object, "", DEPTH);
    else if (!this.found) for (const key in object) this.collector.key(key);
    return true;
  }

  /** ms-swift's step is text, such as "9/547". */
  private stepOf(object: Record<string, unknown>): number | undefined {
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

  private readFields(fields: Record<string, unknown>, prefix: string, depth: number): void {
    const { collector } = this;
    for (const name in fields) {
      const value = fields[name] ?? NaN;
      if (depth > 0 && isRecord(value)) {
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

export function isRecordList(head: string): boolean {
  return LIST_START.test(head);
}

/** Cuts the list into its objects as it arrives, since the whole of a large one would not fit in memory. */
export async function readRecordList(
  head: string,
  bytes: AsyncIterable<Uint8Array>,
  collector: Collector,
): Promise<void> {
  const opening = LIST_START.exec(head)![0];
  const records = new Records(collector, opening.includes("{") ? "trainer state" : "JSON");
  const decoder = new TextDecoder();
  // A whole string, the quote of one that goes on in the next piece, or a bracket.
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"|["{}[\]]/g;
  let [text, at, start, depth] = ["", opening.length, 0, 0];
  for await (const chunk of bytes) {
    text += decoder.decode(chunk, { stream: true });
    token.lastIndex = at;
    for (let found = token.exec(text); found && found[0] !== '"'; found = token.exec(text)) {
      const [sign] = found;
      at = token.lastIndex;
      if (sign === "{" || sign === "[") {
        if (depth++ === 0) start = found.index;
      } else if ((sign === "}" || sign === "]") && --depth <= 0) {
        if (depth < 0) return;
        collector.line++;
        if (sign === "}" && !records.read(text.slice(start, at)))
          collector.note("json", () => `Entry ${collector.line} is not valid JSON, and was left out.`);
      }
    }
    const done = Math.min(depth > 0 ? start : at, text.length);
    [text, at, start] = [text.slice(done), at - done, 0];
    if (text.length > MAX_LINE) break;
  }
  collector.note(
    "cut",
    () => `It is cut short or damaged after entry ${collector.line}, where reading stopped.`,
  );
}
