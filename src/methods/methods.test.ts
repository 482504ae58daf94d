import { describe, expect, it } from "vitest";
import { actorLoss } from "../rl/losses";
import { BUILT_IN } from ".";
import { algorithmsOf } from "./algorithms";
import { derivativeFault } from "./checkLoss";
import { lossNamed, testInfo } from "./testing";

const CLIP = { clipLow: 0.2, clipHigh: 0.28, dualClip: 3 };
const near = (values) => values.map((value) => expect.closeTo(value, 4));
const estimate = (name, scores) =>
  BUILT_IN.advantage.find((each) => each.name === name).estimate({ scores }, testInfo());

/** One episode, summed over its tokens, so that each derivative is its token's own. */
function lossOf(name, { ratios, advantages, logProbs = ratios.map(() => -1) }, settings, clip = CLIP) {
  const batch = {
    logProb: [logProbs],
    oldLogProb: [logProbs.map((logProb, t) => logProb - Math.log(ratios[t]))],
    entropy: [logProbs.map(() => 0)],
    advantages: [advantages],
  };
  const plain = { aggregation: "seq-mean-token-sum", rowWidth: 1, entropyCoef: 0, klCoef: 0, klType: "k1" };
  const { taskTerms, derivatives, metrics } = actorLoss(batch, plain, lossNamed(name, clip, settings));
  return { terms: taskTerms[0], slopes: derivatives.task[0], clipped: metrics["actor/pg_clipfrac"] };
}

describe("advantages", () => {
  it("pass@k credits a sole best episode with its lead, over the group's spread", () => {
    expect(estimate("passk", [1, 4, 2, 1])).toEqual(near([0, 2 / Math.SQRT2, 0, 0]));
    expect(estimate("passk", [1, 1, 0, 0])).toEqual([0, 0, 0, 0]);
    expect(estimate("passk", [0.1 + 0.2, 0.3])).toEqual([0, 0]);
  });

  it("MaxRL divides by the success rate, and gives nothing where no episode succeeds", () => {
    expect(estimate("maxrl", [1, 0, 0, 0])).toEqual(near([3, -1, -1, -1]));
    expect(estimate("maxrl", [1, 1, 1, 0])).toEqual(near([1 / 3, 1 / 3, 1 / 3, -1]));
    expect(estimate("maxrl", [0, 0, 0, 0])).toEqual([0, 0, 0, 0]);
  });

  it("MaxRL keeps the better episode above the worse when costs make the mean negative", () => {
    expect(estimate("maxrl", [-0.2, -0.6, -0.6, -0.6])).toEqual(near([3, -1, -1, -1]));
  });
});

describe("losses", () => {
  it("CISPO keeps a gradient on the tokens that PPO clips", () => {
    const tokens = { ratios: [1.1, 2, 0.5], advantages: [1, 1, -1] };
    expect(lossOf("ppo", tokens).slopes).toEqual(near([-1.1, 0, 0]));
    expect(lossOf("cispo", tokens)).toEqual({
      terms: near([1.1, 1.28, -0.8]),
      slopes: near([-1.1, -1.28, 0.8]),
      clipped: 0,
    });
  });

  it("CISPO's weight has no floor and a cap of 5 in TRL's form, and PPO's band under its older name", () => {
    const tokens = { ratios: [0.01, 2, 9], advantages: [-1, 1, 1] };
    const slopes = ({ settings }) => lossOf(settings.loss, tokens, {}, settings).slopes;
    const algorithms = algorithmsOf(BUILT_IN);
    expect(slopes(algorithms["cispo-trl"])).toEqual(near([0.01, -2, -5]));
    expect(slopes(algorithms.cispo)).toEqual(near([0.8, -1.28, -1.28]));
  });

  // Both means are 0 and −3, so the covariances are 2, 2, 6, 6 and 0.
  const covarying = {
    ratios: [1.1, 1.1, 1.1, 1.1, 1.1],
    advantages: [1, -1, 3, -3, 0],
    logProbs: [-1, -5, -1, -5, -3],
  };

  it("Clip-Cov drops at least one token, and only those with a covariance between 1 and 5", () => {
    expect(lossOf("clip-cov", covarying, { share: 1 }).slopes).toEqual(near([0, 0, -3.3, 3.3, 0]));
    const { slopes, clipped } = lossOf("clip-cov", covarying, { share: 0.0002 });
    expect(slopes.slice(0, 2).filter((slope) => slope === 0)).toHaveLength(1);
    expect(clipped).toBe(1 / 5);
  });

  it("KL-Cov clips nothing, and adds |log ρ| on the tokens of highest covariance", () => {
    const { terms, slopes } = lossOf("kl-cov", covarying, { share: 0.4, coefficient: 2 });
    const penalty = 2 * Math.log(1.1);
    expect(terms).toEqual(near([-1.1, 1.1, -3.3 + penalty, 3.3 + penalty, 0]));
    expect(slopes).toEqual(near([-1.1, 1.1, -3.3 + 2, 3.3 + 2, 0]));
    expect(lossOf("kl-cov", { ratios: [5], advantages: [1] }, { share: 0, coefficient: 0 }).slopes).toEqual(
      near([-5]),
    );
  });

  it.each(BUILT_IN.loss)("$name passes the check that a plugin's derivatives get", (loss) => {
    expect(derivativeFault(loss, () => testInfo(CLIP, { share: 0.1, coefficient: 1 }))).toBeUndefined();
  });
});

describe("the aggregations that follow today's verl", () => {
  const metricsOf = (episodes, aggregation) => {
    const rows = (value) => Array.from({ length: episodes }, () => [value, value]);
    const batch = { logProb: rows(-1), oldLogProb: rows(-1), entropy: rows(1.5), advantages: rows(-1) };
    const settings = { aggregation, rowWidth: 4, entropyCoef: 0, klCoef: 0, klType: "k1" };
    return actorLoss(batch, settings, lossNamed("ppo", CLIP)).metrics;
  };

  it("has a loss that does not grow with the batch, beside the one that does", () => {
    const losses = (aggregation) =>
      [2, 8].map((episodes) => metricsOf(episodes, aggregation)["actor/pg_loss"]);
    expect(losses("seq-mean-token-sum-norm")).toEqual([1, 4]);
    expect(losses("seq-mean-token-sum-norm-per-seq")).toEqual([0.5, 0.5]);
  });

  it("reports the entropy of a token whatever the aggregation", () => {
    expect(metricsOf(8, "seq-mean-token-sum")).toMatchObject({
      "actor/entropy": 3,
      "actor/token_entropy": 1.5,
    });
  });
});
