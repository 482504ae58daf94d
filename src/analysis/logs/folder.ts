// Reads all that a user hands over, be it one file or a folder of runs, and says what it skipped.
import { InputError, quote } from "../../schema/errors";
import { isRollouts, readRollouts, type RolloutOptions, type RolloutReport } from "../rollouts";
import { checkFileCount, describeSkipped, passedOver, refusal, type Skipped } from "./file";
import { Collector, MAX_RUNS } from "./formats/collector";
import { sameColumn, type Mapping } from "../read/cells";
import { describeFlaws } from "../read/flaws";
import { feed, openInput, type InputFile, type Source } from "../read/input";
import { closeness, joinParts, nameOf } from "./join";
import { REWARD, SAVED_REWARD } from "../diagnosis/metrics";
import { MetricsReader } from "./read";
import { runOf, type LoggedRun, type Part } from "./run";
import { counted, listed } from "../diagnosis/words";

/** Comparing the text of rollouts takes about twice as long as reading it. */
const COMPARING = 2;

export interface Log {
  /** Such as "console output". */
  readonly format: string;
  readonly runs: readonly { readonly run: LoggedRun; readonly text?: RolloutReport }[];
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
function partOf(files: readonly InputFile[], { format, columns, steps }: RolloutReport): Part {
  const [file, ...moreFiles] = files.map(({ name }) => name);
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
  readonly parts: Part[];
  readonly rollouts: InputFile[];
}

/** Rollouts go to the run whose files share the most folders with them. Where that is no one run, they are their own. */
function gather(joined: Part[][], rollouts: readonly InputFile[]): Gathered[] {
  const runs: Gathered[] = joined.map((parts) => ({ parts, rollouts: [] }));
  const apart: Gathered = { parts: [], rollouts: [] };
  const owners = new Map<string, Gathered>();
  for (const file of rollouts) {
    const folder = file.name.slice(0, file.name.lastIndexOf("/") + 1);
    if (!owners.has(folder)) {
      const depths = joined.map((parts) =>
        Math.max(...parts.map((part) => Math.floor(closeness(part.file, folder) / 1000))),
      );
      const deepest = Math.max(...depths);
      const nearest = runs.filter((_, index) => depths[index] === deepest);
      owners.set(folder, nearest.length === 1 ? nearest[0] : apart);
    }
    owners.get(folder)!.rollouts.push(file);
  }
  return apart.rollouts.length > 0 ? [...runs, apart] : runs;
}

function nothingRead(sources: readonly Source[], skipped: readonly Skipped[], columns: string[]): InputError {
  if (columns.length === 0 && sources.length === 1)
    return new InputError(refusal(sources[0].name, skipped[0].reason));
  if (columns.length === 0)
    return new InputError(
      ["No file holds a training log or rollouts.", ...describeSkipped(skipped).slice(0, 5)].join(" "),
    );
  const cause = `No step with a known metric was found. ${describeColumns(columns)}`;
  return new UnmatchedError(sources.length === 1 ? refusal(sources[0].name, cause) : cause, columns);
}

export interface ReadOptions extends Pick<RolloutOptions, "measurePools"> {
  readonly mapping?: Mapping;
  /** Told what share of the work is done. */
  readonly onProgress?: (share: number) => void;
}

/** Throws an `InputError` if no run can be read. */
export async function readLog(
  given: readonly Source[],
  { mapping = {}, onProgress, measurePools }: ReadOptions = {},
): Promise<Log> {
  checkFileCount(given.length);
  const order = new Intl.Collator("en", { numeric: true });
  const sources = given.toSorted((a, b) => order.compare(a.name, b.name));
  const skipped: Skipped[] = [];
  /** Among several files, one that cannot be read is skipped. */
  async function attempt<T>(file: string, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.push({ file, reason: error.message });
      return undefined;
    }
  }

  let [done, total] = [0, 0];
  const advance = (work: number): void =>
    void ((done += work), total > 0 && onProgress?.(Math.min(1, done / total)));
  const [metrics, rollouts]: InputFile[][] = [[], []];
  for (const source of sources) {
    const kind = sources.length > 1 ? passedOver(source.name) : undefined;
    if (kind) skipped.push({ file: source.name, reason: `By its name, it holds ${kind}.` });
    const file = kind ? undefined : await attempt(source.name, () => openInput(source, advance));
    if (file) ((await isRollouts(file, mapping)) ? rollouts : metrics).push(file);
  }
  const sizeOf = (files: readonly InputFile[]): number => files.reduce((sum, { size }) => sum + size, 0);
  [done, total] = [0, sizeOf(metrics) + (1 + COMPARING) * sizeOf(rollouts)];

  const parts: Part[] = [];
  const notes: string[] = [];
  const unmatched = new Set<string>();
  for (const file of metrics) {
    const read = await attempt(file.name, async () => feed(file, new MetricsReader(file, mapping)));
    if (!read) continue;
    const useful = read.parts().filter(({ ranges }) => ranges.size > 0 || sources.length === 1);
    if (useful.length === 0) {
      for (const column of read.collector.columns) unmatched.add(column);
      skipped.push({ file: file.name, reason: "It has no step with a known metric." });
      continue;
    }
    for (const part of useful) parts.push(part);
    if (parts.length > MAX_RUNS)
      throw new InputError(`The files hold over ${counted(MAX_RUNS, "run")}, which is the limit.`);
    notes.push(...describeFlaws([read.collector], sources.length > 1));
  }
  const columns = [...new Set([...[...new Set(parts.map((part) => part.columns))].flat(), ...unmatched])];
  // A column that no file of metrics has may be one of the rollouts.
  const unmet = Object.entries(mapping).filter(
    ([, wanted]) => !columns.some((column) => sameColumn(column, wanted)),
  );
  if (unmet.length > 0 && rollouts.length === 0 && columns.length > 0)
    throw new UnmatchedError(
      `There is no column ${quote(unmet[0][1])}. ${describeColumns(columns)}`,
      columns,
    );

  const gathered = gather(joinParts(parts, mapping), rollouts);
  const paths = [...new Set([...parts.map(({ file }) => file), ...rollouts.map(({ name }) => name)])];
  const names = new Map<string, number>();
  const runs: Log["runs"][number][] = [];
  for (const { parts: own, rollouts: files } of gathered) {
    let compared = 0;
    const onCompared = (share: number): void => {
      advance(COMPARING * sizeOf(files) * (share - compared));
      compared = share;
    };
    const read = (): Promise<RolloutReport> =>
      readRollouts(files, { map: Object.fromEntries(unmet), onProgress: onCompared, measurePools });
    const text =
      files.length === 0 ? undefined : parts.length === 0 ? await read() : await attempt(files[0].name, read);
    if (!text && own.length === 0) continue;
    const ownPaths = [...new Set(own.map(({ file }) => file)), ...files.map(({ name }) => name)];
    const name = own.find((part) => part.name)?.name ?? nameOf(ownPaths, paths, gathered.length === 1);
    names.set(name, (names.get(name) ?? 0) + 1);
    const unique = names.get(name) === 1 ? name : `${name} (${names.get(name)})`;
    runs.push({ run: runOf(unique, text ? [...own, partOf(files, text)] : own, mapping), text });
  }
  if (runs.length === 0) throw nothingRead(sources, skipped, columns);
  const formats = new Set(runs.flatMap(({ run }) => run.parts.map(({ format }) => format)));
  const all = new Set([...columns, ...runs.flatMap(({ text }) => text?.columns ?? [])]);
  return { format: listed([...formats]), runs, notes, skipped, columns: [...all] };
}
