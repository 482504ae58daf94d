/** What the policy read in one turn, for the page. */
import { BLANK, type Environment, type Observation, type Reply } from "../../../envs/contract";
import type { Sample } from "../../model/policy";
import { REWARD_TOKENS, rewardToken } from "../../rl/transcript";
import type { ContextToken } from "../contract";

function turnTokens(
  { fields, grammar }: Environment,
  { observation, reply, reward }: { observation: Observation; reply: Reply; reward?: number },
  inLoss: boolean,
): ContextToken[] {
  const seen = fields.map(({ name, values }, field): ContextToken => {
    const value = observation[field];
    const text = value === BLANK ? undefined : (values?.[value] ?? String(value));
    return { role: "observation", name, text, inLoss: false };
  });
  const said = grammar.map(({ name, tokens }, place): ContextToken => {
    const text = reply[place] === BLANK ? undefined : tokens[reply[place]].text;
    return { role: "reply", name, text, inLoss: inLoss && text !== undefined };
  });
  const start: ContextToken = { role: "start", name: "start", text: "<think>", inLoss: false };
  if (reward === undefined) return [...seen, start, ...said];
  const { text } = REWARD_TOKENS[rewardToken(reward)];
  return [...seen, start, ...said, { role: "reward", name: "reward", text, inLoss: false }];
}

/**
 * A whole transcript is one sample, with the loss on all its replies. In a window of turns each turn is a
 * sample of its own, and the replies before it are only read.
 */
export function contextTokens(env: Environment, turn: Sample, whole: boolean): ContextToken[][] {
  const earlier = (turn.earlier ?? []).map((past) => turnTokens(env, past, whole));
  return [...earlier, turnTokens(env, turn, true)];
}
