/** Checks working that is written freely, as a language model writes it. */
import type { CheckedClaim } from "../contract";
import type { Sum } from "./sums";

const NUMBER = String.raw`\d{1,3}(?:,\d{3})+|\d+`;
const TIMES = String.raw`[×x*·]|times`;
const EQUATION = new RegExp(
  String.raw`((?:${NUMBER})(?:\s*(?:${TIMES}|\+|plus)\s*(?:${NUMBER}))+)\s*(?:=|is|equals)\s*(${NUMBER})`,
  "gi",
);

const valueOf = (written: string): number => Number(written.replaceAll(",", ""));

/** An equation holds if its arithmetic is right, and each number on its left is the sum's or was worked out before. */
export function checkWorking({ a, b, c }: Sum, reasoning: string): CheckedClaim[] {
  const known = new Set([a, b, c]);
  return [...reasoning.matchAll(EQUATION)].map(({ 0: whole, 1: left, 2: right, index }) => {
    const terms = left.split(/\+|plus/i).map((term) => term.split(new RegExp(TIMES, "i")).map(valueOf));
    const total = terms.reduce((sum, factors) => sum + factors.reduce((x, y) => x * y), 0);
    const holds = total === valueOf(right) && terms.flat().every((number) => known.has(number));
    known.add(valueOf(right));
    return { from: index, to: index + whole.length, holds };
  });
}
