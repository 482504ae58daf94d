/** Checks what callers hand in, and finds the tokens of a passage that the model has a say in. */
import type { OpenChoice } from "./choices";
import type { Passage } from "./contract";
import type { Decoder } from "./decoder";

export function checkTokens({ architecture: { vocabSize } }: Decoder, tokens: readonly number[]): void {
  const stray = tokens.findIndex((token) => !Number.isInteger(token) || token < 0 || token >= vocabSize);
  if (stray >= 0)
    throw new Error(`Token ${tokens[stray]} is not among the ${vocabSize} that the model knows.`);
}

export function checkLength(
  { tree, architecture }: Decoder,
  prompt: readonly number[],
  replyLength: number,
): void {
  const limit = Math.min(tree.capacity, architecture.maxPositions);
  if (prompt.length === 0) throw new Error("A prompt needs at least one token.");
  if (prompt.length + replyLength > limit)
    throw new Error(
      `The prompt is too long: with its reply it has ${prompt.length + replyLength} tokens, and the limit is ${limit}.`,
    );
}

/** With a `token`, it must be one that the choice allows. */
export function checkChoice(decoder: Decoder, choice: OpenChoice, token?: number): void {
  if (choice === "any") return;
  const listed = "among" in choice ? choice.among : choice.except;
  checkTokens(decoder, listed);
  if (token !== undefined && listed.includes(token) !== "among" in choice)
    throw new Error(`Token ${token} is not one that its choice allows.`);
  const { vocabSize } = decoder.architecture;
  if (
    "among" in choice ? listed.length === 0 : listed.length >= vocabSize && new Set(listed).size === vocabSize
  )
    throw new Error("A choice must allow at least one token.");
}

export interface Reading<Read extends Passage> {
  readonly passage: Read;
  /** The tokens that must pass the blocks, which are those before the last place. */
  readonly sequence: readonly number[];
  /** Each wanted token that is not forced: its index in the reply, and the position of the token before it. */
  readonly places: readonly { index: number; after: number; token: number; choice: OpenChoice }[];
}

/** Leaves out passages that have no place. */
export function readingsOf<Read extends Passage>(
  decoder: Decoder,
  passages: readonly Read[],
  isWanted: (passage: Read, index: number) => boolean = () => true,
): Reading<Read>[] {
  return passages.flatMap((passage) => {
    const { prompt, tokens, choices } = passage;
    const whole = [...prompt, ...tokens];
    checkLength(decoder, prompt, tokens.length);
    checkTokens(decoder, whole);
    const places = tokens.flatMap((token, index) => {
      const choice = choices?.[index] ?? "any";
      if (choice === "forced" || !isWanted(passage, index)) return [];
      checkChoice(decoder, choice, token);
      return { index, after: prompt.length + index - 1, token, choice };
    });
    return places.length > 0 ? { passage, sequence: whole.slice(0, places.at(-1)!.after + 1), places } : [];
  });
}
