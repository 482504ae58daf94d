import type { PlayedTurn } from "../../../envs/play/turn";
import type { Reply, TokenScores } from "../../agents/contract";
import type { TurnRecord } from "../../methods/records";

/** A state, the policy's reply to it, and what came of that. */
export class Turn implements TurnRecord {
  constructor(
    readonly state: unknown,
    readonly reply: Reply,
    readonly played: PlayedTurn,
  ) {}

  get phrases(): TurnRecord["phrases"] {
    const { tokens, verdicts } = this.reply;
    return tokens.flatMap(({ text, part }, t) =>
      part === "think" && text ? { text, verdict: verdicts?.[t] ?? "none" } : [],
    );
  }

  get actions(): string[] {
    return this.played.moves.map(({ action }) => action);
  }

  get reward(): number {
    return this.played.reward;
  }

  get tokenIds(): readonly number[] {
    return this.reply.tokenIds;
  }

  get logProbs(): readonly number[] {
    return this.reply.logProbs;
  }

  get entropies(): readonly number[] {
    return this.reply.entropies;
  }
}

export interface Episode {
  readonly turns: Turn[];
  reward: number;
  penalty: number;
  solved: boolean;
  /** What each reward function gave it, by name. Null says that the function does not apply. */
  values?: Readonly<Record<string, number | null>>;
}

/** The G episodes of one problem. */
export interface Group<Member extends Episode = Episode> {
  readonly outOfReach: boolean;
  readonly episodes: readonly Member[];
}

export function tokenCount({ turns }: Episode): number {
  let count = 0;
  for (const { logProbs } of turns) count += logProbs.length;
  return count;
}

/** The scores of an episode's replies, end to end. */
export function joined(replies: readonly TokenScores[]): TokenScores {
  if (replies.length === 1) return replies[0];
  const row = (key: keyof TokenScores): number[] =>
    ([] as number[]).concat(...replies.map((one) => one[key]));
  return { logProbs: row("logProbs"), entropies: row("entropies"), values: row("values") };
}

/** The scores that the policy gave an episode's tokens as it wrote them. */
export function sampledScores({ turns }: Episode): TokenScores {
  return joined(turns.map(({ reply }) => reply));
}
