// Logs with a line for each step, among any other text: consoles, and JSON lines.
import { isFields } from "../../read/cells";
import { parseJson } from "../../read/json";
import { BlockLines } from "./blockLines";
import { UNUSED, type Collector } from "./collector";
import type { Entries } from "./entries";
import { DictLines } from "./dictLines";
import { looksLikeMetric } from "./names";
import { Records } from "./records";

const FORMAT = "console output";
// eslint-disable-next-line no-control-regex -- a terminal's colours begin with the escape character
const COLOURS = /\x1b\[[\d;?]*[a-z]/gi;
/** verl's `step:10 - `, but not the end of a key such as `timing_s/step` or `global_step`. */
const STEP = /step(?<![a-z_/.-]step): ?(\d+)(?= - )/gi;
const JSON_LINE = /^[\s[,]*\{\s*"/;
/** prime-rl's `Step 10 | 4.0s | Reward 0.25 | Grad. Norm: 1.5`. */
const CELLS = /\bstep[ :=]{0,3}(\d+)(?:\/\d+)? *\|/i;
const CELL = /^\s*([a-z][^:=]{0,60}?)[:= ]\s*([-+]?(?:\d[\d.]*(?:e[-+]?\d+)?%?|nan\b|inf\b))/i;

export class StepLines {
  private readonly records: Records;
  readonly dicts: DictLines;
  private readonly blocks: BlockLines;
  /** Each shape of line is a run of its own, so that what an agent prints does not mix with its trainer's lines. */
  private pairsRun?: Entries;
  private cellsRun?: Entries;

  constructor(private readonly collector: Collector) {
    this.records = new Records(collector, "JSON lines");
    this.blocks = new BlockLines(collector);
    this.dicts = new DictLines(collector);
  }

  /** `ended` is false for a last line without a line break. */
  read(written: string, ended: boolean): void {
    if (written.length < 4) return;
    const line = written.includes("\x1b") ? written.replace(COLOURS, "") : written;
    if (JSON_LINE.test(line)) return this.readJson(line, ended);
    if (/step/i.test(line) && (this.readVerl(line, ended) || this.readCells(line, ended))) return;
    if (!this.dicts.read(line, ended)) this.blocks.read(line, ended);
  }

  private readJson(line: string, ended: boolean): void {
    const { collector, records } = this;
    // In a console, an agent's broken JSON is no flaw of the log.
    const isStep = /step"\s*:|_steps"/i.test(line);
    if (!isStep && !records.found && collector.line > 100) return;
    const fields = parseJson(line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1));
    if (isFields(fields)) return records.read(fields);
    if (!ended && (isStep || records.found)) collector.noteCut();
    else if (isStep) collector.note("json", (at) => `${at} is not one whole JSON object, and was left out.`);
  }

  private readVerl(line: string, ended: boolean): boolean {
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
    if (step === undefined) return false;
    if (ended || /(^| - )[^\s:]+: ?\S+\s*$/.test(line.slice(from)))
      this.readPairs(step, line.slice(from), ended);
    else this.collector.noteCut();
    return true;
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
      if (!begun && (key !== UNUSED || looksLikeMetric(written))) {
        collector.begin((this.pairsRun ??= collector.addRun(FORMAT)), step);
        begun = true;
      }
      if (key === UNUSED) continue;
      const value = pair.slice(colon + 1).trim();
      if (ended || index < pairs.length - 1) collector.putText(key, value);
      else collector.putLast(key, value);
    }
  }

  private readCells(line: string, ended: boolean): boolean {
    const { collector } = this;
    const mark = line.includes("|") ? CELLS.exec(line) : null;
    if (!mark) return false;
    const cells = line.slice(mark.index + mark[0].length).split("|");
    let begun = false;
    cells.forEach((cell, index) => {
      const [whole, name, value] = CELL.exec(cell) ?? [];
      const key = name === undefined ? UNUSED : collector.key(name.trim());
      if (key === UNUSED) return;
      if (!begun) collector.begin((this.cellsRun ??= collector.addRun(FORMAT)), Number(mark[1]));
      begun = true;
      if (ended || index < cells.length - 1 || whole !== cell) collector.putText(key, value);
      else collector.putLast(key, value);
    });
    return true;
  }
}
