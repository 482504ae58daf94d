/** Where downloaded models are kept: a folder in Node, and a database in the page. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Architecture } from "../model/lm/contract";
import type { ListedFile, Listing } from "./catalogue";
import type { Folder, StoredFile } from "./folder";
import { holdsWeights, readModel, readWeights, type ModelFiles } from "./model";

export interface Manifest extends Listing {
  /** Whether every file has arrived and has its hash. */
  readonly complete: boolean;
}

export interface ModelStore {
  /** What messages call it. */
  readonly place: string;
  models(): Promise<string[]>;
  manifest(model: string): Promise<Manifest | undefined>;
  setManifest(model: string, manifest: Manifest): Promise<void>;
  /** As much of the file as has arrived, which may be nothing. */
  file(model: string, name: string): Promise<StoredFile>;
  /** `at` is never past the end, and two programs that download at once write the same bytes there. */
  write(model: string, name: string, at: number, bytes: Uint8Array): Promise<void>;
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
  const sizes = manifest.files.map((file) => ({ whole: file.size, kept: files.get(file.name)!.size }));
  return {
    name,
    keptBytes: sizes.reduce((sum, { kept }) => sum + kept, 0),
    totalBytes: sizes.reduce((sum, { whole }) => sum + whole, 0),
    complete: manifest.complete && sizes.every(({ whole, kept }) => whole === kept),
  };
}

export async function keptModels(store: ModelStore): Promise<KeptModel[]> {
  const models = await Promise.all((await store.models()).map((name) => keptModel(store, name)));
  return models.filter((model) => model !== undefined);
}

/** The start of the weights' SHA-256, or of the SHA-256 of the shards' hashes. */
export function weightsHash(files: readonly ListedFile[]): string {
  const hashes = files.filter(({ name }) => holdsWeights(name)).map((file) => file.sha256 ?? "");
  const hash = hashes.length === 1 ? hashes[0] : bytesToHex(sha256(new TextEncoder().encode(hashes.join())));
  return hash.slice(0, 16);
}

/** The weights of a model that has arrived whole. It never uses the network. */
export async function keptWeights(
  store: ModelStore,
  name: string,
  architecture: Architecture,
): Promise<Pick<ModelFiles, "tensors" | "hash"> | undefined> {
  const manifest = await store.manifest(name);
  if (!manifest || !(await keptModel(store, name))?.complete) return undefined;
  const tensors = await readWeights(await keptFolder(store, name, manifest), architecture);
  return { tensors, hash: weightsHash(manifest.files) };
}

export async function openKept(
  store: ModelStore,
  name: string,
  memory?: number,
): Promise<ModelFiles | undefined> {
  const manifest = await store.manifest(name);
  if (!manifest || !(await keptModel(store, name))?.complete) return undefined;
  return {
    ...(await readModel(await keptFolder(store, name, manifest), memory)),
    hash: weightsHash(manifest.files),
  };
}
