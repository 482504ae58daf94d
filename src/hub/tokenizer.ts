/** A model's tokenizer and chat template. Both are data that a library interprets, so no code of the model's runs. */
import { Tokenizer as Tokenizers } from "@huggingface/tokenizers";
import { z } from "zod";
import type { Tokenizer } from "../agents/language/host";
import { InputError } from "../config/errors";
import { blaming, shortHash, readJson, type Folder } from "./folder";
import { readTemplate, TEMPLATES } from "./template";

const ADDED = z.looseObject({ content: z.string() });
const named = z.union([z.string(), ADDED.transform(({ content }) => content)]);
const NAMED_TOKENS = z.object({
  bos_token: named.nullish(),
  eos_token: named.nullish(),
  unk_token: named.nullish(),
  pad_token: named.nullish(),
});
const SETTINGS = NAMED_TOKENS.extend({
  additional_special_tokens: z.array(named).nullish(),
  added_tokens_decoder: z.record(z.string().regex(/^\d+$/), ADDED).optional(),
  tokenizer_class: z.string().nullish(),
  legacy: z.boolean().nullish(),
  add_prefix_space: z.boolean().nullish(),
  split_special_tokens: z.boolean().nullish(),
  chat_template: TEMPLATES,
});
const DEFINITION = z.looseObject({
  model: z.looseObject({ vocab: z.custom<Record<string, unknown>>(Boolean) }),
  added_tokens: z.array(ADDED.extend({ id: z.int() })).default([]),
});
const ENDS = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

type Settings = z.infer<typeof SETTINGS>;
type Definition = z.infer<typeof DEFINITION>;
/** A step of normalising or splitting text, as `tokenizer.json` describes it. */
type Step = Record<string, unknown>;

/** A character for private use, which no merge joins to its neighbour. */
const ANCHOR = "\uE000";

const isolating = (Regex: string): Step => ({ type: "Split", pattern: { Regex }, invert: false });

/** The JavaScript library passes over some options of the Rust one. This step does the same in both, or it throws. */
function portable(step: Step): Step {
  const { type, behavior, invert, replacement: space } = step;
  if (type === "Digits") return isolating(step.individual_digits ? "\\p{N}" : "\\p{N}+");
  if (type === "Metaspace") {
    const marking = step.add_prefix_space === false ? { ...step, prepend_scheme: "never" } : step;
    const splitting = step.split === false ? [] : [isolating(`${space}[^${space}]*`)];
    return { type: "Sequence", pretokenizers: [marking, ...splitting] };
  }
  if (type === "Split" && behavior === "Isolated" && invert) return { ...step, invert: false };
  const known = { Split: ["Isolated", "Removed"], Punctuation: ["Contiguous"], Precompiled: [] }[
    String(type)
  ];
  if (known?.every((each) => each !== behavior))
    throw new Error(`${[type, behavior].join(" ").trim()} is not supported`);
  return step;
}

/** `tokenizer.json`, with what transformers puts over it from `tokenizer_config.json`. */
function completed(definition: Definition, settings: Settings): Definition {
  let steps: Step = { normalizer: definition.normalizer, pre_tokenizer: definition.pre_tokenizer };
  if (
    settings.tokenizer_class?.startsWith("LlamaTokenizer") &&
    !JSON.stringify(steps).includes("ByteLevel")
  ) {
    const prepend_scheme =
      settings.add_prefix_space === false ? "never" : settings.legacy ? "always" : "first";
    const marking = { type: "Metaspace", replacement: "▁", prepend_scheme, split: false };
    steps = { normalizer: null, pre_tokenizer: marking };
  }
  const added = new Map(definition.added_tokens.map((token) => [token.id, token]));
  for (const [id, token] of Object.entries(settings.added_tokens_decoder ?? {}))
    added.set(Number(id), { ...token, id: Number(id) });
  for (const content of [
    Object.values(NAMED_TOKENS.parse(settings)),
    settings.additional_special_tokens,
  ].flat()) {
    const id = definition.model.vocab[content ?? ""];
    if (content && typeof id === "number" && !added.has(id)) added.set(id, { id, content, special: true });
  }
  if (settings.split_special_tokens) throw new Error("split_special_tokens is not supported");
  if (definition.model.dropout) throw new Error("BPE dropout is not supported");
  if ([...added.values()].some((token) => token.single_word)) throw new Error("single_word is not supported");
  steps = JSON.parse(JSON.stringify(steps), (_, value) => (value?.type ? portable(value) : value));
  return { ...definition, ...steps, added_tokens: [...added.values()] };
}

/** `hash` is its part of the model's fingerprint. */
export async function readTokenizer(
  folder: Folder,
  vocabSize: number,
): Promise<{ tokenizer: Tokenizer; hash: string }> {
  const optional = async <T>(name: string, schema: z.ZodType<T>): Promise<T> =>
    folder.files.has(name) ? readJson(folder, name, schema) : schema.parse({});
  const written = await readJson(folder, "tokenizer.json", DEFINITION);
  const settings = await optional("tokenizer_config.json", SETTINGS);
  if (!settings.added_tokens_decoder)
    Object.assign(settings, await optional("special_tokens_map.json", NAMED_TOKENS));
  const { chat_template: templates, ...tokenSettings } = settings;
  const library = blaming(
    `The tokenizer of ${folder.name}`,
    () => new Tokenizers(completed(written, settings), { eos_token: settings.eos_token }),
  );
  if (library.id_to_token(vocabSize) !== undefined)
    throw new InputError(`The tokenizer of ${folder.name} has more tokens than the model's ${vocabSize}.`);
  const { source, chat } = await readTemplate(folder, templates, NAMED_TOKENS.parse(settings));
  const ends = [
    settings.eos_token && library.token_to_id(settings.eos_token),
    (await optional("generation_config.json", ENDS)).eos_token_id,
    (await optional("config.json", ENDS)).eos_token_id,
  ].flat();

  const added = library.get_added_tokens_decoder();
  const encode = (text: string): number[] => library.encode(text, { add_special_tokens: false }).ids;
  const spell = (ids: number[]): string => library.decode(ids, { clean_up_tokenization_spaces: false });
  // Some tokenizers put a space before a text, and take it off again. After other tokens they do neither.
  const lead = encode("a");
  const leadLength = lead.length && spell(lead).length;
  const decode = (ids: readonly number[]): string =>
    spell([...lead, ...ids.filter((id) => library.id_to_token(id) !== undefined)]).slice(leadLength);
  const addsSpace = decode(lead).startsWith(" ");
  function encodeAfter(text: string, before = ""): number[] {
    if (!addsSpace) return encode(text);
    const anchor = [...added.values()].find(({ content }) => before.endsWith(content))?.content ?? ANCHOR;
    return encode(anchor + text).slice(encode(anchor).length);
  }
  const isSpecial = (id: number): boolean => Boolean(added.get(id)?.special) || ends.includes(id);
  return {
    tokenizer: { encode, encodeAfter, decode, isSpecial, chat },
    hash: `tokenizer:${shortHash([written, tokenSettings, ends])}+template:${shortHash(source)}`,
  };
}
