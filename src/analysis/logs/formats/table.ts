// Logs as CSV: the exports of Weights & Biases, TensorBoard and MLflow, our own, and home-made ones.
import { InputError, quote } from "../../../config/errors";
import { bare, detached, NUMERIC, parseStep } from "../../read/cells";
import { checkWidth } from "../../read/rows";
import { stemOf } from "../file";
import { UNUSED, type Collector } from "./collector";
import type { Entries } from "./entries";
import { headerOf, type Header } from "./header";

const TOTAL = /^((grand )?total|sum|mean|average)$/i;

/** The columns of one run or, outside a panel, of whichever run a row names. */
interface Group {
  readonly name?: string;
  /** Counts the panel's runs of the same name. */
  readonly twin: number;
  readonly cells: { readonly index: number; readonly key: number }[];
  /** Known in advance unless rows have labels. */
  run?: Entries;
}

export class Table {
  private header!: Header;
  private groups: Group[] = [];
  private readonly runs: { run: Entries; name: string; seed: string }[] = [];
  private readonly ids = new Map<string, Entries>();
  /** A row with too few cells. It waits for the next, since the last one may be cut short. */
  private held?: { cells: string[]; line: number };
  private lastStep = -1;
  /** Whether a row has left out its empty cells at the end. */
  private ragged = false;
  private decimalMark?: { mark: string; text: string };

  constructor(
    private readonly collector: Collector,
    header: Header,
  ) {
    this.adopt(header);
  }

  read(cells: string[], ended: boolean): void {
    const { collector, held } = this;
    const { line } = collector;
    if (held) {
      [this.held, collector.line] = [undefined, held.line];
      this.readRow(held.cells, true);
      collector.line = line;
    }
    if (this.isTotal(cells)) collector.note("total", (at) => `${at} is a total, and was left out.`);
    else if (cells.length < this.header.named && !this.ragged) this.held = { cells, line };
    else if (!ended && this.isCut(cells)) collector.noteCut();
    else this.readRow(cells, ended);
  }

  end(): void {
    if (!this.held) return;
    this.collector.line = this.held.line;
    this.collector.noteCut();
  }

  /** Where rows are of several seeds, each run's name says which. */
  nameSeeds(): void {
    const { collector, runs } = this;
    if (runs.every(({ seed }) => seed === runs[0].seed)) return;
    for (const { run, name, seed } of runs) run.name = `${name || stemOf(collector.file)}, seed ${seed}`;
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

  /** Whether a last row that nothing ends stops short of its values, or within its step or its run's name. */
  private isCut(cells: readonly string[]): boolean {
    const { named, step, labels, seed } = this.header;
    const last = cells.length - 1;
    if (cells.length < named && last <= step) return true;
    if (last === step) return !(Number.parseInt(cells[step]) > this.lastStep);
    return (labels.includes(last) || last === seed) && this.beginsRun(cells);
  }

  /** A spreadsheet sums the steps too, so its total would pass for a step. */
  private isTotal(cells: readonly string[]): boolean {
    const { step, labels } = this.header;
    return step > 0 && TOTAL.test(bare(cells[0])) && (!labels.includes(0) || this.beginsRun(cells));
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

  private runOf(group: Group, cells: readonly string[], afresh = false): Entries {
    const identity = this.identityOf(group, cells);
    const known = this.ids.get(identity);
    if (known !== undefined && !afresh) return known;
    const { labels, seed = -1 } = this.header;
    // Our exports put an apostrophe before a name that a spreadsheet would take for a formula.
    const parts = labels.map((index) => bare(cells[index]).replace(/^'(?=[=+\-@])/, ""));
    const name = detached([group.name ?? this.header.run, ...parts].filter(Boolean).join(", "));
    const run = this.collector.addRun("CSV", name);
    this.ids.set(detached(identity), run);
    this.runs.push({ run, name, seed: detached(bare(cells[seed])) });
    return run;
  }

  private readRow(cells: readonly string[], ended: boolean): void {
    const { collector, header } = this;
    const step = parseStep(bare(cells[header.step]) || bare(cells[header.otherStep ?? -1]), collector.line);
    if (step === undefined) return this.readOther(cells);
    if (cells.length < header.named) this.ragged = true;
    checkWidth(cells, header.width, collector.line);
    // Two arms may have been given one name.
    const afresh = header.arms && step === 0 && this.lastStep > 1;
    this.lastStep = step;
    for (const group of this.groups) {
      collector.begin(group.run ?? this.runOf(group, cells, afresh), step);
      if (header.long) this.readLong(cells, header.long);
      for (const { index, key } of group.cells) {
        const whole = ended || index < cells.length - 1;
        const text = bare(cells[index]);
        if (text === "") continue;
        if (whole) collector.putText(key, this.withPoint(text));
        else collector.putLast(key, this.withPoint(text));
      }
    }
  }

  private readLong(cells: readonly string[], long: NonNullable<Header["long"]>): void {
    const key = this.collector.key(bare(cells[long.key]));
    if (key !== UNUSED) this.collector.putText(key, this.withPoint(bare(cells[long.value])));
  }

  /** A row without a step is the header of a file that was appended, or a remark. */
  private readOther(cells: readonly string[]): void {
    const header = headerOf(cells, this.collector);
    if (header?.useful) return this.adopt(header);
    this.collector.note("step", (line) => `${line} has no step, and was left out.`);
  }

  /** A comma is a decimal mark, unless the file has points too: then one of the two groups thousands. */
  private withPoint(text: string): string {
    const mark = text.includes(",") ? "," : ".";
    if (mark === "." && this.decimalMark?.mark === ".") return text;
    if (!text.includes(mark) || !NUMERIC.test(text)) return text;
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
