/** Models and adapters on disk. */
import { createHash, randomUUID } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm, stat, statfs, writeFile } from "node:fs/promises";
import { homedir, totalmem } from "node:os";
import { join } from "node:path";
import { InputError } from "../schema/errors";
import { readArchitecture } from "./architecture";
import { download, type DownloadOptions } from "./download";
import type { Folder, StoredFile } from "./folder";
import { checkMemory, holdsWeights, neededFiles, readModel, type ModelFiles } from "./model";
import { keptFolder, keptWeights, weightsHash, type ModelStore } from "./store";
import { readTokenizer } from "./tokenizer";

const MANIFEST = "download.json";

function diskFile(path: string, size: number): StoredFile {
  return {
    size,
    async bytes(from, to) {
      const bytes = new Uint8Array(to - from);
      const handle = await open(path);
      try {
        const { bytesRead } = await handle.read(bytes, 0, bytes.length, from);
        if (bytesRead < bytes.length) throw new InputError(`${path} was cut off while it was being read.`);
        return bytes;
      } finally {
        await handle.close();
      }
    },
  };
}

export async function diskFolder(path: string): Promise<Folder> {
  const names = await readdir(path).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "ENOTDIR") throw new InputError(`${path} is a file. Give the folder that holds it.`);
    throw new InputError(
      code === "ENOENT" ? `There is no folder ${path}.` : `${path} cannot be read (${code}).`,
    );
  });
  const files = new Map<string, StoredFile>();
  for (const name of names) {
    // Hugging Face's own cache is made of links, which `stat` follows.
    const stats = await stat(join(path, name)).catch(() => undefined);
    if (stats?.isFile()) files.set(name, diskFile(join(path, name), stats.size));
  }
  return { name: path, files };
}

async function writeAtomically(path: string, contents: Uint8Array | string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, contents);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Each file is written whole or not at all. */
export async function writeFolder(path: string, files: Readonly<Record<string, Uint8Array>>): Promise<void> {
  await mkdir(path, { recursive: true });
  for (const [name, contents] of Object.entries(files)) await writeAtomically(join(path, name), contents);
}

export function modelCache(): string {
  const { COLLAPSE_LAB_MODELS, XDG_CACHE_HOME } = process.env;
  return COLLAPSE_LAB_MODELS || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "collapse-lab", "models");
}

/** Each model is an ordinary folder, which transformers can open too. */
export function diskStore(root: string = modelCache()): ModelStore {
  const pathOf = (model: string, name = ""): string => join(root, model.replaceAll("/", "--"), name);
  return {
    place: root,
    models: async () => (await readdir(root).catch(() => [])).map((name) => name.replace("--", "/")),
    manifest: (model) =>
      readFile(pathOf(model, MANIFEST), "utf8")
        .then(JSON.parse)
        .catch(() => undefined),
    async setManifest(model, manifest) {
      await mkdir(pathOf(model), { recursive: true }).catch((error: NodeJS.ErrnoException) => {
        if (error.code === "ENOSPC") throw error;
        throw new InputError(
          `Models cannot be kept in ${root} (${error.code}). Set COLLAPSE_LAB_MODELS to another folder.`,
        );
      });
      await writeAtomically(pathOf(model, MANIFEST), JSON.stringify(manifest, null, 2));
    },
    async file(model, name) {
      const stats = await stat(pathOf(model, name)).catch(() => undefined);
      return diskFile(pathOf(model, name), stats?.size ?? 0);
    },
    async write(model, name, at, bytes) {
      const handle = await open(pathOf(model, name), constants.O_WRONLY | constants.O_CREAT);
      try {
        // A disk that is nearly full takes part of a write, and refuses only the next.
        for (let done = 0; done < bytes.length;)
          done += (await handle.write(bytes, done, bytes.length - done, at + done)).bytesWritten;
      } finally {
        await handle.close();
      }
    },
    remove: (model, name) => rm(pathOf(model, name), { recursive: true, force: true }),
    freeBytes: () =>
      statfs(root).then(
        ({ bavail, bsize }) => bavail * bsize,
        () => undefined,
      ),
  };
}

async function hashOfFolder(folder: Folder): Promise<string> {
  const weights = neededFiles(folder.name, [...folder.files.keys()]).filter(holdsWeights);
  const hashed = weights.map(async (name) => {
    const hash = createHash("sha256");
    for await (const piece of createReadStream(join(folder.name, name), { highWaterMark: 2 ** 20 }))
      hash.update(piece);
    return { name, size: folder.files.get(name)!.size, sha256: hash.digest("hex") };
  });
  return weightsHash(await Promise.all(hashed));
}

export interface FindOptions extends Omit<DownloadOptions, "settingsOnly"> {
  readonly store?: ModelStore;
}

/** What is known of a model before the long wait for its weights. */
export interface FoundModel extends Pick<ModelFiles, "architecture" | "tokenizer"> {
  open(): Promise<ModelFiles>;
}

/**
 * Finds a folder, or a Hugging Face name, which is downloaded once. It heeds `HF_ENDPOINT` and `HF_TOKEN`, as
 * Hugging Face's own programs do.
 */
export async function findModelFiles(name: string, options: FindOptions = {}): Promise<FoundModel> {
  const { store = diskStore(), memory = Math.min(totalmem(), process.constrainedMemory() || Infinity) } =
    options;
  if (existsSync(name) || /^([./~\\]|\w:)/.test(name)) {
    const folder = await diskFolder(name);
    const model = await readModel(folder, memory);
    return { ...model, open: async () => ({ ...model, hash: await hashOfFolder(folder) }) };
  }
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const settings = { endpoint: HF_ENDPOINT || undefined, token: HF_TOKEN, ...options, memory };
  const gone = new InputError(`${name} was removed from ${store.place} while it was being opened.`);
  await download(store, name, { ...settings, settingsOnly: true, onProgress: undefined });
  const manifest = await store.manifest(name);
  if (!manifest) throw gone;
  const folder = await keptFolder(store, name, manifest);
  const architecture = await readArchitecture(folder);
  checkMemory(name, architecture, memory);
  const tokenizer = await readTokenizer(folder, architecture.vocabSize);
  return {
    architecture,
    tokenizer,
    async open() {
      await download(store, name, settings);
      const weights = await keptWeights(store, name, architecture);
      if (!weights) throw gone;
      return { name, architecture, tokenizer, ...weights };
    },
  };
}

export async function openModelFiles(name: string, options?: FindOptions): Promise<ModelFiles> {
  return (await findModelFiles(name, options)).open();
}
