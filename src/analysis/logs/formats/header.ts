// What the columns of a CSV file are.
import { bare, normalName } from "../../read/cells";
import { recognise } from "../keys";
import type { Collector } from "./collector";
import { keyOfFile } from "./keyFile";
import { looksLikeMetric, stepNames } from "./names";

/** Columns that say which run a row is of. */
const LABEL_NAMES = ["run", "run_name", "run_id", "run_uuid", "name", "arm"];
/** In a table with a row for each value, the column that says which metric that is of. */
const KEY_NAMES = ["key", "tag", "metric"];

interface Column {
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
  /** Where a row of validation has its step instead. */
  readonly otherStep?: number;
  readonly labels: readonly number[];
  readonly seed?: number;
  /** Whether it is of our own arms, which each begin at step 0 and never repeat a step. */
  readonly arms: boolean;
  /** The run that the file's name gives. */
  readonly run?: string;
  /** In a table with a row for each value, as MLflow exports. */
  readonly long?: { readonly key: number; readonly value: number };
  /** The keys of all columns. */
  readonly names: readonly string[];
  /** Every column that is named like a metric. */
  readonly columns: readonly Column[];
  /** Whether we read any of them. */
  readonly useful: boolean;
}

type Context = Pick<Collector, "file" | "mapping">;

/** A panel's columns are `<run> - <key>`. A run's name may hold " - " too, but a key never does. */
function columnOf(name: string, index: number): Column {
  const dash = name.lastIndexOf(" - ");
  return dash < 0
    ? { index, key: name }
    : { index, run: name.slice(0, dash).trim(), key: name.slice(dash + 3) };
}

export function headerOf(cells: readonly string[], { file, mapping }: Context): Header | undefined {
  const names = cells.map(bare);
  const normals = names.map(normalName);
  const indicesOf = (wanted: readonly string[]): number[] =>
    wanted.map((name) => normals.indexOf(normalName(name))).filter((index) => index >= 0);
  const [step] = indicesOf(stepNames(mapping));
  if (step === undefined) return undefined;
  const all = names.map(columnOf);
  const [value] = indicesOf(["value"]);
  const [key] = indicesOf(KEY_NAMES);
  const long = value !== undefined && key !== undefined ? { key, value } : undefined;
  // TensorBoard exports one metric a file, and says only in the file's name which.
  const named = value !== undefined && !long ? keyOfFile(file, names[value], mapping) : undefined;
  if (named) all[value] = { index: value, key: named.key };
  const columns = all.filter(({ key }) => looksLikeMetric(key) || recognise(key, mapping));
  return {
    width: names.length,
    named: names.findLastIndex((name) => name !== "") + 1,
    step,
    otherStep: indicesOf(["eval/global_step", "eval/step", "train/step"])[0],
    labels: indicesOf(LABEL_NAMES),
    seed: indicesOf(["seed"])[0],
    arms: indicesOf(["arm"]).length > 0,
    run: named?.run,
    long,
    names: all.map(({ key }) => key),
    columns,
    useful: long !== undefined || columns.some(({ key }) => recognise(key, mapping)),
  };
}
