/** The user's reward functions, which pay for whole episodes as TRL's do. */
import type { Task } from "../../../envs/contract";
import { bare } from "../../../envs/own/waiting";
import { quote } from "../../config/errors";
import { BUILT_IN_REWARD } from "../../config/rewards";
import type { Metrics } from "../../messages/report";
import type { RewardInput } from "../../methods/contract";
import { meanOf } from "../../rl/stats";
import type { StepContext } from "./context";
import type { Episode } from "./episode";

function inputOf(task: Task, { turns, solved }: Episode): RewardInput {
  const { state } = turns[0];
  const actions = turns.flatMap((turn) => turn.actions);
  return {
    ...(task.row?.(state) ?? {
      prompt: task.describe(state),
      columns: { state: bare(state), actions, solved },
    }),
    completion: turns.map(({ reply }) => reply.text).join("\n"),
    tokenIds: turns.flatMap(({ tokenIds }) => tokenIds),
    place: task.locate?.(state) ?? `the problem ${quote(task.describe(state))}`,
  };
}

/**
 * reward = Σ weight·value, over the functions that apply. That replaces the grader's reward for a row of data, and is
 * added to an environment's. A row to which none applies gets the mean of the other tries at it, and so no advantage.
 */
export async function payRewards({ task, methods, step }: StepContext, episodes: Episode[]): Promise<void> {
  const inputs = episodes.map((episode) => inputOf(task, episode));
  const paid: (number | null)[][] = [];
  for (const { pay } of methods.rewards)
    paid.push(pay ? await pay(inputs, step) : episodes.map(({ reward }) => reward));

  const keepsOwn = !task.row && !methods.rewards.some(({ name }) => name === BUILT_IN_REWARD);
  episodes.forEach((episode, i) => {
    episode.values = Object.fromEntries(methods.rewards.map(({ name }, f) => [name, paid[f][i]]));
    const own = keepsOwn ? episode.reward : 0;
    episode.reward = methods.rewards.reduce((sum, { weight }, f) => sum + weight * (paid[f][i] ?? 0), own);
    if (task.ungraded) episode.solved = (paid[0][i] ?? 0) >= 1;
  });

  const isScored = (i: number): boolean => keepsOwn || paid.some((values) => values[i] !== null);
  episodes.forEach((episode, i) => {
    if (isScored(i)) return;
    const others = episodes.filter((_, j) => isScored(j) && inputs[j].place === inputs[i].place);
    episode.reward = meanOf(others, ({ reward }) => reward) ?? 0;
  });
}

/** Each function's mean, over the episodes to which it applies. */
export function rewardMetrics({ methods }: StepContext, episodes: readonly Episode[]): Metrics {
  return Object.fromEntries(
    methods.rewards.map(({ name }) => {
      const values = episodes.flatMap((episode) => episode.values?.[name] ?? []);
      return [`reward/term/${name}`, meanOf(values, Number)];
    }),
  );
}
