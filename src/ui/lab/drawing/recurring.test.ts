import { expect, it } from "vitest";
import { recurringIn, splitAtRecurring } from "./recurring";

const batch = (replies) =>
  Object.entries(replies).map(([problem, reasonings]) => ({
    episodes: reasonings.map((reasoning) => ({ turns: [{ problem, reasoning }] })),
  }));

it("finds wording that another problem has too, whatever its case and its commas", () => {
  const recurring = recurringIn(
    batch({
      a: ["Well, let me go through it, one step at a time.", "Only this sum gets these words."],
      b: ["Let me go through this. One step at a time!", "I need to add."],
      c: ["I need to multiply."],
    }),
  );
  expect(splitAtRecurring("Well, let me go through it, one step at a time.", recurring)).toEqual([
    "Well, ",
    "let me go through",
    " it, ",
    "one step at a time",
    ".",
  ]);
  expect(splitAtRecurring("Let me go through", recurring)).toEqual(["", "Let me go through", ""]);
  for (const text of ["I need to add.", ""]) expect(splitAtRecurring(text, recurring)).toEqual([text]);
});

it("takes neither copies within a group nor working with like numbers for a template", () => {
  const replies = {
    "7 × 8 + 2": ["7 × 8 = 56, and 56 + 2 = 58.", "Seven eights come first.", "Seven eights come first."],
    "7 × 8 + 5": ["7 × 8 = 56, and 56 + 5 = 61."],
  };
  expect(recurringIn(batch(replies)).size).toBe(0);
});
