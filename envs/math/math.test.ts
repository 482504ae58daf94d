import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { verdicts } from "../play/reply";
import { math } from ".";
import { act, readSum, start, writeSum } from "./sums";
import { defaultsOf } from "../../src/config/environment";
import { checkWorking } from "./working";

const env = math.create(defaultsOf(math.settings));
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

it.each([
  ["7 × 8 = 56, and 56 + 5 = 61.", ["7 × 8 = 56: true", "56 + 5 = 61: true"]],
  ["7 × 8 = 54, and 54 + 5 = 59.", ["7 × 8 = 54: false", "54 + 5 = 59: true"]],
  ["So 7 times 8 plus 5 equals 61", ["7 times 8 plus 5 equals 61: true"]],
  ["5 + 7 * 8 is 96.", ["5 + 7 * 8 is 96: false"]],
  ["6 × 7 = 42, as in the example.", ["6 × 7 = 42: false"]],
  ["First I need to understand 7 × 8.", []],
])("checks the working in %j", (text, claims) => {
  const found = checkWorking(sum, text).map(({ from, to, holds }) => `${text.slice(from, to)}: ${holds}`);
  expect(found).toEqual(claims);
});

it("reads thousands in working, and large sums only for a policy that reads text", () => {
  const hard = readSum("639 × 991 + 528", true);
  expect(checkWorking(hard, "639 × 991 = 633,249, so").map(({ holds }) => holds)).toEqual([true]);
  expect(() => readSum("639 × 991 + 528")).toThrow("at most two digits");
});

it("never pays for a sum with a wrong key, which looks like any other", () => {
  const miskeyed = math.create({ ...defaultsOf(math.settings), "math.hard": "wrong-key" });
  const state = miskeyed.startOutOfReach(stream(1, "sums"));
  expect(miskeyed.describe(state)).toMatch(/^What is \d × \d \+ \d\?$/);
  expect(act(state, String(state.a * state.b + state.c)).reward).toBe(0);
});
