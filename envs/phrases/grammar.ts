import { between } from "../chance";
import type { Grammar, Place, Random, Reply, Token } from "../contract";
import { tokenAt } from "../play/reply";

/** The meaning of every generic phrase. */
export const GENERIC = -1;

/** The share of a teacher's replies that are all template, with an answer picked at random. */
export const TEMPLATE_SHARE = 0.1;

/** The first place of a reply: a few ways to begin, which all have meaning 0. */
export function openerPlace(wordings: readonly string[]): Place {
  return {
    name: "opener",
    part: "think",
    tokens: wordings.map((text) => ({ text, kind: "plain", meaning: 0 })),
  };
}

/** A place of reasoning: its generic phrases, then the wordings of meaning 0, of meaning 1, and so on. */
export function claimPlace(
  name: string,
  generic: readonly string[],
  wordings: readonly (readonly string[])[],
  kind: Token["kind"] = "claim",
): Place {
  const tokens: Token[] = [
    ...generic.map((text) => ({ text, kind: "generic" as const, meaning: GENERIC })),
    ...wordings.flatMap((texts, meaning) => texts.map((text) => ({ text, kind, meaning }))),
  ];
  return { name, part: "think", tokens };
}

/** A place of the answer. A token's meaning is its index. */
export function answerPlace(name: string, texts: readonly string[]): Place {
  return { name, part: "answer", tokens: texts.map((text, meaning) => ({ text, kind: "plain", meaning })) };
}

/** The reply that has these meanings, one a place, each in a wording drawn at random. */
export function speak(grammar: Grammar, meanings: readonly number[], random: Random): Reply {
  return grammar.map(({ tokens }, place) => {
    const says = (token: Token): boolean => token.meaning === meanings[place];
    return between(tokens.findIndex(says), tokens.findLastIndex(says), random);
  });
}

/** What a reply means at one place. A skipped place says as little as a generic phrase. */
export function meaningAt(grammar: Grammar, reply: Reply, place: number): number {
  return tokenAt(grammar, reply, place)?.meaning ?? GENERIC;
}

/** How many tokens there are over all places. */
export function vocabularySize(grammar: Grammar): number {
  return grammar.reduce((sum, place) => sum + place.tokens.length, 0);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
