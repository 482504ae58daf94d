/** Which tokens may be drawn. */
import type { Choice } from "./contract";

export type OpenChoice = Exclude<Choice, "forced">;

const keys = new WeakMap<object, string>();

/** The same for two choices if they list the same tokens. */
export function keyOf(choice: OpenChoice): string {
  if (choice === "any") return choice;
  if (!keys.has(choice)) keys.set(choice, JSON.stringify(choice));
  return keys.get(choice)!;
}

/** A bit for each token, which is set if the choice allows it. */
export function maskOf(choice: OpenChoice, vocabSize: number): Int32Array {
  const mask = new Int32Array(Math.ceil(vocabSize / 32));
  if (choice !== "any" && "among" in choice) {
    for (const token of choice.among) mask[token >> 5] |= 1 << token;
    return mask;
  }
  mask.fill(-1)[mask.length - 1] = -1 >>> (32 * mask.length - vocabSize);
  if (choice !== "any") for (const token of choice.except) mask[token >> 5] &= ~(1 << token);
  return mask;
}
