/** Writing files so that neither a kill nor a full disk leaves half of one. */
import { randomUUID } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../config/errors";

export type Contents = string | Uint8Array | AsyncIterable<string>;

const DRAFT = /^(.*)\.[\da-f-]{36}\.partial$/s;
/** Hidden, and short enough to leave room for the rest of a draft's name. */
const stemOf = (path: string): string => `.${basename(path).slice(0, 50)}`;

/** Runs a file operation, and turns the system's refusal into a line such as "Cannot read x: no such file". */
export async function onFile<T>(verb: string, path: string, operation: () => T | Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason
      ? new InputError(`Cannot ${verb} ${JSON.stringify(path)}: ${reason}.`, { cause: error })
      : error;
  }
}

/**
 * Writes all of these files or none. Each is drafted in full, beside its place or in `scratch`, before the first
 * is moved into place. The moves follow in order and at once. A path with no contents is removed.
 */
export async function writeTogether(
  files: Iterable<readonly [path: string, contents: Contents | undefined]>,
  scratch?: string,
): Promise<void> {
  const drafts = new Map<string, string | undefined>();
  try {
    for (const [path, contents] of new Map(files)) {
      const draft = join(scratch ?? dirname(path), `${stemOf(path)}.${randomUUID()}.partial`);
      drafts.set(path, contents === undefined ? undefined : draft);
      if (contents !== undefined)
        await onFile("write", path, () => writeFile(draft, contents, { flush: true }));
    }
    for (const [path, draft] of drafts)
      await onFile("write", path, () => (draft ? renameSync(draft, path) : rmSync(path, { force: true })));
  } finally {
    for (const draft of drafts.values()) if (draft) await rm(draft, { force: true });
  }
}

/** Writes one file whole or not at all. Several machines may be writing to its folder. */
export function writeWhole(path: string, contents: Contents, scratch?: string): Promise<void> {
  return writeTogether([[path, contents]], scratch);
}

/** Removes the drafts that killed commands left in a folder, or only those of one file. Nobody may be writing them. */
export async function removeDrafts(folder: string, file?: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const stem = DRAFT.exec(name)?.[1];
    if (stem !== undefined && (file === undefined || stem === stemOf(file)))
      await rm(join(folder, name), { force: true });
  }
}
