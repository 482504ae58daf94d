/**
 * Models by name, in the cache that huggingface_hub keeps, so that neither it nor we fetch what the other has.
 * There `models--OWNER--NAME/refs/REVISION` names a commit, and `snapshots/COMMIT` holds its files.
 */
import { constants, createWriteStream, existsSync } from "node:fs";
import { access, mkdir, readFile, rename, rm, statfs, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../config/errors";
import { offeredModel, splitName } from "./catalogue";
import { diskFile, diskFolder } from "./disk";
import { download, type DownloadOptions } from "./download";
import { hubCache, hubOptions, isOffline, userCaches } from "./environment";
import { weightFiles } from "./model";
import type { Manifest, ModelStore } from "./store";

const MANIFEST = "download.json";
const NO_FILE = { size: 0, bytes: async () => new Uint8Array() };

/** Where downloads are kept. */
function modelCache(): string {
  return process.env.COLLAPSE_LAB_MODELS || hubCache();
}

/** Every folder that a model of this name may be read from. The first is the one that a download writes to. */
export function cacheFolders(name: string): [ours: string, hubs: string, plain: string] {
  const repository = `models--${splitName(name).repository.replace("/", "--")}`;
  // Release 0.1.0 kept each model in a plain folder, with its manifest.
  const older = process.env.COLLAPSE_LAB_MODELS || join(userCaches(), "collapse-lab", "models");
  return [join(modelCache(), repository), join(hubCache(), repository), join(older, name.replace("/", "--"))];
}

function manifestIn(folder: string): Promise<Manifest | undefined> {
  return readFile(join(folder, MANIFEST), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
}

/** Hugging Face's programs fetch only the files that they are asked for. */
async function holdsModel(path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const folder = await diskFolder(path);
  const needed = ["config.json", "tokenizer.json", "tokenizer_config.json", ...(await weightFiles(folder))];
  return needed.every((file) => folder.files.has(file) || existsSync(absenceOf(path, file)));
}

/** Where a file of this name says that the commit has no such file. */
function absenceOf(snapshot: string, file: string): string {
  return join(snapshot.replace(/snapshots(?=[/\\]\w+$)/, ".no_exist"), file);
}

async function findCached(name: string): Promise<string | undefined> {
  const [ours, hubs, plain] = cacheFolders(name);
  const older = await manifestIn(plain);
  if (older?.complete && older.files.every((file) => existsSync(join(plain, file.name)))) return plain;
  const revision = offeredModel(name)?.revision ?? splitName(name).revision;
  for (const repository of [ours, hubs]) {
    const commit = await readFile(join(repository, "refs", revision), "utf8").catch(() => revision);
    const snapshot = join(repository, "snapshots", commit.trim());
    if (await holdsModel(snapshot)) return snapshot;
  }
  return undefined;
}

async function put(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

/** One model's. A file grows in `unfinished`, and moves to its snapshot once it is whole. */
function storeIn(repository: string, unfinished: string): ModelStore {
  const manifest = (): Promise<Manifest | undefined> => manifestIn(unfinished);
  const whole = async (name: string): Promise<string> =>
    join(repository, "snapshots", (await manifest())!.revision, name);
  return {
    place: dirname(repository),
    manifest,
    setManifest: (_, listed) => put(join(unfinished, MANIFEST), JSON.stringify(listed)),
    async file(_, name) {
      const found = await diskFile(await whole(name));
      const { size } = (await manifest())!.files.find((file) => file.name === name)!;
      return (found?.size === size ? found : await diskFile(join(unfinished, name))) ?? NO_FILE;
    },
    write: (_, name, start, bytes) => {
      const path = join(unfinished, name);
      return pipeline([bytes], createWriteStream(path, { flags: start > 0 ? "r+" : "w", start }));
    },
    async finish(_, name) {
      await mkdir(await whole(""), { recursive: true });
      if (existsSync(join(unfinished, name))) await rename(join(unfinished, name), await whole(name));
    },
    async remove(_, name = "") {
      if (name) await rm(await whole(name), { force: true });
      await rm(join(unfinished, name), { recursive: true, force: true });
    },
    freeBytes: () =>
      statfs(repository).then(
        ({ bavail, bsize }) => bavail * bsize,
        () => undefined,
      ),
  };
}

/** Waits while another program of ours downloads this model. */
async function lock(repository: string): Promise<() => Promise<void>> {
  const locks = join(dirname(repository), ".locks");
  await mkdir(locks, { recursive: true })
    .then(() => access(locks, constants.W_OK))
    .catch(({ code }: NodeJS.ErrnoException) => {
      throw new InputError(
        `Models cannot be kept in ${dirname(repository)} (${code}). Set COLLAPSE_LAB_MODELS to another folder.`,
      );
    });
  return (await import("proper-lockfile")).lock(repository, {
    lockfilePath: join(locks, `${basename(repository)}.collapse-lab`),
    realpath: false,
    retries: { forever: true, minTimeout: 200, maxTimeout: 200 },
  });
}

/** The folder of a model, which is downloaded unless a cache has it. */
export async function cachedModel(name: string, options: DownloadOptions): Promise<string> {
  const found = await findCached(name);
  if (found) return found;
  if (isOffline())
    throw new InputError(
      `${name} is not whole in ${modelCache()}, and HF_HUB_OFFLINE forbids downloading it.`,
    );
  const [repository] = cacheFolders(name);
  const { revision } = splitName(name);
  const unfinished = join(repository, "unfinished", encodeURIComponent(name));
  const unlock = await lock(repository);
  try {
    const meanwhile = await findCached(name);
    if (meanwhile) return meanwhile;
    await download(storeIn(repository, unfinished), name, { ...(await hubOptions()), ...options });
    const { revision: commit, complete } = (await manifestIn(unfinished))!;
    const snapshot = join(repository, "snapshots", commit);
    if (!complete) return snapshot;
    if (!existsSync(join(snapshot, "tokenizer_config.json")))
      await put(absenceOf(snapshot, "tokenizer_config.json"), "");
    // An offered model is pinned to a commit, which may be older than the one that the cache knows as main.
    const ref = join(repository, "refs", revision);
    if (revision !== commit && !(offeredModel(name) && existsSync(ref))) await put(ref, commit);
    await rm(unfinished, { recursive: true });
    return snapshot;
  } finally {
    await unlock();
  }
}
