/** The files of a tiny random model, for tests that need no download. Its tokenizer has one token for each byte. */
import type { PretrainedModel } from "../agents/language/host";
import type { Architecture } from "../model/lm/contract";
import { tinyModel } from "../model/lm/tiny";
import type { Folder, StoredFile } from "./folder";
import { readModel, type ModelFiles } from "./model";
import { valueCount, writeSafetensors, type WrittenTensor } from "./safetensors";

const SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"];
const TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

export function folderOf(name: string, files: Readonly<Record<string, Uint8Array>>): Folder {
  const entries = Object.entries(files).map(([file, contents]): [string, StoredFile] => [
    file,
    { size: contents.length, bytes: async (from, to) => contents.slice(from, to) },
  ]);
  return { name, files: new Map(entries) };
}

export function jsonFile(value: unknown): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value, null, 2));
}

function byteTokenizer(): unknown {
  // Byte-level BPE spells the bytes that do not print with the characters from U+0100 on.
  let spare = 256;
  const prints = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(prints(byte) ? byte : spare++));
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };
  const plain = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  return {
    version: "1.0",
    added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true, ...plain })),
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: null,
    decoder: byteLevel,
    model: {
      type: "BPE",
      vocab: Object.fromEntries([...SPECIAL, ...bytes].map((token, id) => [token, id])),
      merges: [],
    },
  };
}

export function configOf({ family, ropeScaling, ...architecture }: Architecture): object {
  return {
    model_type: family,
    vocab_size: architecture.vocabSize,
    hidden_size: architecture.hiddenSize,
    intermediate_size: architecture.intermediateSize,
    num_hidden_layers: architecture.layers,
    num_attention_heads: architecture.heads,
    num_key_value_heads: architecture.kvHeads,
    head_dim: architecture.headDim,
    rms_norm_eps: architecture.rmsNormEps,
    rope_theta: architecture.ropeTheta,
    rope_scaling: ropeScaling && {
      rope_type: "llama3",
      factor: ropeScaling.factor,
      low_freq_factor: ropeScaling.lowFreqFactor,
      high_freq_factor: ropeScaling.highFreqFactor,
      original_max_position_embeddings: ropeScaling.originalMaxPositions,
    },
    tie_word_embeddings: architecture.tieWordEmbeddings,
    max_position_embeddings: architecture.maxPositions,
    eos_token_id: 2,
  };
}

/** By file name, as `writeFolder` and `folderOf` take them. */
export async function tinyModelFolder(
  family: Architecture["family"] = "llama",
  changes: Partial<Architecture> = {},
  seed = 0,
): Promise<Record<string, Uint8Array>> {
  const { architecture, tensors } = tinyModel(family, changes, seed);
  const written = new Map<string, WrittenTensor>();
  for (const [name, { dtype, shape, bytes }] of tensors)
    written.set(name, { dtype, shape, values: await bytes(0, 2 * valueCount(shape)) });
  return {
    "config.json": jsonFile(configOf(architecture)),
    "tokenizer_config.json": jsonFile({ eos_token: SPECIAL[2], chat_template: TEMPLATE }),
    "tokenizer.json": jsonFile(byteTokenizer()),
    "model.safetensors": writeSafetensors(written),
  };
}

export async function tinyModelFiles(...which: Parameters<typeof tinyModelFolder>): Promise<ModelFiles> {
  return readModel(folderOf("tiny", await tinyModelFolder(...which)), []);
}

/** What a host's `findModel` gives, for a tiny model on one thread. */
export async function findTinyModel(): Promise<PretrainedModel> {
  const { architecture, tokenizer, tensors, hash } = await tinyModelFiles();
  const { openModel } = await import("../model/lm/open");
  const model = await openModel(architecture, tensors, { threads: 1, cacheTokens: 4096 });
  return { architecture, tokenizer, load: async () => ({ model, hash }) };
}

/** Settings at which a step of the tiny model takes a few hundredths of a second. */
export const TINY_RUN = {
  policy: "language-model",
  groups: 3,
  groupSize: 3,
  "lm.trainedBlocks": 2,
  "lm.rank": 2,
  "lm.maxTokens": 5,
  "lm.instruction": "Choose.",
  "lm.examples": "none",
  "metrics.probePrompts": 3,
  "metrics.validationSize": 3,
} as const;
