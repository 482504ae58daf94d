/** Whether a prompt and its reply fit in the model. */
import type { Random } from "../../../envs/contract";
import type { Architecture } from "../../model/lm/contract";
import { ANSWER, SEPARATOR } from "./examples";
import type { Tokenizer } from "./host";
import { legalActions, turnsRemembered, type Prompter } from "./prompt";
import { repliesFreely, type LanguageSetup } from "./settings";

const PROBLEMS_TRIED = 16;

/** The most tokens after a prompt, forced ones included, where these actions are legal. */
export function longestReply(
  { config, env }: LanguageSetup,
  tokenizer: Tokenizer,
  legal: readonly string[],
): number {
  const count = (text: string): number => tokenizer.encodeAfter(text).length;
  const reasoning = config["lm.maxTokens"];
  if (config["lm.action"] === "named-first" || repliesFreely(config)) return reasoning;
  if (config["lm.action"] === "number")
    return reasoning + count(`\n${ANSWER} `) + config["lm.maxAnswerTokens"];
  if (config["lm.action"] === "written" || legal.length === 0)
    return reasoning + count("\n") + config["lm.maxAnswerTokens"];
  const action = Math.max(...legal.map((name) => count(` ${name}`))) + count(` ${SEPARATOR}`);
  return reasoning + count(`\n${ANSWER}`) + env.horizon.actionsPerTurn * action;
}

/** `place` says where the problem comes from. */
export function refuseTooLong(
  prompt: number,
  reply: number,
  { maxPositions }: Architecture,
  place?: string,
): void {
  if (prompt + reply <= maxPositions) return;
  const [asked, answered, limit] = [prompt, reply, maxPositions].map((count) => count.toLocaleString("en"));
  throw new Error(
    `The prompt${place ? ` of ${place}` : ""} is too long: it can take ${asked} tokens and the reply ${answered}, but the model reads at most ${limit}. Shorten the problems, lm.instruction or lm.examples, lower lm.maxTokens, or keep fewer turns with context.mode.`,
  );
}

/** Tries the last turn of some problems, with every earlier reply at its longest. Gives the longest reply. */
export async function checkLengths(
  setup: LanguageSetup,
  prompter: Prompter,
  { tokenizer, architecture }: { tokenizer: Tokenizer; architecture: Architecture },
  random: Random,
): Promise<number> {
  const { env } = setup;
  const remembered = turnsRemembered(setup);
  const states = [...(env.briefing?.longest?.() ?? [])];
  for (let i = 0; i < PROBLEMS_TRIED; i++) states.push(await env.start(i % 2 ? "train" : "heldOut", random));
  const lengths = states.map((state) => {
    const reply = longestReply(setup, tokenizer, legalActions(env, state));
    const silent = { reply: { noted: state, text: "", reasoningText: "", actions: [] }, reward: 0 };
    const { ids } = prompter.promptFor(env, { state, earlier: new Array(remembered).fill(silent) });
    refuseTooLong(ids.length + remembered * reply, reply, architecture, env.locate?.(state));
    return reply;
  });
  return Math.max(...lengths);
}
