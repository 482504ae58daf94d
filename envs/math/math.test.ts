import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { verdicts } from "../play/reply";
import { math } from ".";
import { act, readSum, start, writeSum } from "./sums";

const env = math.create();
const sum = readSum("7 × 8 + 5");

it("pays 1 at the first attempt and 0.5 at the second, and shows the wrong answer in between", () => {
  expect(act(sum, " 061 ")).toMatchObject({ reward: 1, status: "solved" });
  const wrong = act(sum, "59");
  expect(wrong).toMatchObject({ reward: 0, status: "ongoing" });
  expect(env.observe(wrong.state)).toEqual([0, 7, 8, 5, 0, 5, 9]);
  expect(act(wrong.state, "61")).toMatchObject({ reward: 0.5, status: "solved" });
});

it("checks the digits of 7 × 8 and the carry", () => {
  expect(verdicts(env, sum, [0, 39, 42, 27, 0, 6, 1]).slice(1, 4)).toEqual(["true", "true", "true"]);
  expect(verdicts(env, sum, [0, 42, 39, 24, 0, 6, 1]).slice(1, 4)).toEqual(["false", "false", "false"]);
});

it("holds out 128 of the 640 sums", () => {
  const random = stream(1, "math");
  const count = (split) => new Set(range(10_000).map(() => writeSum(start(split, random)))).size;
  expect([count("train"), count("heldOut")]).toEqual([512, 128]);
});

it.each(["7*8+5", " 7 X 8 + 5\r\n", "7x8 + 5 = ?"])("reads %j", (text) => {
  expect(readSum(text)).toEqual(sum);
});

it.each([
  ["7 8 + 5", "a product plus a number"],
  ["700 × 8", "at most two digits"],
  ["7 × 18", "second number must be one digit"],
  ["7 × 8 + 15", "number added must be one digit"],
])("says what is wrong with %s", (text, cause) => {
  expect(() => readSum(text)).toThrow(cause);
});
