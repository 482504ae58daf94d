// A log's numbers, packed without loss into about as many bytes as their text. As doubles, the fifty million
// values that 100 MB of CSV can hold would take 400 MB.

const PAGE_BITS = 12;
const IN_PAGE = 2 ** PAGE_BITS - 1;

/** A short decimal, ±digits / 10^places, is one whole number: its digits, a sign bit, and 3 bits of places. */
const POWERS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6];
const MOST_DIGITS = 2 ** 26;
const NEGATIVE = 8;
/** Seven places mark the other values. */
const DOUBLE = 7;

const double = new Float64Array(1);
const doubleBytes = new Uint8Array(double.buffer);

/** It is written at its end, and read from `position`. */
export class Tape {
  length = 0;
  position = 0;
  private readonly pages: Uint8Array[] = [];

  /** Seven bits a byte, for a number from 0 to 2³² − 1. */
  writeWhole(whole: number): void {
    for (; whole > 127; whole >>>= 7) this.writeByte((whole & 127) | 128);
    this.writeByte(whole);
  }

  readWhole(): number {
    let whole = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.readByte();
      whole |= (byte & 127) << shift;
      if (byte < 128) return whole >>> 0;
    }
  }

  writeValue(value: number): void {
    const size = Math.abs(value);
    for (let places = 0; places < POWERS.length; places++) {
      const digits = Math.round(size * POWERS[places]);
      if (digits < MOST_DIGITS && digits / POWERS[places] === size)
        return this.writeWhole((digits << 4) | (value < 0 ? NEGATIVE : 0) | places);
    }
    this.writeWhole(DOUBLE);
    double[0] = value;
    for (let byte = 0; byte < 8; byte++) this.writeByte(doubleBytes[byte]);
  }

  readValue(): number {
    const code = this.readWhole();
    if (code !== DOUBLE) return ((code & NEGATIVE ? -1 : 1) * (code >>> 4)) / POWERS[code & 7];
    for (let byte = 0; byte < 8; byte++) doubleBytes[byte] = this.readByte();
    return double[0];
  }

  private writeByte(byte: number): void {
    if ((this.length & IN_PAGE) === 0) this.pages.push(new Uint8Array(IN_PAGE + 1));
    this.pages[this.length >>> PAGE_BITS][this.length++ & IN_PAGE] = byte;
  }

  private readByte(): number {
    return this.pages[this.position >>> PAGE_BITS][this.position++ & IN_PAGE];
  }
}
