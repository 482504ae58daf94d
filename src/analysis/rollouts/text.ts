// From what a trainer saved to the text that is compared: a prompt, and the reasoning of its reply.

interface Message {
  readonly role?: unknown;
  readonly from?: unknown;
}

/** Where the first assistant turn begins, in the common chat templates with or without their special tokens. */
const ASSISTANT_TURN =
  /<\|im_start\|>assistant\n?|<\|start_header_id\|>assistant<\|end_header_id\|>|<[|｜]assistant[|｜]>|<start_of_turn>model|\[\/INST\]|(?:^|\n)(?:assistant|model)\n|\bassistant:/i;
/** Where the environment answers, in a transcript of several turns. */
const NEXT_TURN = /\n(?:user|tool)\n|<\|im_end\|>|<\|eot_id\|>/;
const OPENING = /^\s*<(?:think|thinking|thought|reasoning)>/i;
const CLOSING = /<\/(?:think|thinking|thought|reasoning)>/i;
const ANSWER = /<(?:answer|action|tool_call)>/i;
/** A final answer in a reply without tags. */
const LAST_WORD = /(?:\\boxed\{|####|\banswer:)[^\n]*\s*(?:\\\]|\$\$)?\s*$/i;
const LAST_WORD_LENGTH = 200;
/** After empty tags, less than this is a bare answer, and more is working that was written outside them. */
const SHORTEST_WORKING = 80;

export function isMessage(value: unknown): value is Message {
  return (
    typeof value === "object" && value !== null && ("role" in value || "from" in value || "content" in value)
  );
}

function isAssistant({ role, from }: Message): boolean {
  return ["assistant", "gpt", "model"].includes(String(role ?? from));
}

/** Tables keep a list of chat messages as JSON in one cell. */
function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^\[\s*\{\s*"(?:role|content|from)"/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** The text of a string, a chat message, or a list of either. */
export function textOf(saved: unknown): string {
  const value = unpacked(saved);
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const {
    reasoning_content,
    reasoning,
    thinking,
    content,
    text,
    value: said,
  } = value as Record<string, unknown>;
  const thought = reasoning_content || reasoning || thinking;
  return `${thought ? `<think>${textOf(thought)}</think>` : ""}${textOf(content ?? text ?? said)}`;
}

/** The model's own words: of a list of messages, not those of tools or of the user. */
export function replyOf(saved: unknown): string {
  const value = unpacked(saved);
  const isOwn = (part: unknown): boolean =>
    !isMessage(part) || !(part.role ?? part.from) || isAssistant(part);
  return textOf(Array.isArray(value) ? value.filter(isOwn) : value);
}

/** A whole conversation, cut before its first assistant turn. Undefined if it has none. */
export function splitTranscript(saved: unknown): [prompt: string, reply: string] | undefined {
  const value = unpacked(saved);
  if (Array.isArray(value)) {
    const first = value.findIndex((message) => isMessage(message) && isAssistant(message));
    return first < 0 ? undefined : [textOf(value.slice(0, first)), replyOf(value.slice(first))];
  }
  const text = textOf(value);
  const turn = ASSISTANT_TURN.exec(text);
  return turn ? [text.slice(0, turn.index), text.slice(turn.index + turn[0].length)] : undefined;
}

function before(text: string, mark: RegExp): string {
  const end = text.search(mark);
  return end < 0 ? text : text.slice(0, end);
}

function withoutAnswer(reply: string): string {
  const text = before(before(reply, NEXT_TURN), ANSWER);
  const tail = Math.max(0, text.length - LAST_WORD_LENGTH);
  return text.slice(0, tail) + before(text.slice(tail), LAST_WORD);
}

/**
 * The first turn's reasoning. The answer is left out, as it is from MI: a policy can go on answering each
 * prompt after its reasoning has become a template.
 */
export function reasoningOf(reply: string): string {
  const text = reply.replace(OPENING, "");
  const closing = CLOSING.exec(text);
  if (!closing) return withoutAnswer(text).trim();
  const reasoning = text.slice(0, closing.index).trim();
  if (reasoning !== "") return reasoning;
  const rest = withoutAnswer(text.slice(closing.index + closing[0].length)).trim();
  return rest.length < SHORTEST_WORKING ? "" : rest;
}

/** What comes before a reasoning: its opening tag, and any spaces. */
export function openingOf(reply: string): string {
  return reply.slice(0, reply.length - reply.replace(OPENING, "").trimStart().length);
}

/** What is compared of a model that writes no reasoning before its answer: its first turn, without the tags. */
export function wordsOf(reply: string): string {
  return before(reply, NEXT_TURN)
    .replace(/<\/?\w+>/g, " ")
    .trim();
}
