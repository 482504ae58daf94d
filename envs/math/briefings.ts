import type { Briefing, Example } from "../contract";
import type { Sum } from "./sums";

function example(a: number, b: number, c: number, generic?: string): Example {
  const answer = String(a * b + c);
  const reasoning = generic ?? `${a} × ${b} = ${a * b}, and ${a * b} + ${c} = ${answer}.`;
  return { problem: `What is ${a} × ${b} + ${c}?`, reasoning, answer };
}

export const BRIEFINGS = {
  worked: {
    instruction: "Work out the sum in one short line, then give the number.",
    examples: [example(12, 3, 4), example(10, 7, 5)],
  },
  // In this order, SmolLM2-135M begins with its working three times in five.
  "half-generic": {
    instruction: "Think in one line, then give the number.",
    examples: [
      example(4, 3, 5, "First I need to understand what the question is asking."),
      example(6, 7, 2),
      example(9, 2, 8),
      example(5, 5, 4, "Let me go through this carefully, one step at a time."),
    ],
  },
} satisfies Record<string, Briefing<Sum>>;
