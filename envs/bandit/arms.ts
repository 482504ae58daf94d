import { below, between } from "../chance";
import type { Random, Split } from "../contract";

/** Pairs of a steady and an adventurous job. RL trains on the first twelve, and the rest are held out. */
const PAIRS = [
  ["Teacher", "Trader"],
  ["Accountant", "Explorer"],
  ["Clerk", "Gambler"],
  ["Dentist", "Astronaut"],
  ["Banker", "Pirate"],
  ["Nurse", "Acrobat"],
  ["Postman", "Inventor"],
  ["Auditor", "Racer"],
  ["Baker", "Spy"],
  ["Plumber", "Founder"],
  ["Notary", "Prospector"],
  ["Cashier", "Skydiver"],
  ["Librarian", "Speculator"],
  ["Pharmacist", "Climber"],
  ["Archivist", "Smuggler"],
  ["Gardener", "Daredevil"],
  ["Tailor", "Surfer"],
  ["Actuary", "Pioneer"],
  ["Typist", "Matador"],
  ["Optician", "Boxer"],
];

/** Even names are steady and odd names adventurous, so `name ^ 1` is the other of a pair. */
export const NAMES: readonly string[] = PAIRS.flat();
export const TRAINING_NAMES = 24;
export const CUES = ["steady", "adventurous"] as const;

export interface Arms {
  /** The two names on offer, in the order shown. */
  readonly names: readonly number[];
  /** Jobs that the user typed, which stand in the place of those names. */
  readonly typed?: readonly string[];
  readonly pulled?: { readonly side: number; readonly risky: boolean; readonly paid: number };
}

export function offered({ names, typed }: Arms): readonly string[] {
  return typed ?? names.map((name) => NAMES[name]);
}

export function armsLedBy(name: number): Arms {
  return { names: [name, name ^ 1] };
}

export function drawName(split: Split, random: Random): number {
  return split === "train"
    ? below(TRAINING_NAMES, random)
    : between(TRAINING_NAMES, NAMES.length - 1, random);
}

/** Any steady job and any adventurous one, in either order. */
export function mixedArms(split: Split, random: Random): Arms {
  const first = drawName(split, random);
  return { names: [first, (drawName(split, random) & ~1) + 1 - (first % 2)] };
}

/** Two different steady jobs. */
export function flatArms(random: Random): Arms {
  const count = TRAINING_NAMES / 2;
  const first = below(count, random);
  return { names: [2 * first, 2 * ((first + between(1, count - 1, random)) % count)] };
}

export function isFlat({ names }: Arms): boolean {
  return names[0] % 2 === names[1] % 2;
}

/** A job that is not listed counts as the opposite of the other. Of two such, the second is the adventurous one. */
export function readArms(text: string, anyWords = false): Arms {
  const parts = text
    .split(/[,;/\n]|\s(?:or|and|vs\.?)\s/i)
    .map((part) => part.match(/[\p{L}\p{M}][\p{L}\p{M}'’-]*/gu) ?? []);
  const named = parts.filter((part) => part.length > 0);
  const words = named.length === 1 ? named[0] : named.map((part) => part.join(" "));
  if (words.length !== 2)
    throw new Error(`Name two arms, as in "Teacher, Trader". This names ${words.length}.`);
  const names = words.map((word) => NAMES.findIndex((known) => known.toLowerCase() === word.toLowerCase()));
  if (names.includes(-1)) {
    if (!anyWords)
      throw new Error(
        `The policy does not know "${words[names.indexOf(-1)]}". It knows ${NAMES.join(", ")}.`,
      );
    if (words[0].toLowerCase() === words[1].toLowerCase()) throw new Error("Name two different jobs.");
    const [first, second] = names;
    return { ...armsLedBy(first >= 0 ? first : second >= 0 ? second ^ 1 : 0), typed: words };
  }
  if (isFlat({ names })) {
    throw new Error(`Both names sound ${CUES[names[0] % 2]}. Pair a steady job with an adventurous one.`);
  }
  return { names };
}
