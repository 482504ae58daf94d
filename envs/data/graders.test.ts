import { expect, it } from "vitest";
import { isRight, keyOf } from "./graders";

it.each([
  ["She sold 48 + 24 = <<48+24=72>>72 clips.\n#### 72", "72"],
  ["So $x = \\boxed{1}$, or rather $\\boxed{\\frac{1}{2}}$.", "\\frac{1}{2}"],
  ["<think>Hm.</think><answer> Paris </answer>", "Paris"],
  ["The answer is blowing in the wind", "The answer is blowing in the wind"],
  ["/#### \\d+/", "/#### \\d+/"],
])("the key of %j is %j", (answer, key) => expect(keyOf(answer)).toBe(key));

const KINDS = ["good", "very good", "bad", "C++", "C"];
const LETTERS = ["A", "B", "C"];

it.each([
  [
    "number",
    "72",
    [],
    ["72", "48 + 24 = 72.", "It is $72.00", "#### 72\n3 steps", "The answer is 72, from 2 parts", "144/2"],
    ["", "172", "-72", "72.5", "72 or 73", "\\boxed{7}, not 72"],
  ],
  ["number", "-3", [], ["2 - 5 = -3", "−3"], ["5-3", "3"]],
  ["number", "1,234", [], ["1234", "1,234.0", "\\boxed{1{,}234}"], ["1.234", "234"]],
  ["number", "\\frac{1}{2}", [], ["0.5", ".5", "1/2", "\\boxed{\\dfrac{2}{4}}"], ["2", "1/0"]],
  ["number", "0", [], ["0", "0.0"], ["0.0000000001", "none"]],
  ["number", "x + 1", [], ["\\boxed{x + 1}"], ["1"]],
  [
    "exact",
    "New York",
    [],
    ["new  york.", "**New York**", "Hm.\nAnswer: New York"],
    ["York", "Not New York"],
  ],
  ["exact", "007", [], ["007"], ["7"]],
  ["exact", "UK || Britain", [], ["uk", "Britain"], ["UK || Britain"]],
  [
    "choice",
    "good",
    KINDS,
    ["Good.", "It is good", "Not bad. Answer: good"],
    ["very good", "good or bad", "goodness", ""],
  ],
  ["choice", "very good", KINDS, ["It is very good!"], ["good", "very good and good"]],
  ["choice", "C++", KINDS, ["It is C++."], ["It is C."]],
  ["choice", "A", LETTERS, ["a", "(A)", "A) a dog", "A is right"], ["A dog", "A or B", "B, a dog"]],
  ["pattern", "/^colou?r$/i", [], ["Color", "colour"], ["colours"]],
  ["pattern", "\\d{4}", [], ["in 1999"], ["in 99"]],
  ["none", "1", [], [], ["1"]],
])("the %s grader, on the key %j", (grader, key, choices, right, wrong) => {
  expect([...right, ...wrong].filter((reply) => isRight(grader, reply, key, choices))).toEqual(right);
});
