/** From a prompt as another trainer saved it to the text that its model read. */
import type { ChatMessage } from "../../../envs/contract";
import type { Tokenizer } from "./host";

/** What is left of a message's heading when a trainer decodes without special tokens, as TRL and verl do. */
const HEADING = /(?:^|\n)(system|user|assistant)(?:\n|$)/;

function messagesOf(saved: string): ChatMessage[] {
  const [first, ...rest] = saved.split(HEADING);
  const parts = first === "" ? rest : ["user", first, ...rest];
  return parts.flatMap((role, i) => (i % 2 ? [] : ({ role, content: parts[i + 1] } as ChatMessage)));
}

/** `saved` has been trimmed. Unless it holds special tokens already, it is put in the model's chat template. */
export function restorePrompt(saved: string, tokenizer: Tokenizer): string {
  const asked = (messages: readonly ChatMessage[]): string[] =>
    [true, false].map((asUsual) => tokenizer.chat(messages, asUsual));
  if (tokenizer.encode(saved).some((id) => tokenizer.isSpecial(id))) {
    const endings = asked([{ role: "user", content: "?" }]).map((text) => /\S{1,9}(\s*)$/.exec(text));
    return saved + (endings.find((ending) => ending && saved.endsWith(ending[0].trimEnd()))?.[1] ?? "");
  }
  const messages = messagesOf(saved);
  const begun = messages.at(-1)?.role === "assistant" ? messages.pop()!.content : "";
  const prompts = asked(messages);
  // What is begun may be the template's own empty reasoning, whose tags are no special tokens.
  return prompts.find((text) => text.trimEnd().endsWith(begun)) ?? prompts[0] + begun;
}

/** A reasoning that has been trimmed gets back the space that follows a label, such as “Think:”. */
export function restoreReasoning(saved: string, prompt: string): string {
  return /^\S/.test(saved) && prompt.endsWith(":") ? ` ${saved}` : saved;
}
