// The files that `diagnose` is given, by name or by their folder.
import { createReadStream } from "node:fs";
import { open, readdir, realpath, stat } from "node:fs/promises";
import { join, normalize, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { checkFileCount, isHidden } from "../analysis/logs/file";
import type { Source } from "../analysis/read/input";
import { InputError } from "../config/errors";
import { onFile } from "../node/write";

export interface FileSource extends Source {
  /** Changes when the file does. */
  readonly stamp?: string;
}

const HEAD_BYTES = 4096;
const NO_SLICES = "A Parquet file cannot be read from a pipe. Give its path.";

/** The system's refusal as an `InputError`, for which a file of a folder is skipped. */
function refused(error: unknown): never {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  throw reason ? new InputError(`It cannot be read: ${reason}.`, { cause: error }) : error;
}

function pipeOf(name: string, stream: () => AsyncIterable<Uint8Array>): Source {
  return { name, size: 0, pipe: true, stream, slice: () => Promise.reject(new InputError(NO_SLICES)) };
}

function fileOf(path: string, size: number, changed = 0): FileSource {
  return {
    stamp: `${changed} ${size}`,
    name: normalize(path).replaceAll(sep, "/"),
    size,
    async *stream() {
      try {
        yield* createReadStream(path);
      } catch (error) {
        refused(error);
      }
    },
    async slice(start, end = size) {
      const file = await open(path).catch(refused);
      const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
      const { bytesRead } = await file
        .read(bytes, 0, bytes.length, start)
        .catch(refused)
        .finally(() => file.close());
      return bytesRead < bytes.length ? bytes.buffer.slice(0, bytesRead) : bytes.buffer;
    },
  };
}

/** How an ordinary file begins, or nothing if there is none. */
export async function headOf(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) return "";
  return new TextDecoder().decode(await fileOf(path, found.size).slice(0, HEAD_BYTES));
}

/** Links are followed, but nothing is taken twice: Weights & Biases links `latest-run` to a folder beside it. */
export async function sourcesAt(paths: readonly string[]): Promise<FileSource[]> {
  const sources: FileSource[] = [];
  const seen = new Set<string>();
  async function visit(path: string, named: boolean): Promise<void> {
    const found = await stat(path);
    if (!found.isFile() && !found.isDirectory()) {
      if (named) sources.push(pipeOf(path, () => createReadStream(path)));
      return;
    }
    const real = await realpath(path);
    if (seen.has(real)) return;
    seen.add(real);
    if (found.isFile()) return checkFileCount(sources.push(fileOf(path, found.size, found.mtimeMs)));
    const entries = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !isHidden(name));
    for (const { name } of entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()))) {
      // A broken link or a closed folder fails again when it is read, and is named among the skipped files.
      await visit(join(path, name), false).catch((error: unknown) => {
        if (error instanceof InputError) throw error;
        sources.push(fileOf(join(path, name), 0));
      });
    }
  }
  for (const path of new Set(paths)) {
    if (path === "-") sources.push(pipeOf("stdin", () => process.stdin));
    else await onFile("read", path, () => visit(path, true));
  }
  if (sources.length === 0)
    throw new InputError(`There is no file in the directory ${JSON.stringify(paths[0])}.`);
  return sources;
}
