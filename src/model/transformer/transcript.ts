import { rewardToken } from "../../rl/transcript";
import type { Prompt, Sample } from "../policy";
import type { TransformerLayout } from "./layout";

/** The most tokens that come before a reply. */
export function longestPrompt({ turns, turnLength, places }: TransformerLayout): number {
  return turns * turnLength - places.length - 1;
}

export function replyIds({ places }: TransformerLayout, reply: Sample["reply"]): number[] {
  return reply.map((token, t) => places[t].firstId + token);
}

/** The id that marks the turn of the token at this position of a context. */
export function turnId({ firstTurnId, turnLength }: TransformerLayout, position: number): number {
  return firstTurnId + Math.floor(position / turnLength);
}

/**
 * The ids of all that comes before a reply, filled up with −1 to `longestPrompt`. Each earlier turn is its
 * fields, the start, its reply and its reward; the present one ends at the start.
 */
export function promptIds(layout: TransformerLayout, { observation, earlier = [] }: Prompt): number[] {
  const ids: number[] = [];
  const open = (values: Sample["observation"]): void => {
    for (let field = 0; field < values.length; field++) ids.push(layout.fieldFirstIds[field] + values[field]);
    ids.push(layout.startId);
  };
  for (const turn of earlier.slice(Math.max(0, earlier.length + 1 - layout.turns))) {
    open(turn.observation);
    ids.push(...replyIds(layout, turn.reply), layout.firstRewardId + rewardToken(turn.reward));
  }
  open(observation);
  for (const length = longestPrompt(layout); ids.length < length;) ids.push(-1);
  return ids;
}
