import type { Random } from "../../../envs/contract";
import { isOver, playActions } from "../../../envs/play/turn";
import type { History, Reply } from "../../agents/contract";
import type { StepContext } from "./context";
import { Turn, type Episode, type Group } from "./episode";
import { payRewards } from "./rewards";

/** What a policy has been through when it meets `state` after these turns. */
export function historyOf(state: unknown, turns: readonly Turn[]): History {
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
async function playInStep(
  { task, config }: StepContext,
  starts: readonly unknown[],
  random: Random,
  player: Player,
): Promise<Episode[]> {
  const episodes = starts.map((): Episode => ({ turns: [], reward: 0, penalty: 0, solved: false }));
  let playing = starts.map((state, i) => ({
    episode: episodes[i],
    state,
    actionsLeft: task.horizon.actions,
  }));
  for (let turn = 0; turn < task.horizon.turns && playing.length > 0; turn++) {
    const replies = await player(playing.map(({ state, episode }) => historyOf(state, episode.turns)));
    const goingOn: typeof playing = [];
    for (let i = 0; i < playing.length; i++) {
      const { episode, state, actionsLeft } = playing[i];
      const { noted, actions, cost } = replies[i];
      let played = playActions(task, noted, actions, actionsLeft, config, random);
      // One episode at a time, so that each meets the same luck however long an action takes.
      if (played instanceof Promise) played = await played;
      if (cost) played = { ...played, penalty: played.penalty - cost };
      episode.turns.push(new Turn(state, replies[i], played));
      episode.reward += played.reward;
      episode.penalty += played.penalty;
      episode.solved = played.status === "solved";
      if (!isOver(played)) goingOn.push({ episode, state: played.state, actionsLeft: played.actionsLeft });
    }
    playing = goingOn;
  }
  return episodes;
}

/** Plays an episode from each state, and has the user's reward functions pay for it. */
export async function playEpisodes(
  context: StepContext,
  starts: readonly unknown[],
  random: Random,
  temperature?: number,
  player: Player = (histories) => context.agent.reply(context.task, histories, random, temperature),
): Promise<Episode[]> {
  const play = (some: readonly unknown[]): Promise<Episode[]> => playInStep(context, some, random, player);
  const episodes = await (context.task.conduct?.(starts, play) ?? play(starts));
  if (context.methods.rewards.length > 0) await payRewards(context, episodes);
  return episodes;
}

/** Draws P problems and plays G episodes of each. A group shares its problem, but not its luck. */
export async function rollOut(context: StepContext): Promise<Group[]> {
  const { task, config, random } = context;
  const draw = random("problems");
  const problems: { outOfReach: boolean; state: unknown }[] = [];
  while (problems.length < config.groups) {
    const outOfReach = draw() < config.outOfReach;
    const state = outOfReach ? task.startOutOfReach!(draw) : task.start("train", draw);
    problems.push({ outOfReach, state: state instanceof Promise ? await state : state });
  }
  const starts = problems.flatMap(({ state }) => new Array<unknown>(config.groupSize).fill(state));
  const episodes = await playEpisodes(context, starts, random("rollout"));
  return problems.map(({ outOfReach }, p) => ({
    outOfReach,
    episodes: episodes.slice(p * config.groupSize, (p + 1) * config.groupSize),
  }));
}
