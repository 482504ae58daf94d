// `diagnose --watch`: follows files, folders and pipes as they grow, and reads only what is new.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { passedOver } from "../analysis/logs/file";
import { LogFiles, type Log } from "../analysis/logs/folder";
import type { Mapping } from "../analysis/read/cells";
import { checkLogSize, feed, HEAD_BYTES, openInput, type Reader } from "../analysis/read/input";
import { holdsRollouts, isRollouts } from "../analysis/rollouts";
import { InputError } from "../config/errors";
import { sourcesAt, type FileSource } from "./diagnoseFiles";

const POLL_MS = 1000;
const PIECE_BYTES = 2 ** 20;
/** So much of what was last read is read again, to tell a file that has grown from one that was written anew. */
const CHECKED_BYTES = 256;
/** These cannot be read in part. */
const WHOLE_FILE = /\.(gz|parquet)$/i;

/** One growing file or pipe. Until it has a whole head, what it holds is told again from each longer one. */
class Followed {
  /** How many bytes it has been given, and the last of them. */
  offset = 0;
  tail = Buffer.alloc(0);
  private start?: Buffer = Buffer.alloc(0);
  private reader?: Reader;

  constructor(
    private readonly name: string,
    private readonly files: LogFiles,
  ) {}

  async push(bytes: Uint8Array): Promise<void> {
    this.offset += bytes.length;
    this.tail = Buffer.concat([this.tail, bytes.subarray(-CHECKED_BYTES)]).subarray(-CHECKED_BYTES);
    if (!this.start) return this.withReader((reader) => reader.push(bytes));
    const { name, files } = this;
    const start = Buffer.concat([this.start, bytes]);
    const file = { name, head: new TextDecoder().decode(start.subarray(0, HEAD_BYTES), { stream: true }) };
    this.start = start.length < HEAD_BYTES ? start : undefined;
    this.reader = await files.attempt(name, () =>
      holdsRollouts(file, files.mapping) ? files.openRollouts(file).reader : files.openMetrics(file),
    );
    await this.withReader((reader) => reader.push(start));
  }

  /** A file that turns out to be unreadable is skipped from then on. */
  async withReader(use: (reader: Reader) => void): Promise<void> {
    const { reader } = this;
    this.reader = reader && (await this.files.attempt(this.name, () => (use(reader), reader)));
  }
}

async function readWhole(source: FileSource, files: LogFiles): Promise<void> {
  const file = await openInput(source, () => {});
  await files.attempt(file.name, async () => {
    if (await isRollouts(file, files.mapping)) await files.openRollouts(file).readWhole(file);
    else await feed(file, files.openMetrics(file));
  });
}

async function readNew(source: FileSource, followed: Map<string, Followed>, files: LogFiles): Promise<void> {
  const { name, size } = source;
  let file = followed.get(name);
  const isSame = file?.tail.equals(
    new Uint8Array(await source.slice(file.offset - file.tail.length, file.offset)),
  );
  if (!file || !isSame) {
    checkLogSize(size);
    followed.set(name, (file = new Followed(name, files)));
  }
  while (file.offset < size) {
    const piece = new Uint8Array(await source.slice(file.offset, file.offset + PIECE_BYTES));
    if (piece.length === 0) return;
    await file.push(piece);
  }
}

/**
 * Gives the runs each time that there is more of them, or why none can be read yet. It ends only if all that it
 * follows is pipes, and they have closed. A path need not exist yet, and what was read of a removed file stays.
 */
export async function* follow(paths: readonly string[], mapping: Mapping): AsyncGenerator<Log | InputError> {
  const files = new LogFiles(mapping, true);
  const followed = new Map<string, Followed>();
  /** By name, each file's time and size when it was last read. */
  const stamps = new Map<string, string | undefined>();
  let [changed, pipes, closed] = [!paths.includes("-"), 0, 0];
  /** The last piece of a pipe that is being taken in, which the runs must wait for. */
  let taking: Promise<unknown> = Promise.resolve();

  async function drain(source: FileSource): Promise<void> {
    const pipe = new Followed(source.name, files);
    for await (const bytes of source.stream()) changed = (await (taking = pipe.push(bytes)), true);
    await pipe.withReader((reader) => reader.end());
    [changed, closed] = [true, closed + 1];
  }

  async function look(source: FileSource, named: boolean): Promise<void> {
    const { name, stamp } = source;
    if (stamps.has(name) && stamps.get(name) === stamp) return;
    stamps.set(name, stamp);
    if (source.pipe) return void (pipes++, drain(source));
    const reason = named ? undefined : passedOver(name);
    if (reason) return files.skip(name, reason);
    changed = true;
    await files.attempt(name, () =>
      WHOLE_FILE.test(name) ? readWhole(source, files) : readNew(source, followed, files),
    );
  }

  const refusal = (error: unknown): InputError => {
    if (error instanceof InputError) return error;
    throw error;
  };
  for (;;) {
    const began = performance.now();
    let missing: InputError | undefined;
    for (const path of paths) {
      const found = await sourcesAt([path]).catch((error: unknown) => ((missing = refusal(error)), []));
      for (const source of found) await look(source, resolve(source.name) === resolve(path));
    }
    const ended = pipes === paths.length && closed === pipes;
    if (ended) files.growing = false;
    if (changed) {
      changed = false;
      await taking;
      yield missing && stamps.size === 0 ? missing : await files.log().catch(refusal);
    }
    if (ended) return;
    // A very long run takes seconds to judge, and is then judged less often.
    await sleep(Math.max(POLL_MS, performance.now() - began));
  }
}
