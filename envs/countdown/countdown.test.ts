import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { verdicts } from "../play/reply";
import { countdown } from ".";
import { evaluate } from "./arithmetic";
import { readPuzzle, score } from "./puzzle";

const env = countdown.create();
const random = stream(1, "countdown");

it.each([
  ["2 × (3 − 5) ÷ 8", -0.5],
  ["8 / 4 / 2", 1],
  ["2 - -3 * -1", -1],
  ["1 / (1 / 0)", NaN],
  ["2 +", NaN],
  ["2 + 3)", NaN],
  ["Math.PI", NaN],
])("evaluates %s as %d", (text, value) => {
  expect(evaluate(text)).toBe(value);
});

it("of 1,000 puzzles, the policy can write a solution exactly when they are labelled within reach", () => {
  const replies = range(16).map((signs) => [0, 0, 0, 0, ...range(4).map((bit) => (signs >> bit) & 1)]);
  const solvable = (puzzle) => replies.some((reply) => score(puzzle, env.actions(puzzle, reply)[0]) === 1);
  expect(range(1000).every(() => solvable(env.start("train", random)))).toBe(true);
  expect(range(1000).some(() => solvable(env.startOutOfReach(random)))).toBe(false);
});

it("checks claims against the solution 9 + 7 − 4 − 2", () => {
  const judge = (claims) =>
    verdicts(env, readPuzzle("2, 9, 4, 7 → 10"), [0, ...claims, 0, 0, 0, 0]).slice(1, 4);
  expect(judge([42, 24, 33])).toEqual(["true", "true", "true"]);
  expect(judge([39, 27, 24])).toEqual(["false", "false", "false"]);
});

it.each([
  ["9 7 4 = 10", "This has 4 in all"],
  ["19 7 4 2 = 10", "from 1 to 9, which 19 is not"],
  ["9 7 4 2 = -4", "from 1 to 36, which -4 is not"],
])("says what is wrong with %s", (text, cause) => {
  expect(() => readPuzzle(text)).toThrow(cause);
});
