import fc from "fast-check";
import { mean, sum } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { bilevelGae, gae, groupAdvantages, reinforcePlusPlus } from "./advantages";
import { decimal, decimals, forAll } from "./testing";

const near = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));
const episode = fc.array(fc.tuple(decimal(-2, 2), decimal(-1, 1)), { minLength: 1, maxLength: 8 });
const column = (tokens, index) => [tokens.map((token) => token[index])];

describe.each(["grpo", "dr-grpo", "rloo"])("%s advantages", (estimator) => {
  it("sum to 0, and ignore a reward that the whole group shares", () => {
    forAll(fc.tuple(decimals(-10, 10, 2, 16), decimal(-10, 10)), ([returns, shared]) => {
      const advantages = groupAdvantages(returns, estimator);
      const raised = returns.map((value) => value + shared);
      expect(sum(advantages)).toBeCloseTo(0, 8);
      expect(groupAdvantages(raised, estimator)).toEqual(near(advantages, 8));
    });
  });

  it("are exactly 0 for sixteen rewards of 10.9, however they were rounded", () => {
    const returns = Array.from({ length: 16 }, (_, i) => (i % 2 ? Math.fround(10.9) : 10.9));
    expect(groupAdvantages(returns, estimator)).toEqual(new Array(16).fill(0));
  });

  it("stay finite for a lone episode, and name a NaN", () => {
    expect(groupAdvantages([2], estimator)).toEqual(near([2], 5));
    expect(() => groupAdvantages([0, NaN], estimator)).toThrow("index 1 is NaN");
  });
});

describe("group advantages", () => {
  it("keep the difference between 1 and 1.00001", () => {
    expect(groupAdvantages([1, 1.00001], "grpo")).toEqual(near([-0.62, 0.62], 2));
  });

  it("under RLOO compare each episode with the mean of the others", () => {
    forAll(decimals(-10, 10, 2, 16), (returns) => {
      const expected = returns.map((value, i) => value - mean(returns.toSpliced(i, 1)));
      expect(groupAdvantages(returns, "rloo")).toEqual(near(expected));
    });
  });
});

describe("token advantages", () => {
  const undiscounted = { gamma: 1, lambda: 1, turnGamma: 1 };

  it("count a late reward in episodes of unequal length", () => {
    const rewards = [[1], [0, 0, 10]];
    const values = [[0], [0, 0, 0]];
    const expected = [[1], [10, 10, 10]];
    expect(gae(rewards, values, undiscounted).returns).toEqual(expected);
    expect(bilevelGae(rewards, values, undiscounted).returns).toEqual(expected);
    expect(reinforcePlusPlus(rewards, 1).returns).toEqual(expected);
  });

  it("under GAE with λ = 1 have the reward to go as returns, whatever the values", () => {
    forAll(fc.tuple(episode, decimal(0, 1)), ([tokens, gamma]) => {
      const { returns } = gae(column(tokens, 0), column(tokens, 1), { gamma, lambda: 1 });
      expect(returns[0]).toEqual(near(reinforcePlusPlus(column(tokens, 0), gamma).returns[0]));
    });
  });

  it("under GAE do not change when an episode without tokens is added", () => {
    forAll(episode, (tokens) => {
      const discounts = { gamma: 0.9, lambda: 0.8 };
      const alone = gae(column(tokens, 0), column(tokens, 1), discounts);
      const beside = gae([[], ...column(tokens, 0)], [[], ...column(tokens, 1)], discounts);
      expect(beside.advantages).toEqual([[], ...alone.advantages]);
    });
  });

  it("under bi-level GAE end a turn at the last token, even without a reward", () => {
    const { returns } = bilevelGae([[0, 2, 0, 0]], [[0.1, 0.2, 0.3, 0.4]], {
      gamma: 1,
      lambda: 0,
      turnGamma: 0.5,
    });
    expect(returns[0]).toEqual(near([0.2, 2 + 0.5 * 0.4, 0.4, 0]));
  });
});
