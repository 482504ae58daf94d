import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { isRight } from "../../../envs/data/graders";
import { freeActions } from "../../agents/language/freeReply";

const hasPython = spawnSync("python3", ["--version"]).status === 0;
const GRADE = `import json, sys, lab_graders
print(json.dumps([lab_graders.is_right(*case) for case in json.load(sys.stdin.buffer)]))`;

const KEYS = {
  number: [
    "72",
    "-3",
    "1,000",
    "0.5",
    "1/2",
    "$72",
    "50%",
    "+3",
    "0",
    "\\frac{1}{2}",
    "1e3",
    "x + 1",
    "3 || 72",
    "1/0",
  ],
  exact: ["Paris", "café", "New York", "Paris || Lyon", "!", "3", "ΟΔΟΣ", "a.b"],
  choice: ["good", "very good", "A", "B", "c++", "café", "good || B"],
  pattern: [
    "^\\d+$",
    "/paris/i",
    "/^a.b$/s",
    "/^B$/m",
    "\\bgood\\b",
    "(?<d>\\d)/\\d",
    "(?<!very )good",
    "/café/i",
    "^[\\w.]+\\s\\S.",
  ],
};
const MARKS = [
  ...[
    "<think>",
    "</think>",
    "<answer>",
    "</answer>",
    "\\boxed{",
    "{",
    "}",
    "#### ",
    "Answer: ",
    "the answer is ",
  ],
  ...[
    " ",
    " ",
    "\n",
    "\r",
    "\u00a0",
    "\u001c",
    "\ufeff",
    "\u2028",
    ".",
    ",",
    "-",
    "−",
    "*",
    '"',
    "'",
    "$",
    "%",
    ")",
  ],
  ...[
    "٣",
    "７２",
    "é",
    "😀",
    "a dog",
    "is",
    "or",
    "1000",
    "1{,}000",
    ".5",
    "CAFÉ",
    "cafe\u0301",
    "a\nb",
    "7",
  ],
];

// The rest of the suite needs no Python, so this runs wherever there is one.
it.runIf(hasPython).each(Object.entries(KEYS))(
  "the exported %s grader agrees with the lab's",
  (grader, keys) => {
    const answers = keys.flatMap((key) => key.split(" || "));
    const word = fc.constantFrom(
      ...answers,
      ...(grader === "pattern" ? ["Paris", "B", "very good", "1/2"] : []),
    );
    const reply = fc.array(fc.oneof(word, fc.constantFrom(...MARKS), fc.constantFrom(...MARKS)), {
      maxLength: 6,
    });
    const choices = grader === "choice" ? answers : [];
    const cases = fc
      .sample(reply, { numRuns: 800, seed: 1 })
      .flatMap((pieces) => keys.map((key) => [grader, pieces.join(""), key, choices]));
    const ours = cases.map(([, text, key]) =>
      freeActions(text, 1).some((action) => isRight(grader, action, key, choices)),
    );

    const python = spawnSync("python3", ["-B", "-c", GRADE], {
      cwd: import.meta.dirname,
      input: JSON.stringify(cases),
    });
    expect(String(python.stderr)).toBe("");
    const theirs = JSON.parse(python.stdout);
    expect(cases.filter((_, i) => theirs[i] !== ours[i]).slice(0, 5)).toEqual([]);
    expect(ours.filter(Boolean).length).toBeGreaterThan(50);
  },
);
