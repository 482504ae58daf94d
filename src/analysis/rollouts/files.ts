// Which files hold rollouts, and how each is read.
import { InputError, quote } from "../../config/errors";
import type { Mapping } from "../read/cells";
import { describeFlaws } from "../read/flaws";
import { feed, type Head, type InputFile, type Reader } from "../read/input";
import { documentIn, fieldsIn, tableIn, type Layout } from "../read/layout";
import { rowReader } from "../read/rows";
import { findColumns, isPromptName } from "./columns";
import { RolloutRows, type Rollout } from "./rows";
import { isPassedOver, type RolloutStore, type Steps, type StoredStep } from "./store";

/** A first row longer than this may have its reply beyond the file's head. */
const LONG_ROW = 30_000;

/** Fewer replies in a row are no step that was written at once. */
const FEWEST_IN_STEP = 4;

const isParquet = (file: Head): boolean => file.head.startsWith("PAR1");

function isJsonRollouts({ head }: Head, map: Mapping): boolean {
  const fields = fieldsIn(head);
  const columns = findColumns([...fields.keys()], map);
  const isText = (column?: string): boolean => column === undefined || fields.get(column)?.isText !== false;
  if (!columns) {
    const isCut = head.length > LONG_ROW && !/[\r\n]/.test(head);
    return isCut && [...fields.keys()].some((name) => isPromptName(name, map) && isText(name));
  }
  // A trainer's settings are one indented object, and may well name an input and an output.
  const isSettings = /^\s*\{\s*\n/.test(head) && columns.rewards.length === 0 && !columns.advantage;
  return isText(columns.prompt) && isText(columns.reply) && !isSettings;
}

/** In a table of metrics, a prompt and a reply would be lengths. */
function isHeader(names: readonly string[], rows: () => string[][], map: Mapping): boolean {
  const columns = findColumns(names, map);
  if (!columns) return false;
  const texts = rows().flatMap((row) =>
    [columns.prompt, columns.reply].map((name) => row[names.indexOf(name!)]),
  );
  return texts.length === 0 || texts.some((text) => text && Number.isNaN(Number(text.replace(",", "."))));
}

/** Undefined unless the file is text that holds prompts with their replies. */
function layoutOf(file: Head, map: Mapping): Layout | undefined {
  const document = documentIn(file.head);
  if (document?.names) return findColumns(document.names, map) && document;
  if (isJsonRollouts(file, map)) return document ?? { kind: "lines" };
  const table = tableIn(file.head, (names, rows) => isHeader(names, rows, map));
  // A header with a bar in front is of a table that a trainer printed.
  return table?.delimiter === "|" && table.names[0] === "" ? undefined : table;
}

export function holdsRollouts(text: Head, map: Mapping): boolean {
  return layoutOf(text, map) !== undefined;
}

/** Whether the file holds prompts with their replies. It reads no more than the head, or a Parquet file's footer. */
export async function isRollouts(file: InputFile, map: Mapping = {}): Promise<boolean> {
  if (!isParquet(file)) return holdsRollouts(file, map);
  const names = await (await import("../read/parquet")).parquetColumns(file).catch(() => []);
  return findColumns(names, map) !== undefined;
}

function containerOf(file: Head): string {
  if (isParquet(file)) return "rollouts in Parquet";
  if (documentIn(file.head)?.names) return "a Weights & Biases table of rollouts";
  return fieldsIn(file.head).size === 0 ? "rollouts in CSV" : "rollouts in JSON";
}

/** The replies of one file, by step, as they are read. */
export class RolloutFile {
  readonly name: string;
  readonly rows: RolloutRows;
  readonly steps: Steps;
  /** Absent for Parquet, which is read whole. */
  readonly reader?: Reader;
  private readonly container: string;
  private last?: StoredStep;
  /** Whether the rows come step by step, and not shuffled or sorted by prompt. */
  private inOrder = true;

  constructor(
    file: Head,
    map: Mapping,
    private readonly store: RolloutStore,
  ) {
    this.name = file.name;
    this.steps = store.open();
    this.rows = new RolloutRows(file.name, map, (rollout) => this.add(rollout));
    this.container = containerOf(file);
    if (isParquet(file)) return;
    const layout = layoutOf(file, map) ?? { kind: "lines" };
    if (layout.kind === "table") {
      const twice = layout.names.find((name, at) => name !== "" && layout.names.indexOf(name) < at);
      if (twice) throw new InputError(`Two columns are named ${quote(twice)}; remove one.`);
      this.rows.names = layout.names;
    }
    this.reader = rowReader(layout, this.rows, this.rows);
  }

  get format(): string {
    const { prompt, reply, advantage } = this.rows.columns!;
    if (this.container.endsWith("Parquet") && advantage) return "TRL's completions";
    if (!this.container.endsWith("JSON")) return this.container;
    if (advantage === "advantages") return "ms-swift's completions";
    return prompt === "input" && reply === "output" ? "verl's rollouts" : this.container;
  }

  /** Why it has given no reply, if it has not. */
  get problem(): string | undefined {
    if (this.steps.size > 0) return undefined;
    const { rows } = this;
    return (
      rows.unmatched?.message ??
      ["No rollout could be read from it.", ...describeFlaws([rows], false)].join(" ")
    );
  }

  async readWhole(file: InputFile): Promise<void> {
    await (this.reader
      ? feed(file, this.reader)
      : (await import("../read/parquet")).readParquet(file, this.rows));
  }

  close(): void {
    this.store.close(this.steps);
  }

  private add(rollout: Rollout): void {
    const { steps, last } = this;
    if (last && rollout.step !== last.step) {
      this.inOrder &&= (last.groups.size > 1 || isPassedOver(last)) && last.replies >= FEWEST_IN_STEP;
      if (this.inOrder && steps.has(rollout.step)) {
        this.store.drop(steps, rollout.step);
        this.rows.note(
          "again",
          (line) => `${line} begins step ${rollout.step} again, as after a resume. The later rows stand.`,
        );
      }
    }
    this.store.add(steps, rollout);
    this.last = steps.get(rollout.step);
  }
}
