// The files of prompts that this browser keeps. The page and its workers all find them here, by their digests.
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Config } from "../../config";
import { missingData } from "../../config/environment";
import { registryOf, withDataFiles, withRegistry, type DataFile } from "../../config/registry";

export type KeptName = [digest: string, file: string];

interface Schema extends DBSchema {
  files: { key: KeptName; value: DataFile };
}

async function withFiles<T>(task: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>("collapse-lab-data", 1, {
    upgrade: (created) => void created.createObjectStore("files", { keyPath: ["digest", "file"] }),
  });
  return task(database).finally(() => database.close());
}

/** An array sorts after every name. */
const under = (digest: string): IDBKeyRange => IDBKeyRange.bound([digest], [digest, []]);

export const keptNames = (): Promise<KeptName[]> => withFiles((database) => database.getAllKeys("files"));

export const forgetFile = (digest: string): Promise<void> =>
  withFiles((database) => database.delete("files", under(digest)));

/** In place of the same rows under another name. */
export function keepFile(file: DataFile): Promise<unknown> {
  return withFiles((database) => {
    const { store, done } = database.transaction("files", "readwrite");
    return Promise.all([store.delete(under(file.digest)), store.put(file), done]);
  });
}

/** Those of them that are kept. */
export async function keptFiles(digests: readonly string[]): Promise<DataFile[]> {
  const found = digests.map((digest) => withFiles((database) => database.get("files", under(digest))));
  return (await Promise.all(found)).flatMap((file) => file ?? []);
}

/** The config, with any files that it lacks and that are kept. */
export async function withKeptData(config: Config): Promise<Config> {
  const files = await keptFiles(missingData(config).map(({ digest }) => digest));
  return files.length > 0 ? withRegistry(config, withDataFiles(registryOf(config), files)) : config;
}
