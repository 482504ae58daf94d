/** Tiny model folders, each with a feature that real ones have, and the texts that they are tried on. */
import { readSafetensors, valuesOf, writeSafetensors, type WrittenTensor } from "../../src/hub/safetensors";
import { folderOf, jsonFile, tinyModelFolder } from "../../src/hub/testing";

type Files = Record<string, Uint8Array>;
type Json = Record<string, unknown>;

export const TEXTS = ["the box", " the  box\n\n12 ½ is", "é東🙂 a.,b", "<s>the</s> box<|im_end|>is [T] [X]"];
/** A prompt, and a reply that goes on from it. */
export const PAIRS = [
  ["the box is", " the box"],
  ["is:", "\nthe box"],
  ["<s>is</s>", "the box"],
];
export const MESSAGES = [
  { role: "system", content: "Choose." },
  { role: "user", content: "the box" },
];

const WORDS = ["▁the", "the", "▁box", "box", "▁is", "▁▁", "12", "s▁", "a.", ".,"];
const SPECIAL = { special: true, normalized: false, single_word: false, lstrip: false, rstrip: false };
const METASPACE = { type: "Metaspace", replacement: "▁", prepend_scheme: "first", split: false };
const REPLACE = (from: string, content: string): Json => ({
  type: "Replace",
  pattern: { String: from },
  content,
});
const PREPENDING = { type: "Sequence", normalizers: [{ type: "Prepend", prepend: "▁" }, REPLACE(" ", "▁")] };
const TEMPLATE =
  "{{ bos_token }}{% for m in messages %}[{{ m.role }}] {{ m.content }} {{ eos_token }}{% endfor %}";

/** In the form of Llama 2's. */
function sentencePiece(changes: Json): Json {
  const bytes = Array.from({ length: 256 }, (_, i) => `<0x${i.toString(16).toUpperCase().padStart(2, "0")}>`);
  const pieces = WORDS.flatMap((word) => [...word].slice(1).map((_, i) => word.slice(0, i + 2)));
  const tokens = new Set(["<unk>", "<s>", "</s>", ...bytes, ...WORDS.join(""), ...pieces, "[T]"]);
  const strip = { type: "Strip", content: " ", start: 1, stop: 0 };
  return {
    version: "1.0",
    added_tokens: ["<unk>", "<s>", "</s>"].map((content, id) => ({ id, content, ...SPECIAL })),
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: {
      type: "Sequence",
      decoders: [REPLACE("▁", " "), { type: "ByteFallback" }, { type: "Fuse" }, strip],
    },
    model: {
      type: "BPE",
      unk_token: "<unk>",
      fuse_unk: true,
      byte_fallback: true,
      vocab: Object.fromEntries([...tokens].map((token, id) => [token, id])),
      merges: [...new Set(pieces)].map((piece) => [piece.slice(0, -1), piece.slice(-1)]),
    },
    ...changes,
  };
}

const parsed = (bytes: Uint8Array): Json => JSON.parse(new TextDecoder().decode(bytes));
const PLAIN = await tinyModelFolder("llama", { layers: 1 });

export function edited(files: Files, name: string, changes: Json): Files {
  return { ...files, [name]: jsonFile({ ...parsed(files[name]), ...changes }) };
}

export function withTokenizer(definition: Json, settings: Json = {}): Files {
  const named = { bos_token: "<s>", eos_token: "</s>", unk_token: "<unk>", chat_template: TEMPLATE };
  return {
    ...PLAIN,
    "tokenizer.json": jsonFile(sentencePiece(definition)),
    "tokenizer_config.json": jsonFile({ tokenizer_class: "PreTrainedTokenizerFast", ...named, ...settings }),
  };
}

export async function withTensors(
  files: Files,
  change: (tensors: Map<string, WrittenTensor>) => void,
): Promise<Files> {
  const tensors = new Map<string, WrittenTensor>();
  for (const [name, tensor] of await readSafetensors(folderOf("tiny", files), "model.safetensors"))
    tensors.set(name, { dtype: "f32", shape: tensor.shape, values: await valuesOf(tensor) });
  change(tensors);
  return { ...files, "model.safetensors": writeSafetensors(tensors) };
}

export function addBiases(tensors: Map<string, WrittenTensor>): void {
  for (const [name, { shape, values }] of [...tensors].filter(([name]) => name.includes("_proj")))
    tensors.set(name.replace("weight", "bias"), {
      dtype: "f32",
      shape: [shape[0]],
      values: (values as Float32Array).slice(0, shape[0]),
    });
}

const LLAMA = { tokenizer_class: "LlamaTokenizer" };
const inSequence = (...pretokenizers: Json[]): Json => ({
  pre_tokenizer: { type: "Sequence", pretokenizers },
});
const tied = edited(PLAIN, "config.json", { tie_word_embeddings: true });
const byteLevel = parsed(PLAIN["tokenizer.json"]).pre_tokenizer as Json;

export const FOLDERS: Record<string, Files> = {
  "byte-level BPE": PLAIN,
  "byte-level BPE that adds a space": edited(PLAIN, "tokenizer.json", {
    pre_tokenizer: { ...byteLevel, add_prefix_space: true },
  }),
  "byte-level BPE under Llama's class": edited(PLAIN, "tokenizer_config.json", LLAMA),
  "a head of its own under a tied config": tied,
  "a tied head that is stored twice": await withTensors(tied, (tensors) =>
    tensors.set("lm_head.weight", tensors.get("model.embed_tokens.weight")!),
  ),
  biases: await withTensors(
    edited(PLAIN, "config.json", { attention_bias: true, mlp_bias: true }),
    addBiases,
  ),
  "the original length beside the rotary scaling": edited(PLAIN, "config.json", {
    original_max_position_embeddings: 8,
  }),
  "Llama 2's SentencePiece": withTokenizer({ normalizer: PREPENDING }, { ...LLAMA, legacy: false }),
  "SentencePiece with legacy": withTokenizer({ normalizer: PREPENDING }, { ...LLAMA, legacy: true }),
  "SentencePiece with no prefix": withTokenizer(
    { normalizer: PREPENDING },
    { ...LLAMA, add_prefix_space: false },
  ),
  "SentencePiece as its file has it": withTokenizer({ normalizer: PREPENDING }),
  "Metaspace that splits": withTokenizer({ pre_tokenizer: { ...METASPACE, split: true } }),
  "digits apart": withTokenizer(
    inSequence({ type: "Digits", individual_digits: true }, { ...METASPACE, prepend_scheme: "always" }),
  ),
  "an inverted split": withTokenizer(
    inSequence(METASPACE, {
      type: "Split",
      pattern: { Regex: "[a-z]+" },
      behavior: "Isolated",
      invert: true,
    }),
  ),
  "tokens that only the settings name": withTokenizer(
    { pre_tokenizer: METASPACE, added_tokens: [] },
    { additional_special_tokens: ["[T]"], remove_space: true },
  ),
  "tokens that only the settings add": withTokenizer(
    { pre_tokenizer: METASPACE },
    {
      added_tokens_decoder: {
        [Object.keys((sentencePiece({}).model as Json).vocab!).length]: {
          content: "[X]",
          ...SPECIAL,
          lstrip: true,
        },
      },
    },
  ),
  "special_tokens_map.json": {
    ...withTokenizer({ pre_tokenizer: METASPACE }, { bos_token: undefined }),
    "special_tokens_map.json": jsonFile({ bos_token: { content: "<s>" } }),
  },
  "a template that asks for the date, tools and more": withTokenizer(
    { pre_tokenizer: METASPACE },
    {
      chat_template: `{% if tools is not none %}Tools.{% endif %}{{ unk_token }}{% if pad_token is defined %}Pad.{% endif %}.\r\n{{ strftime_now("%A, %d %B %Y") }}${TEMPLATE}`,
    },
  ),
};
