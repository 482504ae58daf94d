/** What a warm start shows a language model: a task's teacher, or its worked solutions, as chats and their replies. */
import type { Demonstration, Environment, Random } from "../../../envs/contract";
import { hasPhrases } from "../../../envs/phrases/none";
import { reasoningText } from "../../../envs/play/reply";
import { isOver, playActions } from "../../../envs/play/turn";
import { NO_COSTS } from "../phrases/warmStart";
import { actionsOf, SEPARATOR } from "./examples";
import { freeActions } from "./freeReply";
import { chatFor, replyText, turnsRemembered, type Chat, type Remembered, type Transcript } from "./prompt";
import { repliesFreely, type LanguageSetup } from "./settings";

/** The problems that may be drawn for each one that has a reply to imitate. */
const DRAWS_A_TURN = 100;

export interface TaughtTurn extends Chat {
  /** What follows `begun`. */
  readonly reply: string;
}

function demonstrate(env: Environment, state: unknown, random: Random): Demonstration | undefined {
  if (env.briefing?.teach) return env.briefing.teach(state, random);
  if (!hasPhrases(env))
    throw new Error("This task has no teacher and no worked solutions, so lm.warmStartSteps must be 0.");
  const reply = env.teach(state, random);
  const answer = env.actions(state, reply).join(` ${SEPARATOR} `);
  return { reasoning: reasoningText(env.grammar, reply), answer };
}

function asReply(setup: LanguageSetup, noted: unknown, shown: Demonstration): Remembered {
  if (typeof shown !== "string") {
    const { reasoning, answer } = shown;
    const text = replyText(setup, reasoning, answer);
    return { noted, text, reasoningText: reasoning, actions: actionsOf(answer) };
  }
  if (!repliesFreely(setup.config))
    throw new Error("A worked solution is a whole reply, so a warm start on it needs lm.action=free.");
  const actions = freeActions(shown, setup.env.horizon.actionsPerTurn);
  return { noted, text: shown, reasoningText: "", actions };
}

/** The teacher plays on from a problem, unless the environment picked that and a prompt holds no earlier turn. */
async function taughtEpisode(setup: LanguageSetup, random: Random): Promise<TaughtTurn[]> {
  const { env } = setup;
  const turns = env.teachingState && turnsRemembered(setup) === 0 ? 1 : env.horizon.turns;
  const taught: TaughtTurn[] = [];
  let state = env.teachingState?.(random) ?? (await env.start("train", random));
  let earlier: Transcript["earlier"] = [];
  let actionsLeft = env.horizon.actions;
  for (;;) {
    const shown = demonstrate(env, state, random);
    if (!shown) return taught;
    const reply = asReply(setup, state, shown);
    const chat = chatFor(setup, env, { state, earlier });
    taught.push({ ...chat, reply: reply.text.slice(chat.begun.length) });
    if (taught.length === turns) return taught;
    const played = await playActions(env, state, reply.actions, actionsLeft, NO_COSTS, random);
    if (isOver(played)) return taught;
    earlier = [...earlier, { reply, reward: played.reward }];
    ({ state, actionsLeft } = played);
  }
}

/** A blind run begins from the same policy as any other, so the problems are always shown. */
export async function taughtTurns(
  setup: LanguageSetup,
  count: number,
  random: Random,
): Promise<TaughtTurn[]> {
  const sighted = { ...setup, config: { ...setup.config, blind: false } };
  const taught: TaughtTurn[] = [];
  for (let drawn = 0; taught.length < count; drawn++) {
    if (drawn === count * DRAWS_A_TURN)
      throw new Error(`Fewer than one problem in ${DRAWS_A_TURN} has a reply for the warm start to imitate.`);
    taught.push(...(await taughtEpisode(sighted, random)));
  }
  return taught.slice(0, count);
}
