// Reads all that a user hands over, be it one file or a folder of runs, and says what it skipped.
import { InputError, quote } from "../../config/errors";
import {
  isRollouts,
  reportOnRollouts,
  RolloutFile,
  RolloutStore,
  seriesAmong,
  type Measurements,
  type RolloutOptions,
  type RolloutReport,
  type RolloutSeries,
} from "../rollouts";
import { checkFileCount, describeSkipped, passedOver, type Skipped } from "./file";
import { Collector, MAX_RUNS } from "./formats/collector";
import { sameColumn, type Mapping } from "../read/cells";
import { describeFlaws } from "../read/flaws";
import { feed, openInput, type Head, type InputFile, type Source } from "../read/input";
import { closeness, joinParts, nameOf } from "./join";
import { REWARD, SAVED_REWARD } from "../diagnosis/metrics";
import { MetricsReader } from "./read";
import { runOf, type LoggedRun, type Part } from "./run";
import { counted, listed, uniqueNames } from "../diagnosis/words";

/** Comparing the text of rollouts takes about twice as long as reading it. */
const COMPARING = 2;

export const KEPT_APART = "Files that could be of different runs are kept apart.";

export interface Log {
  /** Such as "console output". */
  readonly format: string;
  readonly runs: readonly LoggedRun[];
  /** What was left out of the files that were read, and why. */
  readonly notes: readonly string[];
  readonly skipped: readonly Skipped[];
  /** Those of all files, of use or not. */
  readonly columns: readonly string[];
}

/** The files have columns, but we cannot tell what they are. */
export class UnmatchedError extends InputError {
  constructor(
    message: string,
    readonly columns: readonly string[],
  ) {
    super(message);
  }
}

export function describeColumns(columns: readonly string[]): string {
  return `The columns found are ${listed(columns.map(quote), 40)}.`;
}

/** The numbers that rollouts gave. Their reward counts only where no trainer's is logged. */
function partOf(series: RolloutSeries, { format, columns, steps }: RolloutReport): Part {
  const [file, ...moreFiles] = series.map(({ file }) => file.name);
  const collector = new Collector(file, {});
  const run = collector.addRun(format);
  for (const { step, values } of steps) {
    collector.begin(run, step);
    for (const [key, value] of Object.entries(values))
      if (Number.isFinite(value)) collector.put(collector.key(key === REWARD ? SAVED_REWARD : key), value);
  }
  return { ...collector.parts()[0], moreFiles, columns };
}

interface Gathered {
  readonly parts: readonly Part[];
  rollouts?: RolloutSeries;
}

/** Each run of metrics takes the rollouts that share the most folders with it alone. The rest are runs of their own. */
function gather(joined: readonly Part[][], rollouts: readonly RolloutSeries[]): Gathered[] {
  const runs: Gathered[] = joined.map((parts) => ({ parts }));
  const placed = rollouts.map((series) => {
    const depths = joined.map((parts) =>
      Math.max(...parts.map((part) => Math.floor(closeness(part.file, series[0].file.name) / 1000))),
    );
    const depth = Math.max(-1, ...depths);
    const nearest = runs.filter((_, index) => depths[index] === depth);
    return { series, depth, owner: nearest.length === 1 ? nearest[0] : undefined };
  });
  for (const { series, depth, owner } of placed) {
    const hasRival = placed.some(
      (other) => other.series !== series && other.owner === owner && other.depth >= depth,
    );
    if (owner && !hasRival) owner.rollouts = series;
    else runs.push({ parts: [], rollouts: series });
  }
  return runs;
}

function leftOut([{ file }, ...rest]: RolloutSeries): string {
  const more = rest.length > 0 ? ` and ${rest.length.toLocaleString("en")} more like it` : "";
  return `Rollouts of validation, or in a second format, were left out: ${JSON.stringify(file.name)}${more}. To read those, give them alone.`;
}

export interface ReadOptions extends Pick<RolloutOptions, "measurePools"> {
  readonly mapping?: Mapping;
  /** Told what share of the work is done. */
  readonly onProgress?: (share: number) => void;
}

const PATH_ORDER = new Intl.Collator("en", { numeric: true });

/** What has been read of each file, by name. It can be asked for its runs at any time, and fed again afterwards. */
export class LogFiles {
  /** A string says why the file was skipped. */
  private readonly files = new Map<string, MetricsReader | RolloutFile | string>();
  private readonly store = new RolloutStore();
  /** By the first file of a series. */
  private readonly measured = new Map<string, Measurements>();

  constructor(
    readonly mapping: Mapping,
    /** Whether more may come, so that the runs will be asked for again. */
    public growing = false,
  ) {}

  private set<Read extends MetricsReader | RolloutFile | string>(name: string, read: Read): Read {
    const before = this.files.get(name);
    if (before instanceof RolloutFile) before.close();
    this.files.set(name, read);
    return read;
  }

  private all<Read>(kind: new (...given: never[]) => Read): Read[] {
    const names = [...this.files.keys()].sort(PATH_ORDER.compare);
    return names.map((name) => this.files.get(name)).filter((read) => read instanceof kind) as Read[];
  }

  skip(name: string, reason: string): void {
    this.set(name, reason);
  }

  /** Among several files, one that cannot be read is skipped. */
  async attempt<T>(name: string, read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return void this.skip(name, error.message);
    }
  }

  /** Each of these two begins a file, in place of anything that was read of it before. */
  openMetrics(file: Head): MetricsReader {
    return this.set(file.name, new MetricsReader(file, this.mapping));
  }

  openRollouts(file: Head): RolloutFile {
    return this.set(file.name, new RolloutFile(file, Object.fromEntries(this.unmet()), this.store));
  }

  private columns(): string[] {
    const read = [...this.files.values()].filter((one) => one instanceof MetricsReader);
    return [...new Set(read.flatMap(({ collector }) => collector.columns))];
  }

  /** A mapped column that no file of metrics has may be one of the rollouts. */
  private unmet(): [key: string, column: string][] {
    return Object.entries(this.mapping).filter(
      ([, wanted]) => !this.columns().some((column) => sameColumn(column, wanted)),
    );
  }

  /** Throws an `InputError` if no run can be read. `onProgress` is told what share of the rollouts has been compared. */
  async log({ onProgress, measurePools }: ReadOptions = {}): Promise<Log> {
    const several = this.files.size > 1;
    const skipped: Skipped[] = [...this.files].flatMap(([file, read]) => {
      const reason = read instanceof RolloutFile ? read.problem : read;
      return typeof reason === "string" ? { file, reason } : [];
    });
    const notes: string[] = [];
    const parts = this.all(MetricsReader).flatMap((read) => {
      const useful = read.parts().filter(({ ranges }) => ranges.size > 0 || !several);
      if (useful.length > 0) notes.push(...describeFlaws([read.collector], several));
      else skipped.push({ file: read.collector.file, reason: "It has no step with a known metric." });
      return useful;
    });
    skipped.sort((a, b) => PATH_ORDER.compare(a.file, b.file));
    const rollouts = this.all(RolloutFile).filter(({ problem }) => problem === undefined);
    const [columns, [unmet]] = [this.columns(), this.unmet()];
    if (unmet && rollouts.length === 0 && columns.length > 0)
      throw new UnmatchedError(`There is no column ${quote(unmet[1])}. ${describeColumns(columns)}`, columns);
    if (parts.length + rollouts.length === 0) throw nothingRead(skipped, columns);
    if (parts.length > MAX_RUNS)
      throw new InputError(`The files hold over ${counted(MAX_RUNS, "run")}, which is the limit.`);

    const { runs: series, others } = seriesAmong(rollouts, this.store);
    notes.push(...others.map(leftOut));
    const gathered = gather(joinParts(parts, this.mapping), series);
    const pathsOf = (run: Gathered): string[] => [
      ...new Set([
        ...run.parts.map(({ file }) => file),
        ...(run.rollouts ?? []).map(({ file }) => file.name),
      ]),
    ];
    const paths = [...new Set(gathered.flatMap(pathsOf))];
    const unique = uniqueNames();
    const runs: LoggedRun[] = [];
    for (const one of gathered) {
      const name =
        one.parts.find((part) => part.name)?.name ?? nameOf(pathsOf(one), paths, gathered.length === 1);
      const done = runs.filter(({ text }) => text).length;
      const options = {
        measurePools,
        onProgress: (share: number) => onProgress?.((done + share) / series.length),
      };
      const text = one.rollouts && (await this.measure(one.rollouts, options));
      const all = text ? [...one.parts, partOf(one.rollouts!, text)] : one.parts;
      runs.push({ ...runOf(unique(name), all, this.mapping), text });
    }
    const formats = new Set(runs.flatMap(({ parts }) => parts.map(({ format }) => format)));
    const all = new Set([...columns, ...runs.flatMap(({ text }) => text?.columns ?? [])]);
    return { format: listed([...formats]), runs, notes, skipped, columns: [...all] };
  }

  private measure(series: RolloutSeries, options: RolloutOptions): Promise<RolloutReport> {
    const { name } = series[0].file;
    if (this.growing && !this.measured.has(name)) this.measured.set(name, new Map());
    return reportOnRollouts(series, this.store, {
      ...options,
      earlier: this.growing ? this.measured.get(name) : undefined,
    });
  }
}

function nothingRead(skipped: readonly Skipped[], columns: string[]): InputError {
  const lone = skipped.length === 1 ? `${JSON.stringify(skipped[0].file)} cannot be diagnosed. ` : "";
  if (columns.length === 0 && lone) return new InputError(lone + skipped[0].reason);
  if (columns.length === 0)
    return new InputError(
      ["No file holds a training log or rollouts.", ...describeSkipped(skipped).slice(0, 5)].join(" "),
    );
  const cause = `No step with a known metric was found. ${describeColumns(columns)}`;
  return new UnmatchedError(lone + cause, columns);
}

/** Throws an `InputError` if no run can be read. */
export async function readLog(
  sources: readonly Source[],
  { mapping = {}, onProgress, measurePools }: ReadOptions = {},
): Promise<Log> {
  checkFileCount(sources.length);
  const files = new LogFiles(mapping);
  let [done, total] = [0, 0];
  const advance = (work: number): void =>
    void ((done += work), total > 0 && onProgress?.(Math.min(1, done / total)));
  const [metrics, rollouts]: InputFile[][] = [[], []];
  for (const source of sources) {
    const reason = sources.length > 1 ? passedOver(source.name) : undefined;
    if (reason) files.skip(source.name, reason);
    const file = reason ? undefined : await files.attempt(source.name, () => openInput(source, advance));
    if (file) ((await isRollouts(file, mapping)) ? rollouts : metrics).push(file);
  }
  const sizeOf = (some: readonly InputFile[]): number => some.reduce((sum, { size }) => sum + size, 0);
  const comparing = COMPARING * sizeOf(rollouts);
  [done, total] = [0, sizeOf(metrics) + sizeOf(rollouts) + comparing];
  for (const file of metrics) await files.attempt(file.name, () => feed(file, files.openMetrics(file)));
  for (const file of rollouts) await files.attempt(file.name, () => files.openRollouts(file).readWhole(file));
  const read = done;
  return files.log({ measurePools, onProgress: (share) => advance(read + share * comparing - done) });
}
