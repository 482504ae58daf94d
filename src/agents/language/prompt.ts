/** What a language model reads before it replies. */
import type { ChatMessage, Example, Task } from "../../../envs/contract";
import type { Reply } from "../contract";
import { ANSWER, readExamples, replyLines, SEPARATOR, THINK, writeExamples } from "./examples";
import { writeFreeReply } from "./freeReply";
import type { Tokenizer } from "./host";
import { repliesFreely, type LanguageSetup } from "./settings";

const WITHHELD = "The problem is hidden.";
export const NO_INSTRUCTION = "none";

export function listsActions({ choices, actionNames }: Task): boolean {
  return (choices ?? actionNames) !== undefined;
}

/** There are none where any text is an action. */
export function legalActions(task: Task, state: unknown): string[] {
  return [...new Set(task.choices?.(state) ?? task.actionNames)];
}

function instructionOf({ config, env, summary }: LanguageSetup): string {
  if (repliesFreely(config)) return config["lm.instruction"] || env.briefing?.instruction || NO_INSTRUCTION;
  const { actionsPerTurn } = env.horizon;
  const answer =
    actionsPerTurn > 1 ? `up to ${actionsPerTurn} actions with ${SEPARATOR} between them` : "your action";
  const listed = env.actionNames && !env.choices ? ` The actions are ${env.actionNames.join(", ")}.` : "";
  return (
    config["lm.instruction"] ||
    (env.briefing?.instruction ??
      `${summary}${listed} Write one short sentence after "${THINK}", and on the next line ${answer} after "${ANSWER}".`)
  );
}

function examplesOf({ config, env }: LanguageSetup): readonly Example[] {
  return config["lm.examples"] ? readExamples(config["lm.examples"]) : (env.briefing?.examples ?? []);
}

/** The instruction and the examples in use, as their settings take them. */
export function briefingText(setup: LanguageSetup): { instruction: string; examples: string } {
  return { instruction: instructionOf(setup), examples: writeExamples(examplesOf(setup)) };
}

export function problemText(task: Task, state: unknown): string {
  return task.briefing?.problem?.(state) ?? task.describe(state);
}

function shownProblem({ config }: LanguageSetup, task: Task, state: unknown): string {
  return config.blind ? WITHHELD : problemText(task, state);
}

/** What a transcript holds of an earlier reply. */
export type Remembered = Pick<Reply, "noted" | "text" | "actions"> & { readonly reasoningText: string };

/** An episode so far, as much of it as a prompt needs. */
export interface Transcript {
  readonly state: unknown;
  readonly earlier: readonly { readonly reply: Remembered; readonly reward: number }[];
}

/** A prompt before the chat template. */
export interface Chat {
  /** The last is the user's: what the turn before paid, unless replies are free, and the problem. */
  readonly messages: readonly ChatMessage[];
  /** What is put at the start of the reply for the model: “Think:”, or nothing before a free one. */
  readonly begun: string;
}

export interface Prompt extends Chat {
  readonly problem: string;
  /** It ends where the model takes over. */
  readonly text: string;
  readonly ids: readonly number[];
}

/** A whole reply in the form that the run asks for, with the label that begins it. */
export function replyText({ config }: LanguageSetup, reasoning: string, answer: string): string {
  return (repliesFreely(config) ? writeFreeReply : replyLines)(reasoning, answer);
}

/** How many earlier turns a prompt holds at most. */
export function turnsRemembered({ config, env }: LanguageSetup): number {
  const turns = { current: 1, "last-k": config["context.turns"], transcript: Infinity };
  return Math.min(turns[config["context.mode"]], env.horizon.turns) - 1;
}

/** The system message and the examples, and then `told`. A problem's own system message gives way only to the user's. */
function briefed(setup: LanguageSetup, told: readonly ChatMessage[]): Chat {
  const { config } = setup;
  const own = told[0].role === "system" ? told[0] : undefined;
  const content = own && !config["lm.instruction"] ? own.content : instructionOf(setup);
  const isFree = repliesFreely(config);
  const system: ChatMessage[] = isFree && content === NO_INSTRUCTION ? [] : [{ role: "system", content }];
  const examples = examplesOf(setup).flatMap(({ problem, reasoning, answer }): ChatMessage[] => [
    { role: "user", content: problem },
    { role: "assistant", content: replyText(setup, reasoning, answer) },
  ]);
  return { messages: [...system, ...examples, ...told.slice(own ? 1 : 0)], begun: isFree ? "" : THINK };
}

/** What the model is asked at one turn of an episode. */
export function chatFor(setup: LanguageSetup, task: Task, { state, earlier }: Transcript): Chat {
  const isFree = repliesFreely(setup.config);
  const told: ChatMessage[] = [];
  let paid = "";
  function tell(of: unknown): void {
    const own = setup.config.blind ? undefined : task.briefing?.messages?.(of);
    told.push(...(own ?? [{ role: "user", content: paid + shownProblem(setup, task, of) }]));
  }
  for (const { reply, reward } of earlier.slice(Math.max(0, earlier.length - turnsRemembered(setup)))) {
    tell(reply.noted);
    const answer = reply.actions.join(` ${SEPARATOR} `);
    told.push({ role: "assistant", content: isFree ? reply.text : replyLines(reply.reasoningText, answer) });
    if (!isFree) paid = `Reward: ${Number(reward.toFixed(3))}\n`;
  }
  tell(state);
  return briefed(setup, told);
}

/** Puts the chats of one run in its model's template. */
export class Prompter {
  constructor(
    private readonly setup: LanguageSetup,
    private readonly tokenizer: Tokenizer,
  ) {}

  promptFor(task: Task, transcript: Transcript): Prompt {
    const chat = chatFor(this.setup, task, transcript);
    return { problem: shownProblem(this.setup, task, transcript.state), ...chat, ...this.templated(chat) };
  }

  /** The tokens of a first prompt whose problem is hidden. */
  withoutProblem(): readonly number[] {
    return this.templated(briefed(this.setup, [{ role: "user", content: WITHHELD }])).ids;
  }

  templated({ messages, begun }: Chat): Pick<Prompt, "text" | "ids"> {
    const text = this.tokenizer.chat(messages, repliesFreely(this.setup.config)) + begun;
    return { text, ids: this.tokenizer.encode(text) };
  }
}
