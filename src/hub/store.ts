/** Where downloaded models are kept: the Hub's cache in Node, and a database in the page. */
import { sizeOf, type Listing } from "./catalogue";
import type { Folder, StoredFile } from "./folder";
import { readModel, type ModelFiles } from "./model";

export interface Manifest extends Listing {
  /** Whether every file has arrived and has its hash. */
  readonly complete: boolean;
}

export interface ModelStore {
  /** What messages call it. */
  readonly place: string;
  manifest(model: string): Promise<Manifest | undefined>;
  setManifest(model: string, manifest: Manifest): Promise<void>;
  /** As much of the file as has arrived, which may be nothing. */
  file(model: string, name: string): Promise<StoredFile>;
  /** `at` is never past the end, and two programs that download at once write the same bytes there. */
  write(model: string, name: string, at: number, bytes: Uint8Array): Promise<void>;
  /** Is told when a file has arrived whole and has been checked. */
  finish?(model: string, name: string): Promise<void>;
  /** One file, or the whole model. */
  remove(model: string, name?: string): Promise<void>;
  freeBytes(): Promise<number | undefined>;
}

export interface KeptModel {
  readonly name: string;
  readonly keptBytes: number;
  readonly totalBytes: number;
  readonly complete: boolean;
}

export async function keptFolder(store: ModelStore, name: string, { files }: Listing): Promise<Folder> {
  const entries = files.map(async (file) => [file.name, await store.file(name, file.name)] as const);
  return { name, files: new Map(await Promise.all(entries)) };
}

export async function keptModel(store: ModelStore, name: string): Promise<KeptModel | undefined> {
  const manifest = await store.manifest(name);
  if (!manifest) return undefined;
  const { files } = await keptFolder(store, name, manifest);
  const keptBytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  const totalBytes = sizeOf(manifest);
  return { name, keptBytes, totalBytes, complete: manifest.complete && keptBytes === totalBytes };
}

export async function keptModels(store: ModelStore & { models(): Promise<string[]> }): Promise<KeptModel[]> {
  const models = await Promise.all((await store.models()).map((name) => keptModel(store, name)));
  return models.filter((model) => model !== undefined);
}

/** A model that has arrived whole. It never uses the network. */
export async function openKept(
  store: ModelStore,
  name: string,
  memory?: number,
): Promise<ModelFiles | undefined> {
  const manifest = await store.manifest(name);
  if (!manifest || !(await keptModel(store, name))?.complete) return undefined;
  return readModel(await keptFolder(store, name, manifest), manifest.files, memory);
}
