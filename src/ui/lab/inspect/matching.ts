import { range } from "../../../../envs/chance";
import { shuffled, type Random } from "../../../rl/random";
import type { ProbeRecord } from "../../../messages/views";

const ROUNDS = 8;
const CANDIDATES = 4;

export interface Round {
  readonly row: ProbeRecord["rows"][number];
  /** Indices of problems, the row's own among them. */
  readonly candidates: readonly number[];
  /** The candidate under which the policy finds this reasoning likeliest. */
  readonly policyPick: number;
}

const likeliest = (logProbs: readonly number[], among: readonly number[]): number =>
  among.reduce((best, problem) => (logProbs[problem] > logProbs[best] ? problem : best));

/** Rows are dealt blindly, so that the game is as hard as the policy makes it. */
export function deal({ problems, rows }: ProbeRecord, random: Random): Round[] {
  return shuffled(rows, random)
    .slice(0, ROUNDS)
    .map((row) => {
      const others = shuffled(
        range(problems.length).filter((problem) => problem !== row.problem),
        random,
      );
      // The order is shuffled before the policy picks, so a tie is a guess and not a free point.
      const candidates = shuffled([row.problem, ...others.slice(0, CANDIDATES - 1)], random);
      return { row, candidates, policyPick: likeliest(row.logProbs, candidates) };
    });
}

/** Points over the rounds that have been played. */
export function scoresOf(
  rounds: readonly Round[],
  picks: readonly number[],
): { you: number; policy: number; chance: number } {
  const played = rounds.slice(0, picks.length);
  return {
    you: played.filter(({ row }, index) => picks[index] === row.problem).length,
    policy: played.filter(({ row, policyPick }) => policyPick === row.problem).length,
    chance: played.reduce((total, { candidates }) => total + 1 / candidates.length, 0),
  };
}
