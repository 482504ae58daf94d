import type { Environment, Outcome, Random, Reply, Task } from "../contract";

/** What the rollout adds to an environment's own rewards. */
export interface TurnRules {
  /** Taken from the reward of every action. */
  readonly stepCost: number;
  /** Taken once from a turn whose answer had an unknown action, or none. */
  readonly formatPenalty: number;
}

export interface Move<State> extends Outcome<State> {
  readonly action: string;
}

export interface PlayedTurn<State = unknown> extends Outcome<State> {
  /** The answer's pieces, cut to the per-turn limit. */
  readonly parsed: readonly string[];
  /** The actions that ran, each with the state that it led to. */
  readonly moves: readonly Move<State>[];
  readonly wellFormed: boolean;
  /** Zero or negative, and not part of `reward`. */
  readonly penalty: number;
  readonly actionsLeft: number;
}

function known(names: readonly string[] | undefined, piece: string): string | undefined {
  if (!names || names.includes(piece)) return piece;
  return names.find((name) => name.toLowerCase() === piece.toLowerCase());
}

/**
 * One turn of StarPO (RAGEN, arXiv:2504.20073), the same for a policy and for a person: cut the answer to
 * the per-turn limit, drop unknown actions, and run the rest until the episode or its budget ends.
 */
export function playActions<State>(
  env: Task<State>,
  start: State,
  pieces: readonly string[],
  actionsLeft: number,
  rules: TurnRules,
  random: Random,
): PlayedTurn<State> {
  const parsed = pieces.slice(0, env.horizon.actionsPerTurn);
  const moves: Move<State>[] = [];
  let wellFormed = parsed.length > 0;
  let state = start;
  let status: Outcome<State>["status"] = "ongoing";
  let reward = 0;
  for (const piece of parsed) {
    const action = known(env.actionNames, piece) ?? known(env.choices?.(state) ?? [], piece);
    if (action === undefined) wellFormed = false;
    else if (status === "ongoing" && moves.length < actionsLeft) {
      const outcome: Outcome<State> = env.act(state, action, random);
      ({ state, status } = outcome);
      moves.push({ action, state, status, reward: outcome.reward - rules.stepCost });
      reward += outcome.reward - rules.stepCost;
    }
  }
  const penalty = wellFormed ? 0 : 0 - rules.formatPenalty;
  return {
    state,
    status,
    reward,
    parsed,
    moves,
    wellFormed,
    penalty,
    actionsLeft: actionsLeft - moves.length,
  };
}

/** Plays a policy's reply. Where the reasoning is also the agent's memory, it is written down first. */
export function playReply<State>(
  env: Environment<State>,
  state: State,
  reply: Reply,
  actionsLeft: number,
  rules: TurnRules,
  random: Random,
): PlayedTurn<State> {
  const noted = env.inquiry?.remember(state, reply) ?? state;
  return playActions(env, noted, env.actions(state, reply), actionsLeft, rules, random);
}

/** Whether nothing more can be played, the turn limit apart. */
export function isOver(turn: PlayedTurn): boolean {
  return turn.status !== "ongoing" || turn.actionsLeft === 0;
}
