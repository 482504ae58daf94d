import { expect, it } from "vitest";
import * as maths from "./maths";

const [REWARDS, VALUES] = [[[0, 1]], [[0.5, 0.5]]];
const CROSS = {
  logProbSum: [
    [-1, -9],
    [-9, -1],
  ],
  lengths: [1, 1],
  rowColumn: [0, 1],
  columnPrompt: ["a", "b"],
};

it.each([
  ["selectGroups", [[1, 2], { strategy: "top_k" }], /strategy must be one of top-p, top-k, .*got "top_k"/],
  ["selectGroups", [[1, 2], { p: 0.5 }], /no key "p"; its keys are strategy, value, order/],
  ["selectGroups", [[1, 2], "top-k"], /selection must be an object with the keys strategy/],
  ["selectGroups", [[1, 2], { order: "desc" }], /order must be one of largest, smallest/],
  ["selectGroups", [[1, 2], { includeZero: "false" }], /includeZero must be true or false/],
  ["groupAdvantages", [[1, 0], "GRPO"], /estimator must be one of grpo, dr-grpo, rloo; got "GRPO"/],
  ["groupAdvantages", [[1, 0]], /estimator must be one of .*got nothing/],
  ["groupScore", [[1, 0], "variance"], /metric must be one of reward-variance, reward/],
  ["groupScore", [[1, 0], "reward-variance", "var"], /spread must be one of std, variance/],
  ["gae", [REWARDS, VALUES, { gamma: 1, lam: 1 }], /no key "lam"; its keys are gamma, lambda/],
  ["gae", [[0, 1], VALUES, { gamma: 1, lambda: 1 }], /rewards\[0\] must be an array of numbers/],
  ["gae", [REWARDS, [[0.5]], { gamma: 1, lambda: 1 }], /values\[0\] must have 2 entries/],
  ["bilevelGae", [REWARDS, VALUES, { gamma: 1, lambda: 1 }], /turnGamma must be a finite number/],
  ["reinforcePlusPlus", [REWARDS, { gamma: 1 }], /gamma must be a finite number/],
  ["informationMetrics", [{ ...CROSS, rowColumn: [1, 2] }], /rowColumn\[1\] must be from 0 to 1; got 2/],
  ["informationMetrics", [CROSS, undefined, { decay: 0.9 }], /its keys are stdEpsilon, emaDecay/],
])("%s names what is allowed (%#)", (name, args, message) => {
  expect(() => maths[name](...args)).toThrow(message);
});

it("takes typed arrays, keys left undefined, and one object of discounts for both kinds of GAE", () => {
  const discounts = { gamma: 1, lambda: 1, turnGamma: 1 };
  expect(maths.selectGroups([1, 3, 2], { strategy: "top-k-abs", value: 2, order: undefined })).toEqual([
    1, 2,
  ]);
  expect(maths.gae(REWARDS, [Float32Array.of(0.5, 0.5)], discounts).returns).toEqual([[1, 1]]);
  expect(maths.bilevelGae(REWARDS, VALUES, discounts).returns).toEqual([[1, 1]]);
  const { ema } = maths.informationMetrics(CROSS);
  expect(maths.informationMetrics(CROSS, ema).metrics.mi_estimate).toBeCloseTo(Math.log(2), 3);
});
