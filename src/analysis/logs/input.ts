// A file that a user hands us, the same for the page and the command line.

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
