import type { Random } from "../../../envs/contract";
import { isOver, playActions } from "../../../envs/play/turn";
import type { History, Reply } from "../../agents/contract";
import type { StepContext } from "./context";
import { Turn, type Episode, type Group } from "./episode";

function historyOf(state: unknown, { turns }: Episode): History {
  return {
    state,
    earlier: turns.map(({ reply, played }) => ({ reply, reward: played.reward + played.penalty })),
  };
}

/** What answers a turn of all the episodes that are still being played. */
export type Player = (histories: readonly History[]) => Promise<Reply[]>;

/**
 * StarPO's rollout: one episode from each state, all in step. In a turn the policy reasons and answers, and
 * the environment runs the answer. An episode ends with its task, its action budget or its turns.
 */
export async function playEpisodes(
  { task, agent, config }: StepContext,
  starts: readonly unknown[],
  random: Random,
  temperature?: number,
  player: Player = (histories) => agent.reply(task, histories, random, temperature),
): Promise<Episode[]> {
  const episodes = starts.map((): Episode => ({ turns: [], reward: 0, penalty: 0, solved: false }));
  let playing = starts.map((state, i) => ({
    episode: episodes[i],
    state,
    actionsLeft: task.horizon.actions,
  }));
  for (let turn = 0; turn < task.horizon.turns && playing.length > 0; turn++) {
    const histories = playing.map(({ state, episode }) => historyOf(state, episode));
    const replies = await player(histories);
    playing = playing.filter((game, i) => {
      const { episode, state, actionsLeft } = game;
      const { noted, actions, cost } = replies[i];
      let played = playActions(task, noted, actions, actionsLeft, config, random);
      if (cost) played = { ...played, penalty: played.penalty - cost };
      episode.turns.push(new Turn(state, replies[i], played));
      episode.reward += played.reward;
      episode.penalty += played.penalty;
      episode.solved = played.status === "solved";
      game.state = played.state;
      game.actionsLeft = played.actionsLeft;
      return !isOver(played);
    });
  }
  return episodes;
}

/** Draws P problems and plays G episodes of each. A group shares its problem, but not its luck. */
export async function rollOut(context: StepContext): Promise<Group[]> {
  const { task, config, random } = context;
  const draw = random("problems");
  const problems = Array.from({ length: config.groups }, () => {
    const outOfReach = draw() < config.outOfReach;
    return { outOfReach, state: outOfReach ? task.startOutOfReach!(draw) : task.start("train", draw) };
  });
  const starts = problems.flatMap(({ state }) => new Array<unknown>(config.groupSize).fill(state));
  const episodes = await playEpisodes(context, starts, random("rollout"));
  return problems.map(({ outOfReach }, p) => ({
    outOfReach,
    episodes: episodes.slice(p * config.groupSize, (p + 1) * config.groupSize),
  }));
}
