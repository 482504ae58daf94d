/** A model's chat template, given what transformers gives it. */
import { Template } from "@huggingface/jinja";
import { z } from "zod";
import type { Tokenizer } from "../agents/language/host";
import { blaming, readText, type Folder } from "./folder";

/** As `tokenizer_config.json` holds them. */
export const TEMPLATES = z
  .union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))])
  .nullish();

/** For a base model, which has no template of its own. */
export const PLAIN_TEMPLATE =
  "{{ bos_token }}{% for m in messages %}{{ m.role | capitalize }}: {{ m.content }}\n\n{% endfor %}Assistant: ";

/** A run must not depend on the day, so it is always the one that Llama 3.1's template assumes. */
const DATE: Record<string, string> = { Y: "2024", y: "24", m: "07", d: "26", b: "Jul", B: "July" };
const DAY: Record<string, string> = { a: "Fri", A: "Friday", H: "00", M: "00", S: "00", "%": "%" };

function fixedDate(format: string): string {
  return format.replace(/%(.)/g, (directive, letter: string) => {
    if (!(letter in DATE || letter in DAY)) throw new Error(`${directive} in a date is not supported`);
    return DATE[letter] ?? DAY[letter];
  });
}

export async function readTemplate(
  folder: Folder,
  inline: z.infer<typeof TEMPLATES>,
  tokens: Readonly<Record<string, string | null | undefined>>,
): Promise<{ source: string; chat: Tokenizer["chat"] }> {
  const listed = Array.isArray(inline) ? inline.find(({ name }) => name === "default")?.template : inline;
  const written = folder.files.has("chat_template.jinja")
    ? await readText(folder, "chat_template.jinja")
    : listed;
  // Jinja reads any line ending as a newline, and Git on Windows changes them.
  const source = (written ?? PLAIN_TEMPLATE).replaceAll("\r\n", "\n");
  const what = `The chat template of ${folder.name}`;
  // The library's own `strftime_now` cannot be replaced.
  const template = blaming(what, () => new Template(source.replace(/\bstrftime_now\b/g, "fixedDate")));
  const given = {
    ...Object.fromEntries(Object.entries(tokens).filter(([, token]) => token)),
    tools: null,
    documents: null,
    add_generation_prompt: true,
    fixedDate,
  };
  const chat: Tokenizer["chat"] = (messages, asUsual) =>
    blaming(what, () => template.render({ ...given, ...(!asUsual && { enable_thinking: false }), messages }));
  return { source, chat };
}
