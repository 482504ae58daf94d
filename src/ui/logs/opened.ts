// The log that is open. It outlives the dialog, and a file that is refused or cancelled leaves it as it was.
import { proxy, wrap, type Remote } from "comlink";
import { create } from "zustand";
import type { Curve } from "../../analysis/logs/curves";
import { checkLogSize, isRunFile, refusal } from "../../analysis/logs/file";
import type { LogSummary, LogWorker } from "../../analysis/logs/messages";
import { lab } from "../lab";
import { openFile } from "../lab/open";
import { closeDialog, openDialog } from "../screen/view";

interface Reader {
  readonly fileName: string;
  readonly worker: Worker;
  readonly remote: Remote<LogWorker>;
}

export interface Shown {
  /** The index of a run. */
  readonly run: number;
  readonly curves: Readonly<Record<string, Curve | undefined>>;
}

interface Opened {
  readonly reading?: Reader;
  readonly progress: number;
  readonly log?: Reader & LogSummary;
  readonly shown?: Shown;
  readonly problem?: string;
}

export const useOpened = create<Opened>(() => ({ progress: 0 }));

export function stopReading(problem?: string): void {
  useOpened.getState().reading?.worker.terminate();
  useOpened.setState({ reading: undefined, problem });
}

export function closeLog(): void {
  useOpened.getState().log?.worker.terminate();
  useOpened.setState({ log: undefined, shown: undefined });
}

export async function showRun(run: number): Promise<void> {
  const { log } = useOpened.getState();
  const curves = await log?.remote.curves(run);
  if (curves && useOpened.getState().log === log) useOpened.setState({ shown: { run, curves } });
}

async function read(file: File): Promise<void> {
  const worker = new Worker(new URL("../../worker/log.ts", import.meta.url), { type: "module" });
  const reading = { fileName: file.name, worker, remote: wrap<LogWorker>(worker) };
  const isCurrent = (): boolean => useOpened.getState().reading === reading;
  useOpened.setState({ reading, progress: 0 });
  worker.addEventListener("error", () => {
    if (isCurrent()) stopReading("The reader of logs could not be loaded. Check the connection.");
  });
  const onProgress = (progress: number): void => {
    if (isCurrent()) useOpened.setState({ progress });
  };
  const summary = await reading.remote.read(file, proxy(onProgress));
  const curves = await reading.remote.curves(0);
  if (!isCurrent()) return;
  closeLog();
  useOpened.setState({ reading: undefined, log: { ...reading, ...summary }, shown: { run: 0, curves } });
}

/** Opens a run file as a run, and anything else as a log. */
export async function openAny(file: File): Promise<void> {
  const head = await file.slice(0, 100).text().catch(() => undefined); // prettier-ignore
  stopReading();
  if (head !== undefined && isRunFile(head)) {
    const refused = await openFile(file);
    return refused ? lab.say(refused, "error") : closeDialog();
  }
  openDialog("logs");
  if (head === undefined) return stopReading(refusal(file.name, "It cannot be read; it may be a folder."));
  try {
    checkLogSize(file.size);
    await read(file);
  } catch (error) {
    // Browsers refuse to read on in a file that has changed, as that of a running job does.
    const { name, message } = error as Error;
    const cause = name === "NotReadableError" ? "It changed while it was read. Open a copy of it." : message;
    stopReading(refusal(file.name, cause));
  }
}
