// A file that a user hands us, the same for the page and the command line.
import { Gunzip } from "fflate";
import { InputError } from "../../config/errors";

export interface InputFile {
  /** Its path, from the folder that was handed over if there is one, with "/" between parts and no ".gz". */
  readonly name: string;
  /** In bytes, as it is stored. A pipe has 0. */
  readonly size: number;
  /** Its first 64 kB or so as text, unpacked, to tell what it holds. */
  readonly head: string;
  /** Its contents from the start, unpacked if it is gzip. Reading them moves the progress bar. A pipe gives them once. */
  bytes(): AsyncIterable<Uint8Array>;
  /** A part of it as it is stored, for Parquet. */
  slice(start: number, end?: number): Promise<ArrayBuffer>;
}

export type Head = Pick<InputFile, "name" | "head">;

/** A file as the page or the command line has it. */
export interface Source extends Pick<InputFile, "name" | "size" | "slice"> {
  /** Its bytes as they are stored. */
  stream(): AsyncIterable<Uint8Array>;
  /** Whether it can be read only once. */
  readonly pipe?: boolean;
}

const FIRST_PIECE_BYTES = 2 ** 16;
const PIECE_BYTES = 2 ** 18;

export function blobSource(name: string, blob: Blob): Source {
  // Browsers refuse to read on in a file that has changed, as that of a running job does.
  const slice = (start: number, end?: number): Promise<ArrayBuffer> =>
    blob
      .slice(start, end)
      .arrayBuffer()
      .catch((cause: unknown) => {
        throw new InputError("It cannot be read, or changed while it was read. Open a copy of it.", {
          cause,
        });
      });
  return {
    name,
    size: blob.size,
    slice,
    async *stream() {
      for (let at = 0, size = FIRST_PIECE_BYTES; at < blob.size; at += size, size = PIECE_BYTES)
        yield new Uint8Array(await slice(at, at + size));
    },
  };
}

/** Is fed a file's unpacked bytes in pieces of any size, so it can follow one that grows. */
export interface Reader {
  push(bytes: Uint8Array): void;
  /** Says that no more will come, so that a last row without a line break is judged. */
  end(): void;
}

const MAX_LOG_BYTES = 1e9;
export const HEAD_BYTES = 2 ** 16;
/** Gzip can pack a thousand to one, so it is fed little at a time. */
const PACKED_PIECE = 2 ** 13;

export function checkLogSize(bytes: number): void {
  if (bytes > MAX_LOG_BYTES)
    throw new InputError("It is over the limit of 1 GB. Keep only its lines of metrics, as grep step does.");
}

/** The first `count` bytes of a stream, and the stream with them put back. */
async function peek(
  stream: AsyncIterable<Uint8Array>,
  count: number,
): Promise<{ start: Uint8Array; whole: AsyncIterable<Uint8Array>; close(): Promise<unknown> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const close = async (): Promise<unknown> => iterator.return?.();
  const start = new Uint8Array(count);
  const taken: Uint8Array[] = [];
  let filled = 0;
  while (filled < count) {
    const { done, value } = await iterator.next();
    if (done) break;
    taken.push(value);
    start.set(value.subarray(0, count - filled), filled);
    filled = Math.min(count, filled + value.length);
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    try {
      yield* taken.splice(0);
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { start: start.subarray(0, filled), whole: whole(), close };
}

async function* gunzipped(packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const gunzip = new Gunzip((piece) => pieces.push(piece));
  const push = (bytes: Uint8Array, last?: boolean): Uint8Array[] => {
    try {
      gunzip.push(bytes, last);
    } catch (cause) {
      throw new InputError("Its gzip data is cut short or damaged.", { cause });
    }
    return pieces.splice(0);
  };
  for await (const chunk of packed)
    for (let at = 0; at < chunk.length; at += PACKED_PIECE)
      yield* push(chunk.subarray(at, at + PACKED_PIECE));
  yield* push(new Uint8Array(), true);
}

/** The limit on size is kept here too, since that of a pipe or of gzip is not known beforehand. */
async function* unpacked(stored: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { start, whole } = await peek(stored, 2);
  let total = 0;
  for await (const chunk of start[0] === 0x1f && start[1] === 0x8b ? gunzipped(whole) : whole) {
    checkLogSize((total += chunk.length));
    yield chunk;
  }
}

/** Reads a file's head. `onRead` is told of all stored bytes that are read after that. */
export async function openInput(source: Source, onRead: (bytes: number) => void): Promise<InputFile> {
  checkLogSize(source.size);
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of source.stream()) {
      onRead(chunk.length);
      yield chunk;
    }
  }
  const { start, whole, close } = await peek(unpacked(source.stream()), HEAD_BYTES);
  if (!source.pipe) await close();
  return {
    name: source.name.replace(/(?<=.)\.gz$/i, ""),
    size: source.size,
    head: new TextDecoder().decode(start, { stream: true }),
    bytes: () => (source.pipe ? whole : unpacked(counted())),
    async slice(from, to) {
      const bytes = await source.slice(from, to);
      onRead(bytes.byteLength);
      return bytes;
    },
  };
}

export async function feed<Fed extends Reader>(file: InputFile, reader: Fed): Promise<Fed> {
  for await (const bytes of file.bytes()) reader.push(bytes);
  reader.end();
  return reader;
}
