// Logs with a line for each step, among any other text: verl's console, and JSON lines.
import { UNUSED, type Collector } from "./collector";

// eslint-disable-next-line no-control-regex -- a terminal's colours begin with the escape character
const COLOURS = /\x1b\[[\d;?]*[a-z]/gi;
/** `step:10 - `, but not the end of a key such as `timing_s/step` or `global_step`. */
const STEP = /step(?<![a-z_/.-]step): ?(\d+)(?= - )/gi;
const JSON_STEP = /^[\s[,]*\{.*"_?step"\s*:/i;
/** Python writes these into JSON, which has no words for them. */
const NOT_FINITE = /(?<=:\s*)(NaN|-?Infinity)(?=\s*[,}])/g;
/** A trainer's keys have a slash, which tells its lines from the steps that an agent prints. */
const METRIC = /^[\w.@-]+\/\S+$/;

export function looksLikeMetric(key: string): boolean {
  return METRIC.test(key.trim());
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function parseObject(line: string): Record<string, unknown> | undefined {
  const text = line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1);
  try {
    return JSON.parse(/NaN|Infinity/.test(text) ? text.replace(NOT_FINITE, "null") : text);
  } catch {
    return undefined;
  }
}

export class StepLines {
  /** Set once a step has been read. */
  format?: "console output" | "JSON lines";
  private run?: number;

  constructor(
    private readonly collector: Collector,
    private readonly name: string,
  ) {}

  /** `ended` is false for a last line without a line break. */
  read(written: string, ended: boolean): void {
    const line = written.includes("\x1b") ? written.replace(COLOURS, "") : written;
    if (JSON_STEP.test(line)) return this.readJson(line, ended);
    let step: number | undefined;
    let from = 0;
    STEP.lastIndex = 0;
    for (let mark = STEP.exec(line); mark; mark = STEP.exec(line)) {
      if (step !== undefined) {
        if (line.endsWith(" - ", mark.index)) continue;
        // A job was killed in mid-line, and the next one went on from there.
        this.readPairs(step, line.slice(from, mark.index), false);
      }
      [step, from] = [Number(mark[1]), STEP.lastIndex + " - ".length];
    }
    if (step === undefined) return;
    if (ended || /(^| - )[^\s:]+: ?\S+\s*$/.test(line.slice(from)))
      this.readPairs(step, line.slice(from), ended);
    else this.collector.noteCut();
  }

  private readPairs(step: number, text: string, ended: boolean): void {
    const { collector } = this;
    const pairs = text.split(" - ");
    let begun = false;
    for (let index = 0; index < pairs.length; index++) {
      const pair = pairs[index];
      const colon = pair.indexOf(":");
      if (colon < 0) continue;
      const written = pair.slice(0, colon);
      const key = collector.key(written);
      if (!begun && (key !== UNUSED || looksLikeMetric(written))) begun = this.begin("console output", step);
      if (key === UNUSED) continue;
      const value = pair.slice(colon + 1).trim();
      if (ended || index < pairs.length - 1) collector.putText(key, value);
      else collector.putLast(key, value);
    }
  }

  /** verl nests the metrics under `data`. Our own lines and those of W&B's history are flat. */
  private readJson(line: string, ended: boolean): void {
    const { collector } = this;
    const object = parseObject(line);
    if (!object && !ended) return collector.noteCut();
    if (!object)
      return collector.note("json", (at) => `${at} is not one whole JSON object, and was left out.`);
    const step = Number.parseFloat(String(object._step ?? object.step ?? object.Step));
    if (Number.isNaN(step)) return;
    const metrics = isRecord(object.data) ? object.data : object;
    let begun = false;
    for (const written in metrics) {
      const key = collector.key(written);
      if (!begun && (key !== UNUSED || looksLikeMetric(written))) begun = this.begin("JSON lines", step);
      if (key === UNUSED) continue;
      const value = metrics[written] ?? NaN;
      if (typeof value === "number") collector.put(key, value);
      else collector.putText(key, typeof value === "string" ? value.trim() : JSON.stringify(value));
    }
  }

  private begin(format: StepLines["format"], step: number): true {
    this.format ??= format;
    this.run ??= this.collector.addRun(this.name);
    this.collector.begin(this.run, step);
    return true;
  }
}
