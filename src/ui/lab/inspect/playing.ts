/** A person's episode, under the very rules that the policy trains by. */
import type { Awaitable, Environment, Task } from "../../../../envs/contract";
import { parseReply } from "../../../../envs/play/reply";
import { isOver, playActions, type PlayedTurn, type TurnRules } from "../../../../envs/play/turn";
import { stream } from "../../../rl/random";

export interface Table {
  readonly env: Environment;
  readonly rules: TurnRules;
  readonly problem: unknown;
  /** Keys the luck, so that a turn slips the same way each time that it is worked out. */
  readonly luck: number;
}

export interface Game {
  /** The answer's pieces in each finished turn. */
  readonly turns: readonly (readonly string[])[];
  /** Clicked in a turn that is still open. */
  readonly pending: readonly string[];
}

export const NEW_GAME: Game = { turns: [], pending: [] };

export interface Standing {
  /** With the open turn last, if it has begun. */
  readonly played: readonly PlayedTurn[];
  readonly state: unknown;
  readonly score: number;
  readonly over: boolean;
  readonly solved: boolean;
}

/** By the answers that led to them. A task that waits is asked about each turn once. */
const turnsAt = new WeakMap<Table, Map<string, Awaitable<PlayedTurn>>>();

/** `wait` gives the value of a turn that has not come yet, as React's `use` does. A game that is shown has none. */
export function standingOf(
  table: Table,
  { turns, pending }: Game,
  wait?: (turn: Promise<PlayedTurn>) => PlayedTurn,
): Standing {
  const { env, rules, problem, luck } = table;
  const known = turnsAt.get(table) ?? new Map<string, Awaitable<PlayedTurn>>();
  turnsAt.set(table, known);
  const answers = pending.length > 0 ? [...turns, pending] : turns;
  const played: PlayedTurn[] = [];
  for (const [index, pieces] of answers.entries()) {
    const { state, actionsLeft } = played.at(-1) ?? { state: problem, actionsLeft: env.horizon.actions };
    const key = JSON.stringify(answers.slice(0, index + 1));
    const random = stream(luck, "a person's turn", index);
    const turn = known.get(key) ?? playActions(env as Task, state, pieces, actionsLeft, rules, random);
    known.set(key, turn);
    played.push(turn instanceof Promise ? wait!(turn) : turn);
    known.set(key, played[index]);
  }
  const last = played.at(-1);
  return {
    played,
    state: last?.state ?? problem,
    score: played.reduce((total, { reward, penalty }) => total + reward + penalty, 0),
    over: turns.length >= env.horizon.turns || (last !== undefined && isOver(last)),
    solved: last?.status === "solved",
  };
}

export function endTurn(game: Game): Game {
  return game.pending.length > 0 ? { turns: [...game.turns, game.pending], pending: [] } : game;
}

/** One action, which shows at once. The turn ends by itself when it is full. */
export function click(table: Table, game: Game, action: string): Game {
  if (standingOf(table, game).over) return game;
  const next = { ...game, pending: [...game.pending, action] };
  return next.pending.length >= table.env.horizon.actionsPerTurn ? endTurn(next) : next;
}

/** A whole turn, in RAGEN's text format. */
export function send(table: Table, game: Game, text: string): Game {
  const ended = endTurn(game);
  return standingOf(table, ended).over ? ended : { turns: [...ended.turns, parseReply(text)], pending: [] };
}

/** Why some of an answer did not run, if it did not. */
export function remark(
  env: Environment,
  pieces: readonly string[],
  { parsed, wellFormed }: PlayedTurn,
): string | undefined {
  if (pieces.length === 0)
    return "No action was found. A reply needs <think>…</think> and then <answer>…</answer>.";
  if (!wellFormed) {
    const unknown = parsed.find(
      (piece) => !env.actionNames?.some((name) => name.toLowerCase() === piece.toLowerCase()),
    );
    return `“${unknown}” is not an action here.`;
  }
  return pieces.length > parsed.length
    ? `A turn runs at most ${parsed.length}, so the rest was cut, at no cost.`
    : undefined;
}
