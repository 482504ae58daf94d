/** Whether a prompt and its reply fit in the model. */
import type { Random } from "../../../envs/contract";
import type { Architecture } from "../../model/lm/contract";
import { ANSWER, SEPARATOR } from "./examples";
import type { Tokenizer } from "./host";
import { legalActions, type Prompter, type Remembered } from "./prompt";
import type { LanguageSetup } from "./settings";

const PROBLEMS_TRIED = 16;

/** The most tokens after a prompt, forced ones included, where these actions are legal. */
export function longestReply(
  { config, env }: LanguageSetup,
  tokenizer: Tokenizer,
  legal: readonly string[],
): number {
  const count = (text: string): number => tokenizer.encodeAfter(text).length;
  const reasoning = config["lm.maxTokens"];
  if (config["lm.action"] === "named-first") return reasoning;
  if (config["lm.action"] === "number")
    return reasoning + count(`\n${ANSWER} `) + config["lm.maxAnswerTokens"];
  if (config["lm.action"] === "written" || legal.length === 0)
    return reasoning + count("\n") + config["lm.maxAnswerTokens"];
  const action = Math.max(...legal.map((name) => count(` ${name}`))) + count(` ${SEPARATOR}`);
  return reasoning + count(`\n${ANSWER}`) + env.horizon.actionsPerTurn * action;
}

export function refuseTooLong(prompt: number, reply: number, { maxPositions }: Architecture): void {
  if (prompt + reply <= maxPositions) return;
  const [asked, answered, limit] = [prompt, reply, maxPositions].map((count) => count.toLocaleString("en"));
  throw new Error(
    `The prompt is too long: it can take ${asked} tokens and the reply ${answered}, but the model reads at most ${limit}. Shorten the problems, lm.instruction or lm.examples, lower lm.maxTokens, or keep fewer turns with context.mode.`,
  );
}

/** Tries the last turn of some problems, with every earlier reply at its longest. Gives the longest reply. */
export function checkLengths(
  setup: LanguageSetup,
  prompter: Prompter,
  { tokenizer, architecture }: { tokenizer: Tokenizer; architecture: Architecture },
  random: Random,
): number {
  const { env } = setup;
  const lengths = Array.from({ length: PROBLEMS_TRIED }, (_, i) => {
    const state = env.start(i % 2 ? "train" : "heldOut", random);
    const reply = longestReply(setup, tokenizer, legalActions(env, state));
    const silent = {
      reply: { noted: state, reasoningText: "", actions: [] } as unknown as Remembered,
      reward: 0,
    };
    const { ids } = prompter.promptFor(env, { state, earlier: new Array(prompter.memory).fill(silent) });
    refuseTooLong(ids.length + prompter.memory * reply, reply, architecture);
    return reply;
  });
  return Math.max(...lengths);
}
