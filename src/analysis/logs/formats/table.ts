// Logs as CSV: the exports of Weights & Biases, TensorBoard and MLflow, our own, and home-made ones.
import Papa from "papaparse";
import { InputError, quote } from "../../../schema/errors";
import { MAX_LINE } from "../blocks";
import { stemOf } from "../file";
import { detached, UNUSED, type Collector } from "./collector";
import { bare, headerOf, type Header } from "./header";

/** pandas writes a step as `10.0`. `1.000` could be a thousand. */
const WHOLE = /^\d+([.,]00?)?$/;
const TOTAL = /^((grand )?total|sum|mean|average)$/i;
const NUMERIC = /^[-+−]?[\d.,]*\d[\d.,]*(e[-+]?\d+)? ?%?$/i;

/** The columns of one run or, outside a panel, of whichever run a row names. */
interface Group {
  readonly name?: string;
  /** Counts the panel's runs of the same name. */
  readonly twin: number;
  readonly cells: { readonly index: number; readonly key: number }[];
  /** Known in advance unless rows have labels. */
  run?: number;
}

export class Table {
  private readonly parser: Papa.Parser;
  private header!: Header;
  private groups: Group[] = [];
  private readonly runs: { name: string; seed: string }[] = [];
  private readonly ids = new Map<string, number>();
  /** A row whose quoted cell goes on in the next block. */
  private rest = "";
  /** The latest row. It waits for the next, since the last one may be cut short. */
  private held?: { cells: string[]; line: number };
  private line: number;
  private lastStep = -1;
  /** Whether a row has left out its empty cells at the end. */
  private ragged = false;
  private decimalMark?: { mark: string; text: string };

  constructor(
    private readonly collector: Collector,
    header: Header,
    delimiter: string,
  ) {
    // On short rows, its fast mode is the slower one.
    this.parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
    this.line = collector.line;
    this.adopt(header);
  }

  read(block: string): void {
    const text = this.rest + block;
    const { data, errors, meta }: Papa.ParseResult<string[]> = this.parser.parse(text, 0, true);
    const broken = errors.find(({ row = 0 }) => row < data.length);
    this.rest = text.slice(meta.cursor);
    if (broken || this.rest.length > MAX_LINE)
      throw new InputError(
        `Line ${this.line + 1 + (broken?.row ?? data.length)} has a quote that is not closed.`,
      );
    for (const cells of data) this.hold(cells);
  }

  finish(): void {
    const { collector, rest } = this;
    const { data, errors }: Papa.ParseResult<string[]> = this.parser.parse(rest, 0, false);
    if (errors.length > 0) {
      this.release();
      collector.line = this.line + 1;
      if (!rest.includes("\n")) collector.noteCut();
      else
        collector.note(
          "quote",
          (line) => `${line} has a quote that is not closed, so the rest was left out.`,
        );
    } else {
      const ended = data.length === 0 || !this.hold(data[0]) || rest.endsWith('"');
      if (!this.held) return;
      collector.line = this.held.line;
      if (this.isCut(this.held.cells, ended)) collector.noteCut();
      else if (this.isTotal(this.held.cells))
        collector.note("total", (line) => `${line} is a total, and was left out.`);
      else this.readRow(this.held.cells, ended);
    }
    const { runs } = this;
    if (runs.every(({ seed }) => seed === runs[0].seed)) return;
    runs.forEach(({ name, seed }, id) =>
      collector.renameRun(id, `${name || stemOf(collector.file)}, seed ${seed}`),
    );
  }

  private adopt(header: Header): void {
    const groups = new Map<string, Group>();
    const counts = new Map<string, number>();
    for (const name of header.names) this.collector.key(name);
    for (const { index, run, key: written } of header.columns) {
      const key = this.collector.key(written);
      if (key === UNUSED && header.useful) continue;
      const twin = key === UNUSED ? 0 : (counts.get(`${key} ${run}`) ?? 0);
      counts.set(`${key} ${run}`, twin + 1);
      if (twin > 0 && run === undefined)
        throw new InputError(`Two columns are named ${quote(written)}; remove one.`);
      if (!groups.has(`${twin} ${run}`)) groups.set(`${twin} ${run}`, { name: run, twin, cells: [] });
      if (key !== UNUSED) groups.get(`${twin} ${run}`)!.cells.push({ index, key });
    }
    if (header.long) groups.set("", { twin: 0, cells: [] });
    this.header = header;
    this.groups = [...groups.values()];
    if (header.useful && (header.labels.length > 0 || header.seed !== undefined)) return;
    for (const group of this.groups) group.run = this.runOf(group, []);
  }

  /** False for a blank row. */
  private hold(cells: string[]): boolean {
    this.line++;
    if (!cells[this.header.step]?.trim() && cells.every((cell) => cell.trim() === "")) return false;
    this.release();
    this.held = { cells, line: this.line };
    return true;
  }

  private release(): void {
    if (!this.held) return;
    this.collector.line = this.held.line;
    this.readRow(this.held.cells, true);
  }

  private isCut(cells: readonly string[], ended: boolean): boolean {
    const { named, step, labels, seed } = this.header;
    const last = cells.length - 1;
    if (cells.length < named && (!this.ragged || (!ended && last <= step))) return true;
    if (ended) return false;
    if (last === step) return !(Number.parseInt(cells[step]) > this.lastStep);
    return (labels.includes(last) || last === seed) && this.beginsRun(cells);
  }

  /** A spreadsheet sums the steps too, so its total would pass for a step of a run. */
  private isTotal(cells: readonly string[]): boolean {
    return TOTAL.test(bare(cells[0])) && (!this.header.labels.includes(0) || this.beginsRun(cells));
  }

  private beginsRun(cells: readonly string[]): boolean {
    return !this.ids.has(this.identityOf(this.groups[0], cells));
  }

  private identityOf({ name, twin }: Group, cells: readonly string[]): string {
    const { labels, seed = -1 } = this.header;
    let identity = `${twin}\n${name}\n${cells[seed]?.trim()}`;
    for (const index of labels) identity += `\n${cells[index]?.trim()}`;
    return identity.replaceAll("\u00a0", " ");
  }

  private runOf(group: Group, cells: readonly string[], afresh = false): number {
    const identity = this.identityOf(group, cells);
    const known = this.ids.get(identity);
    if (known !== undefined && !afresh) return known;
    const { labels, seed = -1 } = this.header;
    // Our exports put an apostrophe before a name that a spreadsheet would take for a formula.
    const parts = labels.map((index) => bare(cells[index] ?? "").replace(/^'(?=[=+\-@])/, ""));
    const name = detached([group.name ?? this.header.run, ...parts].filter(Boolean).join(", "));
    const id = this.collector.addRun("CSV", name);
    this.ids.set(detached(identity), id);
    this.runs[id] = { name, seed: detached(bare(cells[seed] ?? "")) };
    return id;
  }

  private readRow(cells: readonly string[], ended: boolean): void {
    const { collector, header } = this;
    const written = bare(cells[header.step] ?? "") || bare(cells[header.otherStep ?? -1] ?? "");
    if (!WHOLE.test(written)) return this.readOther(cells, written);
    if (cells.length < header.named) this.ragged = true;
    if (cells.length > header.width && cells.slice(header.width).some((cell) => cell.trim() !== "")) {
      throw new InputError(
        `Line ${collector.line} has ${cells.length} cells, and the header ${header.width}. Decimal commas need semicolons or tabs between cells.`,
      );
    }
    const step = Number.parseInt(written);
    // Two arms may have been given one name.
    const afresh = header.arms && step === 0 && this.lastStep > 1;
    this.lastStep = step;
    const pointed = this.decimalMark?.mark === ".";
    for (const group of this.groups) {
      collector.begin(group.run ?? this.runOf(group, cells, afresh), step);
      if (header.long) this.readLong(cells, header.long);
      for (const { index, key } of group.cells) {
        const whole = ended || index < cells.length - 1;
        if (!cells[index] || (whole && pointed && collector.putShort(key, cells[index]))) continue;
        const text = bare(cells[index]);
        if (text === "") continue;
        if (whole) collector.putText(key, this.withPoint(text));
        else collector.putLast(key, this.withPoint(text));
      }
    }
  }

  private readLong(cells: readonly string[], long: NonNullable<Header["long"]>): void {
    const key = this.collector.key(bare(cells[long.key] ?? ""));
    if (key !== UNUSED) this.collector.putText(key, this.withPoint(bare(cells[long.value] ?? "")));
  }

  /** A row without a step is the header of a file that was appended, or a remark. */
  private readOther(cells: readonly string[], step: string): void {
    const header = headerOf(cells, this.collector);
    if (header?.useful) return this.adopt(header);
    if (NUMERIC.test(step)) {
      throw new InputError(
        `Line ${this.collector.line} has the step ${quote(step)}; write steps as whole numbers, without separators.`,
      );
    }
    this.collector.note("step", (line) => `${line} has no step, and was left out.`);
  }

  /** A comma is a decimal mark, unless the file has points too: then one of the two groups thousands. */
  private withPoint(text: string): string {
    const mark = text.includes(",") ? "," : text.includes(".") ? "." : undefined;
    if (!mark || (mark === "." && this.decimalMark?.mark === ".")) return text;
    if (!NUMERIC.test(text)) return text;
    this.decimalMark ??= { mark, text };
    const pointed = text.replace(",", ".");
    const twice = pointed.indexOf(".") !== pointed.lastIndexOf(".");
    if (!twice && mark === this.decimalMark.mark) return pointed;
    const other = twice ? "" : `, and an earlier one ${quote(this.decimalMark.text)}`;
    throw new InputError(
      `Line ${this.collector.line} has the number ${quote(text)}${other}. Use one decimal mark, and no thousands separators.`,
    );
  }
}
