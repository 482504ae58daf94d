import type { Awaitable, Environment, Outcome, Random, Reply, Task } from "../contract";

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

type Changing<Fixed> = { -readonly [Key in keyof Fixed]: Fixed[Key] };

function known(names: readonly string[] | undefined, piece: string): string | undefined {
  if (!names || names.includes(piece)) return piece;
  return names.find((name) => name.toLowerCase() === piece.toLowerCase());
}

/**
 * One turn of StarPO (RAGEN, arXiv:2504.20073), the same for a policy and for a person: cut the answer to
 * the per-turn limit, drop unknown actions, and run the rest until the episode or its budget ends.
 * It gives a promise only if `act` does.
 */
export function playActions<State, Played extends Task<State>>(
  env: Played,
  start: State,
  pieces: readonly string[],
  actionsLeft: number,
  rules: TurnRules,
  random: Random,
): Played extends Environment<State> ? PlayedTurn<State> : Awaitable<PlayedTurn<State>> {
  const parsed = pieces.slice(0, env.horizon.actionsPerTurn);
  const moves: Move<State>[] = [];
  const turn: Changing<PlayedTurn<State>> = {
    state: start,
    status: "ongoing",
    reward: 0,
    parsed,
    moves,
    wellFormed: parsed.length > 0,
    penalty: 0,
    actionsLeft,
  };

  function take(action: string, { state, status, reward }: Outcome<State>): void {
    moves.push({ action, state, status, reward: reward - rules.stepCost });
    turn.state = state;
    turn.status = status;
    turn.reward += reward - rules.stepCost;
    turn.actionsLeft--;
  }

  function playFrom(first: number): Awaitable<PlayedTurn<State>> {
    for (let at = first; at < parsed.length; at++) {
      const action = known(env.actionNames, parsed[at]) ?? known(env.choices?.(turn.state) ?? [], parsed[at]);
      if (action === undefined) turn.wellFormed = false;
      else if (turn.status === "ongoing" && turn.actionsLeft > 0) {
        const outcome = env.act(turn.state, action, random);
        if (outcome instanceof Promise) return outcome.then((came) => (take(action, came), playFrom(at + 1)));
        take(action, outcome);
      }
    }
    turn.penalty = turn.wellFormed ? 0 : 0 - rules.formatPenalty;
    return turn;
  }

  return playFrom(0) as PlayedTurn<State>;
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
