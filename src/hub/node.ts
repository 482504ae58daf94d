/** Finds a model in Node: in a folder, or by its name on Hugging Face. */
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import { cachedModel, cacheFolders } from "./cache";
import { diskFolder, sha256Of } from "./disk";
import type { DownloadOptions } from "./download";
import {
  neededFiles,
  readSettings,
  weightFiles,
  withWeights,
  type ModelFiles,
  type ModelSettings,
} from "./model";

export type ModelOnDisk = ModelFiles & { readonly path: string };

const isPath = (name: string): boolean => existsSync(name) || /^([./~\\]|\w:)/.test(name);

/** Every folder that a model may be read from, which nothing else may be written to. */
export function modelFolders(name: string): string[] {
  return isPath(name) ? [name] : cacheFolders(name);
}

/** Reads its settings. Its weights are downloaded and checked only by `open`, which also says where they lie. */
export async function findModelFiles(
  name: string,
  options: DownloadOptions = {},
): Promise<ModelSettings & { open(): Promise<ModelOnDisk> }> {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const locate = async (wanted: DownloadOptions): Promise<string> =>
    isPath(name) ? name : cachedModel(name, { memory, ...options, ...wanted });
  const begun = await diskFolder(await locate({ settingsOnly: true, onProgress: undefined }));
  if (isPath(name)) neededFiles(name, [...begun.files.keys()]);
  const settings = await readSettings(begun, memory);
  return {
    ...settings,
    async open() {
      const path = await locate({});
      const folder = await diskFolder(path);
      const present = (await weightFiles(folder)).filter((file) => folder.files.has(file));
      const hashed = present.map(async (file) => ({ name: file, sha256: await sha256Of(join(path, file)) }));
      return { ...(await withWeights(settings, folder, await Promise.all(hashed))), path };
    },
  };
}

export async function openModelFiles(name: string, options?: DownloadOptions): Promise<ModelOnDisk> {
  return (await findModelFiles(name, options)).open();
}

export async function writeFolder(path: string, files: Readonly<Record<string, Uint8Array>>): Promise<void> {
  await mkdir(path, { recursive: true });
  for (const [name, contents] of Object.entries(files)) await writeFile(join(path, name), contents);
}
