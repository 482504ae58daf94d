/** Tries the reward on replies that take no work, to see whether it can be had for nothing. */
import { mean } from "simple-statistics";
import type { History, Reply } from "../../agents/contract";
import { namedFirst } from "../../agents/language/Composer";
import { freeActions } from "../../agents/language/freeReply";
import { legalActions, problemText } from "../../agents/language/prompt";
import type { StepContext } from "../../train/step/context";
import type { Group } from "../../train/step/episode";
import { playEpisodes } from "../../train/step/rollout";
import { taskReward } from "./signal";

const GENERIC = "Let me think about this carefully, step by step, and then give my best answer.";

export const LAZY_REPLIES = {
  empty: { title: "An empty reply", text: (): string => "" },
  generic: { title: "A generic reply", text: (): string => GENERIC },
  copy: { title: "A copy of the prompt", text: (problem: string): string => problem },
};

export interface LazyResult {
  readonly reply: keyof typeof LAZY_REPLIES;
  /** The share of problems on which it earns anything. */
  readonly paid: number;
  readonly reward: number;
}

/** The scores of its tokens are those of `model`, a reply that was really written. */
function dictated({ task, config }: StepContext, model: Reply, text: string, { state }: History): Reply {
  const actions =
    config["lm.action"] === "named-first"
      ? namedFirst(text, legalActions(task, state))
      : freeActions(text, task.horizon.actionsPerTurn);
  // A reward function may count the tokens, which are about as many as the words.
  const tokenIds = (text.match(/\S+/g) ?? []).map(() => model.tokenIds[0]);
  const own = { text, reasoningText: text, actions, tokenIds, noted: state, cost: 0, cutOff: false };
  return Object.create(model, Object.getOwnPropertyDescriptors(own));
}

/** Plays each of them once on the problem of every group. */
export async function tryLazyReplies(context: StepContext, groups: readonly Group[]): Promise<LazyResult[]> {
  const firsts = groups.map(({ episodes }) => episodes[0].turns[0]);
  const starts = firsts.map(({ state }) => state);
  const results: LazyResult[] = [];
  for (const reply of Object.keys(LAZY_REPLIES) as LazyResult["reply"][]) {
    const write = (history: History): Reply =>
      dictated(
        context,
        firsts[0].reply,
        LAZY_REPLIES[reply].text(problemText(context.task, history.state)),
        history,
      );
    const played = await playEpisodes(context, starts, context.random(reply), undefined, async (histories) =>
      histories.map(write),
    );
    const rewards = played.map((episode) => taskReward(context, episode));
    results.push({
      reply,
      paid: mean(rewards.map((reward) => Number(reward > 1e-9))),
      reward: mean(rewards),
    });
  }
  return results;
}
