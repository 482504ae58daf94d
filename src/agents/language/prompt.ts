/** What a language model reads before it replies. */
import type { Example, Task } from "../../../envs/contract";
import type { History, Reply } from "../contract";
import { ANSWER, readExamples, replyLines, SEPARATOR, THINK, writeExamples } from "./examples";
import type { ChatMessage, Tokenizer } from "./host";
import type { LanguageSetup } from "./settings";

const WITHHELD = "The problem is hidden.";

export function listsActions({ choices, actionNames }: Task): boolean {
  return (choices ?? actionNames) !== undefined;
}

/** There are none where any text is an action. */
export function legalActions(task: Task, state: unknown): string[] {
  return [...new Set(task.choices?.(state) ?? task.actionNames)];
}

function instructionOf({ config, env, summary }: LanguageSetup): string {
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

/** What a transcript holds of an earlier reply. */
export type Remembered = Reply & { readonly reasoningText: string };

export interface Prompt {
  readonly problem: string;
  /** The last message: what the turn before paid, and the problem. */
  readonly told: string;
  /** It ends with “Think:”, where the model takes over. */
  readonly text: string;
  readonly ids: readonly number[];
}

/** Makes the prompts of one run. */
export class Prompter {
  private readonly opening: readonly ChatMessage[];
  /** How many earlier turns a prompt holds at most. */
  readonly memory: number;

  constructor(
    private readonly setup: LanguageSetup,
    private readonly tokenizer: Tokenizer,
  ) {
    const { config, env } = setup;
    this.opening = [
      { role: "system", content: instructionOf(setup) },
      ...examplesOf(setup).flatMap(({ problem, reasoning, answer }): ChatMessage[] => [
        { role: "user", content: problem },
        { role: "assistant", content: replyLines(reasoning, answer) },
      ]),
    ];
    const turns = { current: 1, "last-k": config["context.turns"], transcript: Infinity }[
      config["context.mode"]
    ];
    this.memory = Math.min(turns, env.horizon.turns) - 1;
  }

  promptFor(task: Task, { state, earlier }: History<Remembered>): Prompt {
    const shown = (of: unknown): string => (this.setup.config.blind ? WITHHELD : problemText(task, of));
    const messages = [...this.opening];
    let paid = "";
    for (const { reply, reward } of earlier.slice(Math.max(0, earlier.length - this.memory))) {
      const answer = reply.actions.join(` ${SEPARATOR} `);
      messages.push({ role: "user", content: paid + shown(reply.noted) });
      messages.push({ role: "assistant", content: replyLines(reply.reasoningText, answer) });
      paid = `Reward: ${Number(reward.toFixed(3))}\n`;
    }
    const problem = shown(state);
    const told = paid + problem;
    return { problem, told, ...this.asking(messages, told) };
  }

  /** The tokens of a first prompt whose problem is hidden. */
  withoutProblem(): readonly number[] {
    return this.asking(this.opening, WITHHELD).ids;
  }

  private asking(messages: readonly ChatMessage[], told: string): Pick<Prompt, "text" | "ids"> {
    const text = this.tokenizer.chat([...messages, { role: "user", content: told }]) + THINK;
    return { text, ids: this.tokenizer.encode(text) };
  }
}
