// The log that is open. It outlives the dialog, and files that are refused or cancelled leave it as it was.
import { proxy, wrap } from "comlink";
import { create } from "zustand";
import type { Curve } from "../../analysis/logs/curves";
import { isRunFile } from "../../analysis/logs/file";
import type { Mapping } from "../../analysis/read/cells";
import {
  WATCHED,
  type Chosen,
  type LogSummary,
  type LogWorker,
  type Refused,
  type Watched,
} from "../../analysis/logs/messages";
import { counted } from "../../analysis/diagnosis/words";
import { lab } from "../state";
import { openFile } from "../state/open";
import { closeDialog, openDialog } from "../state/screen";
import { filesIn } from "./dropped";
import type { Example } from "./examples";

const POLL_MS = 1000;
const NOT_LOADED = "The reader of logs could not be loaded. Check the connection.";

/** What the user has handed over, and said of it. */
export interface Choice {
  readonly files: readonly Chosen[];
  readonly mapping: Mapping;
  /** Those that an earlier reading found. */
  readonly columns?: readonly string[];
  /** Where an example is from. */
  readonly credit?: string;
}

interface Reader {
  readonly choice: Choice;
  readonly worker: Pick<Worker, "terminate">;
  readonly remote: { [Ask in "curves" | "figure"]: (run: number) => Promise<ReturnType<LogWorker[Ask]>> };
}

export interface Shown {
  /** The index of a run. */
  readonly run: number;
  readonly curves: Readonly<Record<string, Curve | undefined>>;
  /** Where there are two runs, the other, which shares the axes. */
  readonly other?: Omit<Shown, "other">;
}

interface Opened {
  readonly reading?: Reader;
  readonly progress: number;
  readonly log?: Reader & LogSummary;
  readonly shown?: Shown;
  readonly problem?: string;
  /** The refused choice, if saying what its columns are could help. */
  readonly unmatched?: Choice;
}

export const useOpened = create<Opened>(() => ({ progress: 0 }));

/** One file's name, or its folder's, or how many there are. */
export function titleOf({ files }: Choice): string {
  const tops = new Set(files.map(({ path }) => path.split("/")[0]));
  return tops.size === 1 ? [...tops][0] : counted(files.length, "file");
}

export function stopReading(problem?: string, unmatched?: Choice): void {
  useOpened.getState().reading?.worker.terminate();
  useOpened.setState({ reading: undefined, problem, unmatched });
}

export function closeLog(): void {
  useOpened.getState().log?.worker.terminate();
  useOpened.setState({ log: undefined, shown: undefined });
}

async function shownOf({ remote }: Reader, { runs }: LogSummary, run: number): Promise<Shown> {
  const other = runs.length === 2 ? { run: 1 - run, curves: await remote.curves(1 - run) } : undefined;
  return { run, curves: await remote.curves(run), other };
}

export async function showRun(run: number): Promise<void> {
  const { log } = useOpened.getState();
  const shown = log && (await shownOf(log, log, run));
  if (shown && useOpened.getState().log === log) useOpened.setState({ shown });
}

export async function read(choice: Choice): Promise<void> {
  const { unmatched, log, shown } = useOpened.getState();
  // The pickers stay in place while their choice is tried.
  stopReading(undefined, unmatched?.files === choice.files ? choice : undefined);
  const worker = new Worker(new URL("../../worker/log.ts", import.meta.url), { type: "module" });
  const reading = { choice, worker, remote: wrap<LogWorker>(worker) };
  const isCurrent = (): boolean => useOpened.getState().reading === reading;
  useOpened.setState({ reading, progress: 0 });
  worker.addEventListener("error", () => isCurrent() && stopReading(NOT_LOADED));
  const onProgress = (progress: number): void => {
    if (isCurrent()) useOpened.setState({ progress });
  };
  try {
    const result = await reading.remote.read(choice.files, choice.mapping, proxy(onProgress));
    const columns = result.columns?.length ? result.columns : choice.columns;
    if ("problem" in result) {
      if (isCurrent()) stopReading(result.problem, columns && { ...choice, columns });
      return;
    }
    const run = log?.choice.files === choice.files && shown && shown.run < result.runs.length ? shown.run : 0;
    const next = await shownOf(reading, result, run);
    if (!isCurrent()) return;
    closeLog();
    const opened = { ...reading, ...result, choice: { ...choice, columns } };
    useOpened.setState({ reading: undefined, unmatched: undefined, log: opened, shown: next });
  } catch (error) {
    if (isCurrent()) stopReading((error as Error).message);
  }
}

/** Opens a lone run file as a run, and anything else as a log. */
export async function openAny(files: readonly Chosen[]): Promise<void> {
  const lone = files.length === 1 ? files[0].file : undefined;
  const head = await lone
    ?.slice(0, 100)
    .text()
    .catch(() => "");
  stopReading();
  if (lone && head && isRunFile(head)) {
    const refused = await openFile(lone);
    return refused ? lab.say(refused, "error") : closeDialog();
  }
  if (lone && (await (await import("../lab/own/dataActions")).offerData(lone, files[0].path))) return;
  openDialog("logs");
  return files.length > 0 ? read({ files, mapping: {} }) : stopReading("There is no file in that folder.");
}

export async function openDropped(dropped: readonly (FileSystemEntry | File)[]): Promise<void> {
  try {
    await openAny(await filesIn(dropped));
  } catch (error) {
    openDialog("logs");
    stopReading((error as Error).message);
  }
}

export function openExample({ load, credit }: Example): Promise<void> {
  return load().then(
    (files) => read({ files, mapping: {}, credit }),
    () => stopReading("The example could not be loaded. Check the connection."),
  );
}

/** Shows the run that `diagnose --serve` follows, until the user closes it or opens another. */
export async function openWatched(): Promise<void> {
  const choice = { files: [], mapping: {}, credit: "Live, from collapse-lab diagnose --watch" };
  let [following, version] = [true, ""];
  const worker = { terminate: () => void (following = false) };
  const isWanted = (): boolean => following && (useOpened.getState().log?.choice ?? choice) === choice;
  openDialog("logs");
  for (; isWanted(); await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const response = await fetch(WATCHED, { cache: "no-store", headers: { "If-None-Match": version } }).catch(
      () => {},
    );
    if (response?.status === 304) continue;
    const watched: Watched | Refused | undefined = await response?.json().catch(() => undefined);
    if (!isWanted()) return;
    version = (watched && response?.headers.get("ETag")) ?? "";
    if (!watched || "problem" in watched) {
      useOpened.setState({ problem: watched?.problem ?? "No watch is running, so this is no longer live." });
      continue;
    }
    const remote = {
      curves: async (run: number) => watched.curves[run],
      figure: async (run: number) => watched.figures[run],
    };
    const run = Math.min(useOpened.getState().shown?.run ?? 0, watched.runs.length - 1);
    const log = { ...watched, choice, worker, remote };
    useOpened.setState({ problem: undefined, log, shown: await shownOf(log, log, run) });
  }
}
