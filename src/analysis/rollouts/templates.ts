// The wording that recurs under the most prompts.
import { mode } from "simple-statistics";
import { END, forEachWord, holdersOf, type Grams } from "./grams";
import type { Template } from "./report";

const SHOWN = 3;
const TRIED = 12;
/** A phrase grows by a word while this share of the replies that hold its first triple still hold it. */
const SUPPORT = 0.7;
/** Shorter phrases, such as "we need to", are only the language. */
const FEWEST_WORDS = 4;
const MOST_CHARACTERS = 240;

/** Where a reply holds a phrase: `at` is the place of its first word among all words. */
interface Occurrence {
  readonly reply: number;
  readonly at: number;
}

interface Phrase {
  readonly occurrences: readonly Occurrence[];
  readonly length: number;
}

function promptsUnder({ size }: Grams, occurrences: readonly Occurrence[]): number {
  return new Set(occurrences.map(({ reply }) => Math.floor(reply / size))).size;
}

/** Grows a triple to the right and then to the left, by the word that most of its replies have there. */
function grow(grams: Grams, triple: number): Phrase {
  const { words, starts, triples } = grams;
  let occurrences = [...holdersOf(grams, triple)].map((reply) => ({
    reply,
    at: triples.indexOf(triple, starts[reply]),
  }));
  const fewest = Math.max(2, SUPPORT * occurrences.length);
  let length = Math.min(3, words.indexOf(END, occurrences[0].at) - occurrences[0].at);
  for (const leftwards of length < 3 ? [] : [0, 1]) {
    for (;;) {
      const offset = leftwards ? -1 : length;
      const next = occurrences.map(({ at }) => words[at + offset] ?? END);
      const word = next.every((other) => other === next[0]) ? next[0] : mode(next);
      const going = occurrences.filter((_, index) => next[index] === word);
      if (word === END || going.length < fewest) break;
      occurrences = leftwards ? going.map(({ reply, at }) => ({ reply, at: at - 1 })) : going;
      length++;
    }
  }
  return { occurrences, length };
}

function isWholeReply({ starts }: Grams, { occurrences, length }: Phrase): boolean {
  return occurrences.every(({ reply }) => starts[reply + 1] - starts[reply] - 1 === length);
}

function wording({ texts, starts }: Grams, { occurrences: [{ reply, at }], length }: Phrase): string {
  const bounds: number[] = [];
  forEachWord(texts[reply], (_, start, end) => bounds.push(start, end));
  const first = 2 * (at - starts[reply]);
  // "France's capital" has the word "s", which makes no sense without its apostrophe.
  const start = bounds[first] - Number(/['’]/.test(texts[reply].charAt(bounds[first] - 1)));
  const text = texts[reply].slice(start, bounds[first + 2 * length - 1]).replace(/\s+/g, " ");
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;
}

/** The phrases that cover the most text, of those that stand under two prompts or more, most widespread first. */
export function templatesOf(grams: Grams): Template[] {
  const { groups, size, triples, holders, offsets } = grams;
  // How many replies hold each triple that stands under several prompts, and is in no phrase so far.
  const counts = new Int32Array(offsets.length);
  const candidates: number[] = [];
  const groupAt = (at: number): number => Math.floor(holders[at] / size);
  for (const triple of triples) {
    if (triple < 0 || counts[triple] > 0 || groupAt(offsets[triple]) === groupAt(offsets[triple + 1] - 1))
      continue;
    counts[triple] = offsets[triple + 1] - offsets[triple];
    candidates.push(triple);
  }

  const phrases: Phrase[] = [];
  for (let tried = 0; tried < TRIED && candidates.length > 0; tried++) {
    const seed = candidates.reduce((best, triple) => (counts[triple] > counts[best] ? triple : best));
    if (counts[seed] === 0) break;
    const phrase = grow(grams, seed);
    const { at } = phrase.occurrences[0];
    const parts = triples.subarray(at, at + Math.max(1, phrase.length - 2));
    const isNew = parts.filter((triple) => counts[triple] > 0).length > parts.length / 2;
    for (const triple of parts) counts[triple] = 0;
    const isLong = phrase.length >= FEWEST_WORDS || isWholeReply(grams, phrase);
    if (isNew && isLong && promptsUnder(grams, phrase.occurrences) > 1) phrases.push(phrase);
  }

  const covered = ({ occurrences, length }: Phrase): number =>
    occurrences.length * Math.max(length, FEWEST_WORDS);
  return phrases
    .sort((a, b) => covered(b) - covered(a))
    .slice(0, SHOWN)
    .map((phrase) => ({
      text: wording(grams, phrase),
      prompts: promptsUnder(grams, phrase.occurrences) / groups,
      replies: phrase.occurrences.length / (groups * size),
    }))
    .sort((a, b) => b.prompts - a.prompts);
}
