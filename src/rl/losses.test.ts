import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { lossNamed } from "../methods/testing";
import { rowWeights } from "./aggregation";
import { klEstimate, klPenalizedRewards } from "./kl";
import * as losses from "./losses";
import { gaussian, stream } from "./random";
import { bindingBranch, surrogateTerm, tokenRatio } from "./surrogate";
import { forAll } from "./testing";

const { valueLoss } = losses;
const actorLoss = (batch, settings) => losses.actorLoss(batch, settings, lossNamed(settings.loss, settings));

const KL_TYPES = ["k1", "abs", "k2", "k3"];
const DEFAULTS = {
  loss: "ppo",
  aggregation: "token-mean",
  rowWidth: 6,
  clipLow: 0.2,
  clipHigh: 0.28,
  dualClip: 3,
  entropyCoef: 0.03,
  klCoef: 0.1,
  klType: "k3",
};

const anySettings = fc
  .record({
    loss: fc.constantFrom("ppo", "gspo"),
    aggregation: fc.constantFrom(
      "token-mean",
      "seq-mean-token-sum",
      "seq-mean-token-mean",
      "seq-mean-token-sum-norm",
    ),
    klType: fc.constantFrom(...KL_TYPES),
  })
  .map((settings) => ({ ...DEFAULTS, ...settings }));

/** Continuous draws, which never land on a kink. An episode's tokens share one advantage. */
const anyBatch = fc
  .tuple(fc.nat(), fc.array(fc.nat(6), { minLength: 1, maxLength: 4 }))
  .map(([seed, lengths]) => {
    const random = stream(seed, "batch");
    const draw = (centre) =>
      lengths.map((length) => Array.from({ length }, () => centre + 0.6 * gaussian(random)));
    const advantages = lengths.map((length) => new Array(length).fill(gaussian(random)));
    return { logProb: draw(-3), oldLogProb: draw(-3), refLogProb: draw(-3), entropy: draw(2), advantages };
  });

/** Compares `derivative` with central differences of `loss` around `rows`. */
function expectDerivative(derivative, rows, loss) {
  const nudged = (i, t, by) => loss(rows.with(i, rows[i].with(t, rows[i][t] + by)));
  const slopes = rows.map((row, i) =>
    row.map((_, t) => expect.closeTo((nudged(i, t, 1e-6) - nudged(i, t, -1e-6)) / 2e-6, 6)),
  );
  expect(derivative).toEqual(slopes);
}

describe("actorLoss", () => {
  it("has each term's own derivative", () => {
    forAll(fc.tuple(anyBatch, anySettings), ([batch, settings]) => {
      const { task, kl, entropy } = actorLoss(batch, settings).derivatives;
      const loss = (changed, klCoef) => actorLoss({ ...batch, ...changed }, { ...settings, klCoef }).loss;
      const { klCoef } = settings;
      expectDerivative(task, batch.logProb, (logProb) => loss({ logProb }, 0));
      expectDerivative(kl, batch.logProb, (logProb) => loss({ logProb }, klCoef) - loss({ logProb }, 0));
      expectDerivative(entropy, batch.entropy, (rows) => loss({ entropy: rows }, klCoef));
    });
  });

  it("matches a case worked on paper", () => {
    const batch = { logProb: [[-1, -2]], oldLogProb: [[-1, -2]], refLogProb: [[-2, -2]] };
    const { loss, metrics } = actorLoss(
      { ...batch, entropy: [[1, 3]], advantages: [[2, 1]] },
      { ...DEFAULTS, klType: "k2" },
    );
    expect(metrics).toMatchObject({ "actor/pg_loss": -1.5, "actor/entropy": 2, "actor/kl_loss": 0.25 });
    expect(loss).toBeCloseTo(-1.5 - 0.03 * 2 + 0.1 * 0.25, 12);
  });

  it("does not change when an episode without tokens is added", () => {
    forAll(fc.tuple(anyBatch, anySettings), ([batch, settings]) => {
      const padded = Object.fromEntries(Object.entries(batch).map(([key, rows]) => [key, [...rows, []]]));
      const { loss, metrics } = actorLoss(batch, settings);
      expect(actorLoss(padded, settings)).toMatchObject({ loss, metrics });
    });
  });

  it("stays finite at log-ratios of ±100", () => {
    forAll(fc.tuple(anySettings, fc.constantFrom(-1, 0, 1)), ([settings, advantage]) => {
      const other = [[-100], [0]];
      const batch = { logProb: [[0], [-100]], oldLogProb: other, refLogProb: other, entropy: [[1], [1]] };
      const { loss, metrics, derivatives } = actorLoss(
        { ...batch, advantages: [[advantage], [advantage]] },
        settings,
      );
      const numbers = [loss, ...Object.values(metrics), ...Object.values(derivatives).flat(2)];
      expect(numbers.filter((value) => !(Math.abs(value) < 1e5))).toEqual([]);
    });
  });

  it("is 0 for an empty batch", () => {
    const empty = { logProb: [], oldLogProb: [], refLogProb: [], entropy: [], advantages: [] };
    const { loss, metrics } = actorLoss(empty, DEFAULTS);
    expect(loss).toBe(0);
    expect(Object.values(metrics).every(Number.isFinite)).toBe(true);
  });

  it("refuses a KL term without a reference", () => {
    const batch = { logProb: [[-1]], oldLogProb: [[-1]], entropy: [[1]], advantages: [[1]] };
    expect(() => actorLoss(batch, DEFAULTS)).toThrow("reference policy");
  });
});

describe("one token's term", () => {
  it.each([
    [1.1, 2, "unclipped", -2.2],
    [1.5, 2, "clipped", -2.56],
    [0.5, 2, "unclipped", -1],
    [0.5, -2, "clipped", 1.6],
    [2, -2, "unclipped", 4],
    [5, -2, "dual-clip", 6],
  ])("at ratio %d and advantage %d is the %s one", (ratio, advantage, branch, term) => {
    expect(bindingBranch(ratio, advantage, DEFAULTS)).toBe(branch);
    expect(surrogateTerm(ratio, advantage, DEFAULTS)).toBeCloseTo(term, 12);
  });

  it("adds up, over the tokens, to the policy loss", () => {
    forAll(fc.tuple(anyBatch, anySettings), ([batch, { aggregation }]) => {
      const weights = rowWeights(batch.logProb, aggregation, DEFAULTS.rowWidth);
      const terms = batch.logProb.flatMap((row, i) =>
        row.map((logProb, t) => {
          const ratio = tokenRatio(logProb, batch.oldLogProb[i][t]);
          return weights[i] * surrogateTerm(ratio, batch.advantages[i][t], DEFAULTS);
        }),
      );
      const { metrics } = actorLoss(batch, { ...DEFAULTS, aggregation });
      expect(terms.reduce((a, b) => a + b, 0)).toBeCloseTo(metrics["actor/pg_loss"], 9);
    });
  });
});

describe("valueLoss", () => {
  it("has the derivative of its loss", () => {
    forAll(fc.tuple(anyBatch, anySettings), ([batch, settings]) => {
      const critic = (values) =>
        valueLoss(
          { values, oldValues: batch.oldLogProb, returns: batch.refLogProb },
          { ...settings, clip: 0.5 },
        );
      expectDerivative(critic(batch.logProb).derivative, batch.logProb, (values) => critic(values).loss);
    });
  });
});

describe("KL", () => {
  it.each(["k1", "k3"])("is estimated without bias by %s", (type) => {
    const estimate = 0.3 * klEstimate(Math.log(0.3), Math.log(0.6), type);
    const other = 0.7 * klEstimate(Math.log(0.7), Math.log(0.4), type);
    expect(estimate + other).toBeCloseTo(0.3 * Math.log(0.3 / 0.6) + 0.7 * Math.log(0.7 / 0.4), 12);
  });

  it("in the reward is charged to each token", () => {
    const batch = { rewards: [[0, 1]], oldLogProb: [[-1, -3]], refLogProb: [[-2, -1]] };
    expect(klPenalizedRewards(batch, "k1", 0.5)).toEqual([[-0.5, 2]]);
  });
});
