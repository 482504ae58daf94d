/** Folders on disk. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../config/errors";
import type { Folder, StoredFile } from "./folder";

/** Nothing if no file is there. Hugging Face's own cache is made of links, which `stat` follows. */
export async function diskFile(path: string): Promise<StoredFile | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  return {
    size: stats.size,
    async bytes(from, to) {
      const bytes = new Uint8Array(to - from);
      const handle = await open(path);
      const { bytesRead } = await handle.read(bytes, 0, bytes.length, from).finally(() => handle.close());
      if (bytesRead < bytes.length) throw new InputError(`${path} was cut off while it was being read.`);
      return bytes;
    },
  };
}

/** Of its subfolders it lists only what shows a model there, also in a folder of Hugging Face's cache. */
export async function diskFolder(path: string): Promise<Folder> {
  const names = await readdir(path).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "ENOTDIR") throw new InputError(`${path} is a file. Give the folder that holds it.`);
    throw new InputError(
      code === "ENOENT" ? `There is no folder ${path}.` : `${path} cannot be read (${code}).`,
    );
  });
  const snapshots = (await readdir(join(path, "snapshots")).catch(() => [])).map(
    (name) => `snapshots/${name}`,
  );
  const files = new Map<string, StoredFile>();
  for (const name of [...names, ...[...names, ...snapshots].map((below) => `${below}/config.json`)]) {
    const file = await diskFile(join(path, name));
    if (file) files.set(name, file);
  }
  return { name: path, files };
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(piece);
  return hash.digest("hex");
}
