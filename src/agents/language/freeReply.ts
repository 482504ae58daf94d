/** A reply that the model writes in its own way: any text, which may begin with a reasoning in <think> tags. */
import { actionsOf } from "./examples";

const OPENING = /^\s*<think>/;
/** The opening tag is optional, since some chat templates write it for the model. */
const THOUGHT = /^\s*(?:<think>)?(.*?)<\/think>/s;
const TAGGED_ANSWER = /<answer>(.*?)<\/answer>/gs;

export interface FreeReply {
  /** What MI is measured on: all that is between the tags or, where nothing is, the whole reply. */
  readonly reasoning: string;
  /** The first letter after the reasoning, and after its closing tag if it has one. */
  readonly reasoningEnd: number;
  readonly thoughtEnd?: number;
  /** What follows the reasoning, or the last <answer> there. It is empty after a <think> that never closes. */
  readonly answer: string;
}

export function readFreeReply(text: string): FreeReply {
  const [thought = "", inside = ""] = THOUGHT.exec(text) ?? [];
  const rest = !thought && OPENING.test(text) ? "" : text.slice(thought.length);
  const answer = ([...rest.matchAll(TAGGED_ANSWER)].at(-1)?.[1] ?? rest).trim();
  if (inside.trim() === "") return { reasoning: text.trim(), reasoningEnd: text.trimEnd().length, answer };
  const reasoningEnd = thought.slice(0, -"</think>".length).trimEnd().length;
  return { reasoning: inside.trim(), reasoningEnd, thoughtEnd: thought.length, answer };
}

/** Where a turn has one action, that may hold any text, the separator included. */
export function freeActions(text: string, actionsPerTurn: number): string[] {
  const { answer } = readFreeReply(text);
  return actionsPerTurn > 1 ? actionsOf(answer) : [answer].filter(Boolean);
}

export function writeFreeReply(reasoning: string, answer: string): string {
  return reasoning ? `<think>${reasoning}</think>\n${answer}` : answer;
}
