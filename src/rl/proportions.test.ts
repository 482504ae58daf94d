import { expect, it } from "vitest";
import { successGain, successInterval } from "./proportions";

const times = (count, value) => new Array(count).fill(value);
const rounded = ({ mean, low, high }) => [mean, low, high].map((value) => Number(value.toFixed(4)));

it.each([
  [81, 263, [0.308, 0.2553, 0.3662]],
  [0, 20, [0, 0, 0.1611]],
  [20, 20, [1, 0.8389, 1]],
])("Wilson's interval for %i of %i", (right, n, expected) => {
  expect(rounded(successInterval([...times(right, 1), ...times(n - right, 0)]))).toEqual(expected);
});

it("a gain rests on the pairs that differ", () => {
  // 6 gained, 1 lost and 11 alike: 5/20 ± 1.96·√(8 − 25/20)/20.
  const [a, b] = [
    [...times(6, 1), 0, ...times(11, 1)],
    [...times(6, 0), 1, ...times(11, 1)],
  ];
  expect(rounded(successGain(a, b))).toEqual([0.2778, -0.0046, 0.5046]);
  expect(rounded(successGain(a, a))).toEqual([0, -0.098, 0.098]);
});
