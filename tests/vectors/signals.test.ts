import { mean, sum } from "simple-statistics";
import { arewBonus } from "../../src/rl/arew";
import {
  coherenceTerms,
  composite,
  kuramotoR,
  orderParameter,
  PHASE_WEIGHTS,
  phaseOf,
  STATIC_WEIGHTS,
} from "../../src/rl/coherence";
import { informationMetrics } from "../../src/rl/information";
import { logSumExp } from "../../src/rl/stats";
import { kebab } from "./adapt";
import { checkVectors } from "./load";

checkVectors("mi_metrics", ({ calls, stdEps, emaDecay }) => {
  let ema;
  return {
    calls: calls.map((scores) => {
      const result = informationMetrics(scores, ema, { stdEpsilon: stdEps, emaDecay });
      ema = result?.ema ?? ema;
      return result?.metrics ?? {};
    }),
  };
});

checkVectors("arew", ({ labels, mode, scale }) => ({
  bonus: labels.map((episode) => arewBonus([episode], kebab(mode), scale)),
}));

checkVectors("carl_terms", ({ logits, tokens }) => {
  const logProbs = logits.map((row) => row.map((logit) => logit - logSumExp(row)));
  const trace = {
    phi: logProbs.map((row) => orderParameter(-sum(row.map((logP) => Math.exp(logP) * logP)), row.length)),
    selectedProb: logProbs.map((row, t) => Math.exp(row[tokens[t]])),
  };
  const terms = coherenceTerms(trace);
  return { ...trace, ...terms, composite: composite(terms, STATIC_WEIGHTS), kuramotoR: kuramotoR(trace.phi) };
});

checkVectors("carl_phase", ({ batches }) => {
  let phase;
  return {
    batches: batches.map((traces) => {
      const weights = phase ? PHASE_WEIGHTS[phase] : STATIC_WEIGHTS;
      const meanR = mean(traces.map((trace) => kuramotoR(trace.phi)));
      phase = phaseOf(meanR);
      return {
        weightsUsed: [weights.multiscale, weights.cloud, weights.discontinuity],
        scores: traces.map((trace) => composite(coherenceTerms(trace), weights)),
        meanR,
        phaseAfter: phase,
      };
    }),
  };
});
