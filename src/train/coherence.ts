import { mean } from "simple-statistics";
import type { Grammar } from "../../envs/contract";
import {
  coherenceTerms,
  composite,
  kuramotoR,
  orderParameter,
  PHASE_WEIGHTS,
  phaseOf,
  STATIC_WEIGHTS,
} from "../rl/coherence";
import { diversityCredit } from "../rl/diversity";
import type { Metrics } from "../schema/report";
import type { StepContext } from "./context";
import { meanOf, tokenRow, type Episode, type Group, type Turn } from "./episode";

function vocabularySize(grammar: Grammar): number {
  return grammar.reduce((sum, place) => sum + place.tokens.length, 0);
}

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

/** CARL's two rewards. Each reply is a completion, and an episode's coherence is the mean of its replies'. */
export function bonuses({ stage, memory }: StepContext, groups: readonly Group[]): Bonuses {
  const { config, env } = stage;
  if (config["carl.weight"] === 0 && config["carl.diversityWeight"] === 0) return { metrics: {} };
  const weights = config["carl.phaseAdaptive"] && memory.phase ? PHASE_WEIGHTS[memory.phase] : STATIC_WEIGHTS;
  const order: number[] = [];
  const ofReply = (turn: Turn): number => {
    const phi = phiOf(env.grammar, [turn]);
    order.push(kuramotoR(phi));
    return composite(
      coherenceTerms({ phi, selectedProb: tokenRow([turn], (t) => t.logProbs).map(Math.exp) }),
      weights,
    );
  };
  const coherence = groups.map(({ episodes }) => episodes.map(({ turns }) => mean(turns.map(ofReply))));
  if (order.length > 0) memory.phase = phaseOf(mean(order));
  const diversity =
    config["carl.diversityWeight"] > 0
      ? groups.map(({ episodes }) => {
          const completions = episodes.map((episode) => tokenIds(env.grammar, episode));
          return diversityCredit(completions, config["carl.diversity"], vocabularySize(env.grammar));
        })
      : undefined;
  return { coherence, diversity, metrics: { "carl/composite": meanOf(coherence, mean) } };
}
