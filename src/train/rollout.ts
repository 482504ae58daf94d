import type { Random } from "../../envs/contract";
import { isOver, playReply } from "../../envs/turn";
import type { Policy } from "../model/policy";
import type { StepContext } from "./context";
import type { Episode, Group } from "./episode";
import type { Stage } from "./stage";

/**
 * StarPO's rollout: one episode from each state, all in step. In a turn the policy reasons and answers, and
 * the environment runs the answer. An episode ends with its task, its action budget or its turns.
 */
export async function playEpisodes(
  stage: Stage,
  policy: Policy,
  starts: readonly unknown[],
  random: Random,
  temperature = 1,
): Promise<Episode[]> {
  const { env, config } = stage;
  const episodes = starts.map((): Episode => ({ turns: [], reward: 0, penalty: 0, solved: false }));
  let playing = starts.map((state, i) => ({ episode: episodes[i], state, actionsLeft: env.horizon.actions }));
  for (let turn = 0; turn < env.horizon.turns && playing.length > 0; turn++) {
    const prompts = playing.map(({ state, episode }) => stage.prompt(state, episode.turns));
    const sampled = await policy.sample(prompts, random, temperature);
    playing = playing.filter((game, i) => {
      const { observation, earlier, reply, logProbs, entropies, values } = sampled[i];
      const { episode, state } = game;
      const played = playReply(env, state, reply, game.actionsLeft, config, random);
      episode.turns.push({ observation, earlier, reply, logProbs, entropies, values, state, played });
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
export async function rollOut({ stage, policy, random }: StepContext): Promise<Group[]> {
  const { env, config } = stage;
  const draw = random("problems");
  const problems = Array.from({ length: config.groups }, () => {
    const outOfReach = draw() < config.outOfReach;
    return { outOfReach, state: outOfReach ? env.startOutOfReach!(draw) : env.start("train", draw) };
  });
  const starts = problems.flatMap(({ state }) => new Array<unknown>(config.groupSize).fill(state));
  const episodes = await playEpisodes(stage, policy, starts, random("rollout"));
  return problems.map(({ outOfReach }, p) => ({
    outOfReach,
    episodes: episodes.slice(p * config.groupSize, (p + 1) * config.groupSize),
  }));
}
