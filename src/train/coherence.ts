import { mean } from "simple-statistics";
import type { Grammar } from "../../envs/contract";
import { vocabularySize } from "../../envs/grammar";
import {
  coherenceTerms,
  type CoherenceTerms,
  composite,
  kuramotoR,
  orderParameter,
  PHASE_WEIGHTS,
  phaseOf,
} from "../rl/coherence";
import { diversityCredit } from "../rl/diversity";
import { groupStd } from "../rl/stats";
import type { Metrics } from "../schema/report";
import { isDue, type StepContext } from "./context";
import { meanOf, tokenRow, type Episode, type Group, type Turn } from "./episode";
import type { Stage } from "./stage";

/** CARL's Φ of each token. V is the whole vocabulary, not the few tokens allowed at one place. */
export function phiOf(grammar: Grammar, turns: readonly Turn[]): number[] {
  const vocabulary = vocabularySize(grammar);
  return tokenRow(turns, (turn) => turn.entropies).map((entropy) => orderParameter(entropy, vocabulary));
}

/** An episode's tokens, numbered across the whole vocabulary. */
function tokenIds(grammar: Grammar, { turns }: Episode): number[] {
  const widest = Math.max(...grammar.map((place) => place.tokens.length));
  return tokenRow(turns, ({ reply }) => reply.map((token, place) => place * widest + token));
}

export interface Bonuses {
  /** By group and episode, before their weights. Absent where the reward is not in use. */
  readonly coherence?: number[][];
  readonly diversity?: number[][];
  readonly metrics: Metrics;
}

/** One reply, as CARL sees it. */
interface Completion extends CoherenceTerms {
  readonly phi: number;
  readonly kuramoto: number;
  readonly composite: number;
}

function weightsOf({ stage: { config }, memory }: StepContext): CoherenceTerms {
  if (config["carl.phaseAdaptive"] && memory.phase) return PHASE_WEIGHTS[memory.phase];
  return {
    multiscale: config["carl.multiscaleWeight"],
    cloud: config["carl.cloudWeight"],
    discontinuity: config["carl.discontinuityWeight"],
  };
}

function completionOf(grammar: Grammar, turn: Turn, weights: CoherenceTerms): Completion {
  const phi = phiOf(grammar, [turn]);
  const terms = coherenceTerms({ phi, selectedProb: tokenRow([turn], (t) => t.logProbs).map(Math.exp) });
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

/** Diversity compares every pair in a group, so in larger groups than this it is worked out only if it is paid. */
const LARGEST_MEASURED_GROUP = 32;

function diversityOf({ env: { grammar }, config }: Stage, groups: readonly Group[]): number[][] | undefined {
  const measurable = config.groupSize >= 3 && config.groupSize <= LARGEST_MEASURED_GROUP;
  if (config["carl.diversityWeight"] === 0 && !measurable) return undefined;
  return groups.map(({ episodes }) => {
    const completions = episodes.map((episode) => tokenIds(grammar, episode));
    return diversityCredit(completions, config["carl.diversity"], vocabularySize(grammar));
  });
}

/**
 * CARL's two rewards. Each reply is a completion, and an episode's coherence is the mean of its replies'.
 * A run that pays neither still measures both, as often as it probes.
 */
export function bonuses(context: StepContext, groups: readonly Group[]): Bonuses {
  const { stage, memory } = context;
  const paid = stage.config["carl.weight"] > 0 || stage.config["carl.diversityWeight"] > 0;
  if (!paid && !isDue(context, "metrics.probeEvery")) return { metrics: {} };

  const weights = weightsOf(context);
  const byGroup = groups.map(({ episodes }) =>
    episodes.map(({ turns }) => turns.map((turn) => completionOf(stage.env.grammar, turn, weights))),
  );
  const coherence = byGroup.map((group) =>
    group.map((replies) => mean(replies.map((reply) => reply.composite))),
  );
  const diversity = diversityOf(stage, groups);
  const completions = byGroup.flat(2);
  const average = (term: keyof Completion): number | null => meanOf(completions, (reply) => reply[term]);
  const metrics = {
    "carl/composite": meanOf(coherence, mean),
    "carl/phi": average("phi"),
    "carl/multiscale": average("multiscale"),
    "carl/cloud": average("cloud"),
    "carl/discontinuity": average("discontinuity"),
    "carl/kuramoto_r": average("kuramoto"),
    "carl/in_group_composite_std": meanOf(coherence, groupStd),
    "carl/in_group_task_std": meanOf(groups, ({ episodes }) =>
      groupStd(episodes.map(({ reward }) => reward)),
    ),
    "carl/diversity": meanOf(diversity ?? [], mean),
  };
  // Measuring alone must leave no trace in the run, so only a paid batch sets the next one's phase.
  if (!paid) return { metrics };
  if (metrics["carl/kuramoto_r"] !== null) memory.phase = phaseOf(metrics["carl/kuramoto_r"]);
  return { coherence, diversity, metrics };
}

/** Counts this step, and gives the share of all steps so far that had no task gradient. */
export function countZeroGradient({ step, memory }: StepContext, metrics: Metrics): Metrics {
  memory.zeroGradientSteps += metrics["rollout/zero_gradient"] ?? 0;
  return { "rollout/zero_gradient_ratio": memory.zeroGradientSteps / (step + 1) };
}
