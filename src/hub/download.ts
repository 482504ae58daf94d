/** Brings a model's files into a store. It can be cancelled at any point, and then resumes where it stopped. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import { InputError } from "../config/errors";
import { readArchitecture } from "./architecture";
import { sizeOf, type ListedFile, type Listing } from "./catalogue";
import { PIECE, piecesOf, sizeInWords, type Folder } from "./folder";
import { checkMemory, holdsWeights, neededFiles, readModel } from "./model";
import { Remote, Setback, type HubOptions } from "./remote";
import { keptFolder, keptModel, type ModelStore } from "./store";

export interface DownloadOptions extends HubOptions {
  /** The machine's memory, in bytes. A model that needs more is refused before its weights are fetched. */
  readonly memory?: number;
  /** Stops before the weights. */
  readonly settingsOnly?: boolean;
  onProgress?(doneBytes: number, totalBytes: number): void;
  /** Is told of a failure, and of how long it waits to try again. */
  onRetry?(failure: Error, waitMs: number): void;
}

/** The waits between tries in a row that bring nothing new. */
const WAITS_MS = [500, 1000, 2000];
/** The Hub counts requests over five minutes. */
const LONGEST_WAIT_MS = 300_000;

/** The bytes of a file from `from` on, as they arrive. */
type Source = (file: ListedFile, from: number) => AsyncIterable<Uint8Array>;

function fullDisk(store: ModelStore, model: string, detail: string): InputError {
  return new InputError(
    `There is no room for ${model} in ${store.place}: ${detail}. Free some space, and try again to resume.`,
  );
}

function isFull(error: unknown): boolean {
  const { code, name } = error as { code?: unknown; name?: unknown };
  return code === "ENOSPC" || code === "EDQUOT" || name === "QuotaExceededError";
}

/** `progress` is a count that rises while `work` gets anywhere. */
async function retrying<T>(
  work: () => Promise<T>,
  { signal, onRetry }: DownloadOptions,
  progress = (): number => 0,
): Promise<T> {
  for (let failures = 0, furthest = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (progress() > furthest) [failures, furthest] = [0, progress()];
      if (!(error instanceof Setback) || failures >= WAITS_MS.length || error.waitMs > LONGEST_WAIT_MS)
        throw error;
      const waitMs = Math.max(WAITS_MS[failures], error.waitMs);
      onRetry?.(error, waitMs);
      await new Promise((go) => {
        setTimeout(go, waitMs);
        signal?.addEventListener("abort", go, { once: true });
      });
    }
  }
}

/** Completes one file, and returns its SHA-256. `onBytes` is told how much of it has arrived. */
async function fetchFile(
  store: ModelStore,
  model: string,
  file: ListedFile,
  source: Source,
  onBytes: (received: number) => void,
): Promise<string> {
  // Without a hash, nothing shows that what came earlier is the beginning of this file.
  if (!file.sha256 && (await store.file(model, file.name)).size !== file.size)
    await store.remove(model, file.name);
  const hash = sha256.create();
  const kept = await store.file(model, file.name);
  for await (const piece of piecesOf(kept)) {
    hash.update(piece);
    onBytes(kept.size);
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
    for await (const bytes of received < file.size ? source(file, received) : []) {
      hash.update(bytes);
      waiting.push(bytes);
      received += bytes.length;
      if (received > file.size) break;
      if (received - written >= PIECE || waiting.length >= 4096) await flush();
      onBytes(received);
    }
  } finally {
    await flush();
  }
  const found = bytesToHex(hash.digest());
  if (received === file.size && found === (file.sha256 ?? found)) return found;
  await store.remove(model, file.name);
  // What came earlier may be at fault, so a file that was resumed is tried once more from its start.
  throw new (kept.size > 0 ? Setback : InputError)(
    `${file.name} of ${model} has the wrong hash, so it was damaged or changed on its way. It has been thrown away. Try again.`,
  );
}

async function transfer(
  store: ModelStore,
  model: string,
  listing: Listing,
  source: Source,
  options: DownloadOptions,
): Promise<void> {
  const total = sizeOf(listing);
  const files: ListedFile[] = [];
  try {
    await store.setManifest(model, { ...listing, complete: false });
    const keptBytes = async (): Promise<number> => (await keptModel(store, model))!.keptBytes;
    for (const file of listing.files) {
      if (options.settingsOnly && holdsWeights(file.name)) return;
      const others = (await keptBytes()) - (await store.file(model, file.name)).size;
      let received = 0;
      const onBytes = (count: number): void => {
        options.signal?.throwIfAborted();
        options.onProgress?.(others + (received = count), total);
      };
      const fetching = (): Promise<string> => fetchFile(store, model, file, source, onBytes);
      files.push({ ...file, sha256: await retrying(fetching, options, () => received) });
      if (file.name === "config.json") {
        try {
          checkMemory(model, await readArchitecture(await keptFolder(store, model, listing)), options.memory);
        } catch (error) {
          if (others === 0) await store.remove(model);
          throw error;
        }
        const [needed, free] = [total - (await keptBytes()), (await store.freeBytes()) ?? Infinity];
        if (free < needed)
          throw fullDisk(store, model, `it needs ${sizeInWords(needed)}, and ${sizeInWords(free)} are free`);
      }
      await store.finish?.(model, file.name);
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
  const remote = new Remote(model, options);
  const listing = (await store.manifest(model)) ?? (await retrying(() => remote.listing(), options));
  const source: Source = (file, from) => remote.read(listing.revision, file, from);
  await transfer(store, model, listing, source, options);
}

/** Checks a folder and copies it into a store under the name `model`, in place of any model of that name. */
export async function copyIn(
  store: ModelStore,
  model: string,
  folder: Folder,
  options: DownloadOptions = {},
): Promise<void> {
  await readModel(folder, [], options.memory);
  const names = neededFiles(folder.name, [...folder.files.keys()]);
  const files = names.map((name) => ({ name, size: folder.files.get(name)!.size }));
  const source: Source = ({ name }) => piecesOf(folder.files.get(name)!);
  await store.remove(model);
  try {
    await transfer(store, model, { revision: "folder", files }, source, options);
  } catch (error) {
    await store.remove(model);
    throw error;
  }
}
