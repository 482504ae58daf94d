/** Small enough that what is made of one piece is collected young. */
const PIECE_BYTES = 2 ** 16;
const HEAD_LENGTH = 1000;
export const MAX_LINE = 4e6;

/** A file's text, in blocks of whole lines that end in "\n". Only the file's last line may lack that. */
export class Blocks {
  /** How the file begins, for a message on what it is. */
  head = "";
  /** Lines over `MAX_LINE` are never held, and come out blank. */
  longLines = 0;

  constructor(private readonly bytes: AsyncIterable<Uint8Array>) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    let rest = "";
    let skipping = false;
    for await (let text of this.pieces()) {
      if (this.head.length < HEAD_LENGTH) this.head = (this.head + text).trimStart().slice(0, HEAD_LENGTH);
      if (skipping) {
        if (!text.includes("\n")) continue;
        text = text.slice(text.indexOf("\n"));
        skipping = false;
      }
      const end = text.lastIndexOf("\n") + 1;
      if (end > 0) yield rest + text.slice(0, end);
      rest = end > 0 ? text.slice(end) : rest + text;
      if (rest.length <= MAX_LINE) continue;
      [rest, skipping] = ["", true];
      this.longLines++;
    }
    if (rest.trim() !== "") yield rest;
  }

  /** A carriage return ends a line too, so each redrawing of a progress bar is one. */
  private async *pieces(): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    let afterReturn = false;
    for await (const chunk of this.bytes) {
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
        const text = decoder.decode(chunk.subarray(at, at + PIECE_BYTES), { stream: true });
        yield text.slice(afterReturn && text[0] === "\n" ? 1 : 0).replace(/\r\n?/g, "\n");
        afterReturn = text.endsWith("\r");
      }
    }
  }
}
