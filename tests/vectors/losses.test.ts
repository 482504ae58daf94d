import { lossNamed } from "../../src/methods/testing";
import { klDerivative, klEstimate } from "../../src/rl/kl";
import { actorLoss, valueLoss } from "../../src/rl/losses";
import { byKey, gather, scatter } from "./adapt";
import { checkVectors } from "./load";

const AGGREGATIONS = ["token-mean", "seq-mean-token-sum", "seq-mean-token-mean", "seq-mean-token-sum-norm"];

function policyLoss({ logProb, oldLogProb, advantages, mask, ...clip }, kind, aggregation) {
  const batch = {
    logProb: gather(logProb, mask),
    oldLogProb: gather(oldLogProb, mask),
    advantages: gather(advantages, mask),
    entropy: gather(mask, mask),
  };
  const settings = {
    aggregation,
    rowWidth: mask[0].length,
    entropyCoef: 0,
    klCoef: 0,
    klType: "k1",
  };
  const { loss, metrics, derivatives } = actorLoss(
    batch,
    settings,
    lossNamed(kind, { dualClip: 3, ...clip }),
  );
  return { loss, metrics, grad: scatter(derivatives.task, mask) };
}

checkVectors("ppo_loss", (input) => {
  const byMode = byKey(AGGREGATIONS, (aggregation) => policyLoss(input, "ppo", aggregation));
  return { byMode, metrics: byMode["token-mean"].metrics };
});

for (const aggregation of AGGREGATIONS) {
  checkVectors("gspo_loss", (input) => policyLoss(input, "gspo", aggregation));
}

checkVectors("value_loss", ({ predictions, oldValues, returns, mask, clip }) => {
  const batch = {
    values: gather(predictions, mask),
    oldValues: gather(oldValues, mask),
    returns: gather(returns, mask),
  };
  const byMode = byKey(AGGREGATIONS, (aggregation) => {
    const { loss, metrics, derivative } = valueLoss(batch, { aggregation, rowWidth: mask[0].length, clip });
    return { loss, metrics, grad: scatter(derivative, mask) };
  });
  return { byMode, clipFraction: byMode["token-mean"].metrics["critic/vf_clipfrac"] };
});

checkVectors("kl", ({ logProb, refLogProb }) =>
  byKey(["k1", "abs", "k2", "k3"], (type) => ({
    value: logProb.map((value, t) => klEstimate(value, refLogProb[t], type)),
    grad: logProb.map((value, t) => klDerivative(value, refLogProb[t], type)),
  })),
);
