/** A model's tokenizer and chat template. Both are data that a library interprets, so no code of the model's runs. */
import { Template } from "@huggingface/jinja";
import { Tokenizer as Tokenizers } from "@huggingface/tokenizers";
import { z } from "zod";
import { InputError, quote } from "../schema/errors";
import { readJson, readText, type Folder } from "./folder";

export interface ChatMessage {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

export interface Tokenizer {
  /** Adds nothing. The name of a special token in the text becomes that token. */
  encode(text: string): number[];
  /** Spells special tokens out. An id that the model has and the tokenizer lacks is no text. */
  decode(ids: readonly number[]): string;
  /** The tokens with which the model ends its turn. */
  readonly endTokens: readonly number[];
  isSpecial(id: number): boolean;
  /** The conversation as the model was trained to read it, up to where its next reply begins. */
  chat(messages: readonly ChatMessage[]): string;
}

const special = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const SETTINGS = z.looseObject({
  bos_token: special.nullish(),
  eos_token: special.nullish(),
  chat_template: z
    .union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))])
    .nullish(),
});
const ENDS = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** For a base model, which has no template of its own. */
const PLAIN_TEMPLATE =
  "{{ bos_token }}{% for m in messages %}{{ m.role | capitalize }}: {{ m.content }}\n\n{% endfor %}Assistant: ";
/** Llama 3's template would put today's date in the prompt, and a run must not depend on the day. */
const FIXED_DATE = "26 Jul 2024";

async function templateOf(
  folder: Folder,
  { chat_template: inline }: z.infer<typeof SETTINGS>,
): Promise<string> {
  // Jinja reads any line ending as a newline, and Git on Windows changes them.
  if (folder.files.has("chat_template.jinja"))
    return (await readText(folder, "chat_template.jinja")).replaceAll("\r\n", "\n");
  return (
    (Array.isArray(inline) ? inline.find(({ name }) => name === "default")?.template : inline) ??
    PLAIN_TEMPLATE
  );
}

function blaming<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new InputError(`${what} cannot be used: ${quote((error as Error).message)}`);
  }
}

export async function readTokenizer(folder: Folder, vocabSize: number): Promise<Tokenizer> {
  const optional = async <T>(name: string, schema: z.ZodType<T>): Promise<T> =>
    folder.files.has(name) ? readJson(folder, name, schema) : schema.parse({});
  const definition = await readJson(folder, "tokenizer.json", z.looseObject({ model: z.looseObject({}) }));
  const settings = await optional("tokenizer_config.json", SETTINGS);
  const tokenizer = blaming(`tokenizer.json of ${folder.name}`, () => new Tokenizers(definition, settings));
  if (tokenizer.id_to_token(vocabSize) !== undefined)
    throw new InputError(`The tokenizer of ${folder.name} has more tokens than the model's ${vocabSize}.`);

  const source = await templateOf(folder, settings);
  const template = blaming(`The chat template of ${folder.name}`, () => new Template(source));
  const ends = [
    settings.eos_token && tokenizer.token_to_id(settings.eos_token),
    (await optional("generation_config.json", ENDS)).eos_token_id,
    (await optional("config.json", ENDS)).eos_token_id,
  ].flat();
  const added = tokenizer.get_added_tokens_decoder();
  return {
    encode: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    decode(ids) {
      const known = ids.filter((id) => tokenizer.id_to_token(id) !== undefined);
      return known.length ? tokenizer.decode(known, { clean_up_tokenization_spaces: false }) : "";
    },
    endTokens: [
      ...new Set(ends.filter((id): id is number => typeof id === "number" && id >= 0 && id < vocabSize)),
    ],
    isSpecial: (id) => Boolean(added.get(id)?.special) || ends.includes(id),
    chat: (messages) =>
      blaming(`The chat template of ${folder.name}`, () =>
        template.render({
          messages,
          bos_token: settings.bos_token ?? "",
          eos_token: settings.eos_token ?? "",
          add_generation_prompt: true,
          enable_thinking: false,
          date_string: FIXED_DATE,
        }),
      ),
  };
}
