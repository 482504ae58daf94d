/** Brings a model's files into a store. It can be cancelled at any point, and then resumes where it stopped. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { InputError, quote } from "../schema/errors";
import { readArchitecture } from "./architecture";
import { isHubName, sizeOf, type ListedFile, type Listing } from "./catalogue";
import { PIECE, piecesOf, sizeInWords, type Folder } from "./folder";
import { checkMemory, holdsWeights, neededFiles, readModel } from "./model";
import { Remote, type HubOptions } from "./remote";
import { keptFolder, keptModel, type ModelStore } from "./store";

export interface DownloadOptions extends HubOptions {
  /** The machine's memory, in bytes. A model that needs more is refused before its weights are fetched. */
  readonly memory?: number;
  /** Stops before the weights. */
  readonly settingsOnly?: boolean;
  onProgress?(doneBytes: number, totalBytes: number): void;
}

interface Source {
  read(name: string, from: number): AsyncIterable<Uint8Array>;
  /** Why a file ended early. */
  lost(): Error;
}

function fullDisk(store: ModelStore, model: string, detail: string): InputError {
  return new InputError(
    `There is no room for ${model} in ${store.place}: ${detail}. Free some space, and try again to resume.`,
  );
}

function isFull(error: unknown): boolean {
  const { code, name } = error as { code?: unknown; name?: unknown };
  return code === "ENOSPC" || code === "EDQUOT" || name === "QuotaExceededError";
}

/** Completes one file, and returns its SHA-256. */
async function fetchFile(
  store: ModelStore,
  model: string,
  file: ListedFile,
  source: Source,
  onBytes: (count: number) => void,
): Promise<string> {
  const hash = sha256.create();
  const kept = await store.file(model, file.name);
  for await (const piece of piecesOf(kept)) {
    hash.update(piece);
    onBytes(0);
  }
  let written = kept.size;
  let received = kept.size;
  const waiting: Uint8Array[] = [];
  const flush = async (): Promise<void> => {
    const bytes = concatBytes(...waiting.splice(0));
    if (bytes.length) await store.write(model, file.name, written, bytes);
    written += bytes.length;
  };
  try {
    for await (const bytes of received < file.size ? source.read(file.name, received) : []) {
      hash.update(bytes);
      waiting.push(bytes);
      received += bytes.length;
      if (received > file.size) break;
      if (received - written >= PIECE || waiting.length >= 4096) await flush();
      onBytes(bytes.length);
    }
  } finally {
    await flush();
  }
  if (received < file.size) throw source.lost();
  const found = bytesToHex(hash.digest());
  if (received === file.size && found === (file.sha256 ?? found)) return found;
  await store.remove(model, file.name);
  throw new InputError(
    `${file.name} of ${model} has the wrong hash, so it was damaged or changed on its way. It has been thrown away. Try again.`,
  );
}

async function transfer(
  store: ModelStore,
  model: string,
  listing: Listing,
  source: Source,
  { memory, settingsOnly, signal, onProgress }: DownloadOptions,
): Promise<void> {
  const total = sizeOf(listing);
  const files: ListedFile[] = [];
  try {
    await store.setManifest(model, { ...listing, complete: false });
    let done = (await keptModel(store, model))?.keptBytes ?? 0;
    for (const file of listing.files) {
      if (settingsOnly && holdsWeights(file.name)) return;
      const sha256 = await fetchFile(store, model, file, source, (count) => {
        signal?.throwIfAborted();
        onProgress?.((done += count), total);
      });
      files.push({ ...file, sha256 });
      if (file.name !== "config.json") continue;
      try {
        checkMemory(model, await readArchitecture(await keptFolder(store, model, listing)), memory);
      } catch (error) {
        if (done === file.size) await store.remove(model);
        throw error;
      }
      const free = (await store.freeBytes()) ?? Infinity;
      if (free < total - done)
        throw fullDisk(
          store,
          model,
          `it needs ${sizeInWords(total - done)}, and ${sizeInWords(free)} are free`,
        );
    }
    await store.setManifest(model, { revision: listing.revision, files, complete: true });
  } catch (error) {
    throw isFull(error) ? fullDisk(store, model, "the disk is full") : error;
  }
}

/** Does nothing if the model is there already. A download that was begun stays with its revision. */
export async function download(
  store: ModelStore,
  model: string,
  options: DownloadOptions = {},
): Promise<void> {
  if ((await keptModel(store, model))?.complete) return;
  if (!isHubName(model))
    throw new InputError(`${quote(model)} is neither a folder nor a Hugging Face name, such as owner/model.`);
  const remote = new Remote(model, options);
  const listing = (await store.manifest(model)) ?? (await remote.listing());
  const source: Source = {
    read: (name, from) => remote.read(listing.revision, name, from),
    lost: () => remote.lost(),
  };
  await transfer(store, model, listing, source, options);
}

/** Checks a folder and copies it into a store under the name `model`, in place of any model of that name. */
export async function copyIn(
  store: ModelStore,
  model: string,
  folder: Folder,
  options: DownloadOptions = {},
): Promise<void> {
  await readModel(folder, options.memory);
  const names = neededFiles(folder.name, [...folder.files.keys()]);
  const files = names.map((name) => ({ name, size: folder.files.get(name)!.size }));
  const source: Source = {
    read: (name) => piecesOf(folder.files.get(name)!),
    lost: () => new InputError(`${folder.name} changed while it was being read. Choose it again.`),
  };
  await store.remove(model);
  try {
    await transfer(store, model, { revision: "folder", files }, source, options);
  } catch (error) {
    await store.remove(model);
    throw error;
  }
}
