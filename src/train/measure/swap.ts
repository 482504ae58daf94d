// Does the reasoning cause the action? MI cannot say, since a policy may describe its problem and then ignore that.
import { meanOf } from "../../rl/stats";
import type { History, Reply } from "../../agents/contract";
import type { StepContext } from "../step/context";
import type { Episode } from "../step/episode";
import { playEpisodes } from "../step/rollout";

/**
 * Plays the problems of `episodes` again. At each turn the policy is handed what it reasoned at that turn of one
 * of them, drawn from those in which it saw something else, and chooses only the answer. It is null for an agent
 * that cannot be handed reasoning, and where all problems look alike from the start.
 */
export async function swappedSuccess(
  context: StepContext,
  episodes: readonly Episode[],
  temperature: number,
): Promise<number | null> {
  const { task, agent } = context;
  const { answerAfter } = agent;
  const random = context.random("swapped-reasoning");
  const written = Array.from({ length: task.horizon.turns }, (_, turn) =>
    episodes
      .flatMap(({ turns }) => turns[turn] ?? [])
      .map(({ state, reply }) => ({ reply, saw: agent.appearance(task, state) })),
  );
  if (!answerAfter || new Set(written[0].map(({ saw }) => saw)).size < 2) return null;

  /** Where no other episode lasted this long, an earlier turn stands in. */
  function othersReasoning({ state, earlier }: History, turn = earlier.length): Reply {
    const sees = agent.appearance(task, state);
    const others = written[turn].filter(({ saw }) => saw !== sees);
    if (others.length === 0) return othersReasoning({ state, earlier }, turn - 1);
    return others[Math.floor(random() * others.length)].reply;
  }

  const starts = episodes.map(({ turns }) => turns[0].state);
  const swapped = await playEpisodes(context, starts, random, temperature, (histories) => {
    const reasoned = histories.map((history) => othersReasoning(history));
    return answerAfter.call(agent, task, histories, reasoned, random, temperature);
  });
  return meanOf(swapped, ({ solved }) => solved);
}
