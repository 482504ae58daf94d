// The models in this browser. It outlives the dialog, so a download goes on while that is closed.
import { create } from "zustand";
import { readArchitecture } from "../../../hub/architecture";
import { browserStore, deviceMemory, pickedFolder } from "../../../hub/browser";
import { copyIn, download, type DownloadOptions } from "../../../hub/download";
import { memoryOf } from "../../../hub/model";
import { keptFolder, keptModels, type KeptModel } from "../../../hub/store";
import { Task } from "../../state/task";

export interface KnownModel extends KeptModel {
  /** For one arm, once its `config.json` has arrived. */
  readonly memoryBytes?: number;
}

interface Models {
  /** Absent until the storage has been read. */
  readonly kept?: readonly KnownModel[];
  readonly transfer?: { readonly name: string; readonly doneBytes: number; readonly totalBytes: number };
  readonly problem?: string;
}

const REDRAW_MS = 100;

export const store = browserStore();
export const useModels = create<Models>(() => ({}));

const transferring = new Task();

async function withMemory(model: KeptModel): Promise<KnownModel> {
  const folder = await keptFolder(store, model.name, (await store.manifest(model.name))!);
  return { ...model, memoryBytes: await readArchitecture(folder).then(memoryOf, () => undefined) };
}

export async function readModels(): Promise<void> {
  try {
    useModels.setState({ kept: await Promise.all((await keptModels(store)).map(withMemory)) });
  } catch (error) {
    useModels.setState({ kept: [], problem: (error as Error).message });
  }
}

/** One at a time. Gives whether it came to its end. */
async function transfer(name: string, work: (options: DownloadOptions) => Promise<void>): Promise<boolean> {
  if (transferring.running) return false;
  let drawnAt = -Infinity;
  function onProgress(doneBytes: number, totalBytes: number): void {
    if (performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    useModels.setState({ transfer: { name, doneBytes, totalBytes } });
  }
  useModels.setState({ transfer: { name, doneBytes: 0, totalBytes: 0 }, problem: undefined });
  return transferring.run(async (signal) => {
    try {
      await work({ signal, onProgress, memory: deviceMemory() });
      return true;
    } catch (error) {
      if (!signal.aborted) useModels.setState({ problem: (error as Error).message });
      return false;
    } finally {
      await readModels();
      useModels.setState({ transfer: undefined });
    }
  });
}

/** With `settingsOnly`, it fetches just what tells the model's size. */
export function downloadModel(name: string, settingsOnly = false): Promise<boolean> {
  // Asks the browser not to clear the model out when the disk fills.
  if (!settingsOnly) void navigator.storage?.persist?.();
  return transfer(name, (options) => download(store, name, { ...options, settingsOnly }));
}

/** Gives the name under which it is kept, which is also its path from the folder above. */
export async function copyFolder(files: readonly File[]): Promise<string | undefined> {
  const folder = pickedFolder(files);
  const name = `./${folder.name}`;
  return (await transfer(name, (options) => copyIn(store, name, folder, options))) ? name : undefined;
}

export function cancelTransfer(): void {
  transferring.stop();
}

export function removeModel(name: string): Promise<boolean> {
  return transfer(name, () => store.remove(name));
}
