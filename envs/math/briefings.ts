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
  // In this order, SmolLM2-135M shows its working a little more than half of the time.
  "half-generic": {
    instruction: "Write one line of thought before the number.",
    examples: [
      example(3, 4, 7, "I have to read the problem well before I start."),
      example(7, 6, 3),
      example(8, 2, 9),
      example(6, 6, 2, "Let me take my time and do each part in order."),
    ],
  },
} satisfies Record<string, Briefing<Sum>>;
