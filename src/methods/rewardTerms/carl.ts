// CARL's two rewards. A run that pays neither still measures both, as often as it probes.
import { mean } from "simple-statistics";
import {
  coherenceTerms,
  composite,
  kuramotoR,
  orderParameter,
  PHASE_WEIGHTS,
  phaseOf,
  type CoherenceTerms,
  type Phase,
} from "../../rl/coherence";
import { diversityCredit } from "../../rl/diversity";
import { groupStd, meanOf } from "../../rl/stats";
import type { BatchRewardTerm, StepInfo } from "../contract";
import type { TurnRecord } from "../records";

/** Diversity compares every pair in a group, so in larger groups than this it is worked out only if it is paid. */
const LARGEST_MEASURED_GROUP = 32;

const isPaid = ({ config }: StepInfo): boolean =>
  config["carl.weight"] > 0 || config["carl.diversityWeight"] > 0;

/** One reply, as CARL sees it. */
interface Completion extends CoherenceTerms {
  readonly phi: number;
  readonly kuramoto: number;
  readonly composite: number;
}

function weightsOf({ config, memory }: StepInfo): CoherenceTerms {
  if (config["carl.phaseAdaptive"] && memory.phase) return PHASE_WEIGHTS[memory.phase as Phase];
  return {
    multiscale: config["carl.multiscaleWeight"],
    cloud: config["carl.cloudWeight"],
    discontinuity: config["carl.discontinuityWeight"],
  };
}

function completionOf(turn: TurnRecord, weights: CoherenceTerms, vocabularySize: number): Completion {
  const phi = turn.entropies.map((entropy) => orderParameter(entropy, vocabularySize));
  const terms = coherenceTerms({ phi, selectedProb: turn.logProbs.map(Math.exp) });
  const { multiscale, cloud, discontinuity } = terms;
  return {
    multiscale,
    cloud,
    discontinuity,
    phi: mean(phi),
    kuramoto: kuramotoR(phi),
    composite: composite(terms, weights),
  };
}

/** Each reply is a completion, and an episode's coherence is the mean of its replies'. */
export const coherence: BatchRewardTerm = {
  name: "carl-coherence",
  title: "coherence",
  weight: "carl.weight",
  scoreBatch(groups, info) {
    if (!isPaid(info) && !info.probing) return { metrics: {} };
    const weights = weightsOf(info);
    const byGroup = groups.map((group) =>
      group.map(({ turns }) => turns.map((turn) => completionOf(turn, weights, info.vocabularySize))),
    );
    const scores = byGroup.map((group) => group.map((replies) => mean(replies.map((one) => one.composite))));
    const completions = byGroup.flat(2);
    const average = (term: keyof Completion): number | null => meanOf(completions, (reply) => reply[term]);
    const kuramoto = average("kuramoto");
    // Measuring alone must leave no trace in the run, so only a paid batch sets the next one's phase.
    if (isPaid(info) && kuramoto !== null) info.memory.phase = phaseOf(kuramoto);
    const metrics = {
      "carl/composite": meanOf(scores, mean),
      "carl/phi": average("phi"),
      "carl/multiscale": average("multiscale"),
      "carl/cloud": average("cloud"),
      "carl/discontinuity": average("discontinuity"),
      "carl/kuramoto_r": kuramoto,
      "carl/in_group_composite_std": meanOf(scores, groupStd),
      "carl/in_group_task_std": meanOf(groups, (group) => groupStd(group.map(({ reward }) => reward))),
    };
    return { scores, metrics };
  },
};

export const diversity: BatchRewardTerm = {
  name: "carl-diversity",
  title: "diversity",
  weight: "carl.diversityWeight",
  scoreBatch(groups, info): ReturnType<BatchRewardTerm["scoreBatch"]> {
    const { config, vocabularySize } = info;
    if (!isPaid(info) && !info.probing) return { metrics: {} };
    const measurable = config.groupSize >= 3 && config.groupSize <= LARGEST_MEASURED_GROUP;
    if (config["carl.diversityWeight"] === 0 && !measurable) return { metrics: { "carl/diversity": null } };
    const scores = groups.map((group) => {
      const completions = group.map(({ turns }) => turns.flatMap(({ tokenIds }) => tokenIds));
      return diversityCredit(completions, config["carl.diversity"], vocabularySize);
    });
    return { scores, metrics: { "carl/diversity": meanOf(scores, mean) } };
  },
};
