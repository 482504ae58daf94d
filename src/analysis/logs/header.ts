// What the columns of a CSV file are.
import Papa from "papaparse";
import { recognise } from "./keys";
import { looksLikeMetric } from "./stepLines";

/** Best first. */
const STEP_NAMES = ["_step", "step", "global_step", "training/global_step", "trainer/global_step"];
/** Columns that say which run a row is of. */
const LABEL_NAMES = ["run", "run_name", "run_id", "name", "arm"];

const NAMED_STEP = `[ "']*(?:${STEP_NAMES.join("|")})[ "']*`;
/** The separator is whichever one stands beside the step's column. */
const BESIDE_STEP = new RegExp(`^${NAMED_STEP}([,;\\t|])|([,;\\t|])${NAMED_STEP}(?:\\2|$)`, "i");

export interface Column {
  readonly index: number;
  /** In a W&B panel, the run that the column is of. */
  readonly run?: string;
  readonly key: string;
}

export interface Header {
  readonly width: number;
  /** The width without unnamed columns at the end. */
  readonly named: number;
  readonly step: number;
  readonly labels: readonly number[];
  readonly seed?: number;
  /** Whether it is of our own arms, which each begin at step 0 and never repeat a step. */
  readonly arms: boolean;
  /** Every column that is named like a metric. */
  readonly columns: readonly Column[];
  /** Whether we read any of them. */
  readonly useful: boolean;
}

/** Without padding, and without the quotes that padding hides from the parser. */
export function bare(cell: string): string {
  const text = cell.trim();
  return text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

/** A panel's columns are `<run> - <key>`. A run's name may hold " - " too, but a key never does. */
function columnOf(name: string, index: number): Column {
  const dash = name.lastIndexOf(" - ");
  return dash < 0
    ? { index, key: name }
    : { index, run: name.slice(0, dash).trim(), key: name.slice(dash + 3) };
}

export function headerOf(cells: readonly string[]): Header | undefined {
  const names = cells.map(bare);
  const lower = names.map((name) => name.toLowerCase());
  const indicesOf = (wanted: readonly string[]): number[] =>
    wanted.map((name) => lower.indexOf(name)).filter((index) => index >= 0);
  const [step] = indicesOf(STEP_NAMES);
  if (step === undefined) return undefined;
  const columns = names.map(columnOf).filter(({ key }) => looksLikeMetric(key) || recognise(key));
  return {
    width: names.length,
    named: names.findLastIndex((name) => name !== "") + 1,
    step,
    labels: indicesOf(LABEL_NAMES),
    seed: indicesOf(["seed"])[0],
    arms: lower.includes("arm"),
    columns,
    useful: columns.some(({ key }) => recognise(key)),
  };
}

/** The header that this line is, if it is one, and its separator. */
export function findHeader(line: string): { header: Header; delimiter: string } | undefined {
  const beside = BESIDE_STEP.exec(line);
  if (!beside) return undefined;
  const delimiter = beside[1] ?? beside[2];
  const header = headerOf(Papa.parse<string[]>(line, { delimiter, newline: "\n" }).data[0]);
  return header && { header, delimiter };
}
