/** What the user's own levels and arms have in common. */
import type { Split } from "../contract";

/** Pasted or typed text longer than this is refused unread. */
export const MAX_TEXT_LENGTH = 1_000_000;

const FEWEST_TO_SPLIT = 20;
const HELD_OUT_EVERY = 5;

/** The lines of the user's text, whatever ends them. */
export function linesOf(text: string): string[] {
  if (text.length > MAX_TEXT_LENGTH)
    throw new Error(
      `The text is longer than the limit of ${MAX_TEXT_LENGTH.toLocaleString("en")} characters.`,
    );
  if (text.includes("\0"))
    throw new Error("This is not plain text in UTF-8. Save it as that, and try again.");
  return text
    .replace(/[\u200B\uFEFF]/g, "")
    .replace(/\p{Zs}/gu, " ")
    .split(/\r*\n|\r/);
}

/** Every fifth problem is held out. A few are too few to spare any, so they serve as both. */
export function splitProblems<Problem>(problems: readonly Problem[]): Record<Split, readonly Problem[]> {
  if (problems.length < FEWEST_TO_SPLIT) return { train: problems, heldOut: problems };
  const isHeldOut = (index: number): boolean => (index + 1) % HELD_OUT_EVERY === 0;
  return {
    train: problems.filter((_, index) => !isHeldOut(index)),
    heldOut: problems.filter((_, index) => isHeldOut(index)),
  };
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** What `splitProblems` does with this many, for the user. */
export function describeSplit(count: number, noun: string): string {
  if (count < FEWEST_TO_SPLIT)
    return `With fewer than ${FEWEST_TO_SPLIT} ${noun}s none is held out, so success and MI are measured on the ${noun}s that it trains on.`;
  const heldOut = Math.floor(count / HELD_OUT_EVERY);
  return `It trains on ${counted(count - heldOut, noun)}. Every fifth is held out, and success and MI are measured on those ${heldOut}.`;
}
