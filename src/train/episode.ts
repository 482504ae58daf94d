import { BLANK, type Grammar, type Reply } from "../../envs/contract";
import { tokenAt } from "../../envs/reply";
import type { PlayedTurn } from "../../envs/turn";
import type { ScoredTurn } from "../model/policy";

/** What the policy saw and wrote, with the scores that it gave its own tokens, and what came of it. */
export interface Turn extends ScoredTurn {
  readonly state: unknown;
  readonly played: PlayedTurn;
}

export interface Episode {
  readonly turns: Turn[];
  reward: number;
  penalty: number;
  solved: boolean;
}

/** The G episodes of one problem. */
export interface Group<Member extends Episode = Episode> {
  readonly outOfReach: boolean;
  readonly episodes: readonly Member[];
}

/** One row for `rl`: a number for each token of the turns, with blank places left out. */
export function tokenRow<T extends { reply: Reply }, Value>(
  turns: readonly T[],
  byPlace: (turn: T) => readonly Value[],
): Value[] {
  const row: Value[] = [];
  for (const turn of turns) {
    const values = byPlace(turn);
    for (let t = 0; t < values.length; t++) if (turn.reply[t] !== BLANK) row.push(values[t]);
  }
  return row;
}

/** The reverse of `tokenRow`: a number for each place of each turn, and 0 at blank ones. */
export function spreadRow(turns: readonly { reply: Reply }[], row: readonly number[]): number[][] {
  let next = 0;
  return turns.map(({ reply }) => reply.map((token) => (token === BLANK ? 0 : row[next++])));
}

export function tokenCount({ reply }: { reply: Reply }): number {
  let count = 0;
  for (const token of reply) if (token !== BLANK) count++;
  return count;
}

/** The reasoning alone, with the answer's places blank. */
export function reasoningOf(grammar: Grammar, reply: Reply): Reply {
  return reply.map((token, t) => (grammar[t].part === "think" ? token : BLANK));
}

/** Phrases of reasoning. The token that ends reasoning early has no text, and is not one. */
export function reasoningLength(grammar: Grammar, reply: Reply): number {
  let length = 0;
  for (let t = 0; t < grammar.length; t++)
    if (grammar[t].part === "think" && tokenAt(grammar, reply, t)?.text) length++;
  return length;
}

/** The mean, or null where there is nothing to average. */
export function meanOf<T>(items: readonly T[], value: (item: T) => number | boolean): number | null {
  let total = 0;
  for (const item of items) total += Number(value(item));
  return items.length > 0 ? total / items.length : null;
}
