// Reasoning as sets of grams: single words, and pairs and triples of neighbouring words.

const WORD_LETTER = /[\p{L}\p{N}\p{M}_]/u;
/** These scripts put no spaces between words, so each of their letters counts as one. */
const WORD_BY_ITSELF = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const [UNSEEN, GAP, ALONE] = [0, -1, -2];
/** For each UTF-16 unit: `GAP`, `ALONE`, or its lower case. It fills as units are met. */
const UNITS = new Int32Array(2 ** 16);

function classify(unit: number): number {
  const letter = String.fromCharCode(unit);
  if (WORD_BY_ITSELF.test(letter)) return (UNITS[unit] = ALONE);
  return (UNITS[unit] = WORD_LETTER.test(letter) ? letter.toLowerCase().charCodeAt(0) : GAP);
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashText(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return mix(hash, text.length);
}

/** Calls `found` for each word, with a hash that ignores its case. */
export function forEachWord(text: string, found: (hash: number, start: number, end: number) => void): void {
  let start = -1;
  let hash = 0;
  for (let at = 0; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : 32;
    const kind = UNITS[unit] === UNSEEN ? classify(unit) : UNITS[unit];
    if (kind > 0) {
      if (start < 0) [start, hash] = [at, 1];
      hash = mix(hash, kind);
      continue;
    }
    if (start >= 0) found(hash, start, at);
    if (kind === ALONE) found(mix(1, unit), at, at + 1);
    start = -1;
  }
}

/** Numbers hashes 0, 1, 2, … as they first come. A `Map` does the same at several times the cost. */
class Numbering {
  count = 0;
  /** Pairs of a hash and its number plus one. */
  private readonly slots: Int32Array;

  constructor(most: number) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2.5 * most + 4)));
  }

  numberOf(hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) & mask;
    if (slots[slot + 1] === 0) {
      slots[slot] = hash;
      slots[slot + 1] = ++this.count;
    }
    return slots[slot + 1] - 1;
  }
}

/** The grams of P groups of G replies each. Reply k of group j has the number j·G + k. */
export interface Grams {
  readonly groups: number;
  readonly size: number;
  readonly texts: readonly string[];
  /** The words of all replies in a row, as hashes. Each reply's are followed by one `END`. */
  readonly words: Int32Array;
  /** Where each reply's words begin, and lastly where they all end. */
  readonly starts: Int32Array;
  /** The triple that begins at each word, or −1. A reply of under three words has one gram for its whole text. */
  readonly triples: Int32Array;
  /** The replies that hold gram g are `holders[offsets[g]]` up to `holders[offsets[g + 1]]`, rising. */
  readonly holders: Int32Array;
  readonly offsets: Int32Array;
}

export const END = 0;

function wordsOf(texts: readonly string[]): Pick<Grams, "words" | "starts"> {
  const words = new Int32Array(texts.reduce((sum, text) => sum + text.length + 1, 0));
  const starts = new Int32Array(texts.length + 1);
  let count = 0;
  const keep = (hash: number): void => void (words[count++] = hash);
  texts.forEach((text, reply) => {
    forEachWord(text, keep);
    starts[reply + 1] = ++count;
  });
  return { words: words.subarray(0, count), starts };
}

export function gramsOf(groups: readonly (readonly string[])[]): Grams {
  const texts = groups.flat();
  const { words, starts } = wordsOf(texts);
  const most = 3 * words.length;
  const numbering = new Numbering(most);
  const triples = new Int32Array(words.length).fill(-1);
  // Each reply's grams, once each, and how many replies hold each gram.
  const held = new Int32Array(most);
  const heldEnds = new Int32Array(texts.length);
  const lastHolder = new Int32Array(most).fill(-1);
  const counts = new Int32Array(most + 1);
  let total = 0;
  const hold = (reply: number, hash: number): number => {
    const gram = numbering.numberOf(hash);
    if (lastHolder[gram] === reply) return gram;
    lastHolder[gram] = reply;
    counts[gram]++;
    return (held[total++] = gram);
  };
  for (let reply = 0; reply < texts.length; reply++) {
    const [start, end] = [starts[reply], starts[reply + 1] - 1];
    for (let at = start; at < end; at++) {
      hold(reply, words[at]);
      const pair = mix(mix(words[at], 2), words[at + 1]);
      if (at + 1 < end) hold(reply, pair);
      if (at + 2 < end) triples[at] = hold(reply, mix(mix(pair, 3), words[at + 2]));
    }
    if (end - start < 3) triples[start] = hold(reply, words.subarray(start, end).reduce(mix, 4));
    heldEnds[reply] = total;
  }

  // A counting sort turns "the grams of each reply" into "the replies of each gram".
  const offsets = counts.subarray(0, numbering.count + 1);
  for (let gram = 1; gram < offsets.length; gram++) offsets[gram] += offsets[gram - 1];
  const holders = new Int32Array(total);
  for (let reply = texts.length - 1, at = total - 1; at >= 0; at--) {
    while (reply > 0 && at < heldEnds[reply - 1]) reply--;
    holders[--offsets[held[at]]] = reply;
  }
  return { groups: groups.length, size: groups[0].length, texts, words, starts, triples, holders, offsets };
}

export function holdersOf({ holders, offsets }: Grams, gram: number): Int32Array {
  return holders.subarray(offsets[gram], offsets[gram + 1]);
}
