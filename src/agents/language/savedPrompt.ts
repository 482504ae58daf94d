/** From a prompt as another trainer saved it to the text that its model read. */
import type { ChatMessage, Tokenizer } from "./host";

/** What is left of a message's heading when a trainer decodes without special tokens, as TRL and verl do. */
const HEADING = /(?:^|\n)(system|user|assistant)(?:\n|$)/;

function messagesOf(saved: string): ChatMessage[] {
  const [first, ...rest] = saved.split(HEADING);
  const parts = first === "" ? rest : ["user", first, ...rest];
  return parts.flatMap((role, i) => (i % 2 ? [] : ({ role, content: parts[i + 1] } as ChatMessage)));
}

/** `saved` has been trimmed. Unless it holds special tokens already, it is put in the model's chat template. */
export function restorePrompt(saved: string, tokenizer: Tokenizer): string {
  if (tokenizer.encode(saved).some((id) => tokenizer.isSpecial(id))) {
    const opening = /\S{1,9}(\s*)$/.exec(tokenizer.chat([{ role: "user", content: "?" }]));
    return opening && saved.endsWith(opening[0].trimEnd()) ? saved + opening[1] : saved;
  }
  const messages = messagesOf(saved);
  const begun = messages.at(-1)?.role === "assistant" ? messages.pop()!.content : "";
  return tokenizer.chat(messages) + begun;
}

/** A reasoning that has been trimmed gets back the space that follows a label, such as “Think:”. */
export function restoreReasoning(saved: string, prompt: string): string {
  return saved && prompt.endsWith(":") ? ` ${saved}` : saved;
}
