/** Reads `config.json`, in the layouts of Transformers 4 and 5. */
import { z } from "zod";
import type { Architecture, RopeScaling } from "../model/lm/contract";
import { checkArchitecture } from "../model/lm/weights";
import { InputError, quote } from "../config/errors";
import { checked, readJson, type Folder } from "./folder";

const FAMILIES = ["llama", "qwen2", "qwen3"] as const;
const SUPPORTED = "Collapse Lab reads Llama, Qwen2 and Qwen3 models";

const count = z.int().positive();
const positive = z.number().positive();

const ROPE = z.looseObject({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: positive.optional(),
  partial_rotary_factor: positive.optional(),
  full_attention: z.unknown().optional(),
});

const LLAMA3_ROPE = z.object({
  factor: positive,
  low_freq_factor: positive,
  high_freq_factor: positive,
  original_max_position_embeddings: count,
});

const CONFIG = z.object({
  vocab_size: count,
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count.max(1000),
  num_attention_heads: count,
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  hidden_act: z.string().default("silu"),
  rms_norm_eps: positive.default(1e-6),
  tie_word_embeddings: z.boolean().default(false),
  max_position_embeddings: count.optional(),
  use_sliding_window: z.boolean().nullish(),
  sliding_window: count.nullable().default(4096),
  original_max_position_embeddings: count.nullish(),
  partial_rotary_factor: positive.nullish(),
  rope_theta: positive.nullish(),
  rope_scaling: ROPE.nullish(),
  rope_parameters: ROPE.nullish(),
});

function familyOf(config: Record<string, unknown>, name: string): Architecture["family"] {
  const family = FAMILIES.find((known) => known === config.model_type);
  if (!family)
    throw new InputError(
      `The architecture of ${name}, ${quote(config.model_type)}, is not supported. ${SUPPORTED}.`,
    );
  const head = [config.architectures].flat().find((each) => /For(?!CausalLM)[A-Z]/.test(String(each)));
  if (head) throw new InputError(`${name} is a ${quote(head)}, and not a model that writes text.`);
  if (config.quantization_config ?? config.quantization)
    throw new InputError(`${name} is quantised. Use its original weights, in bf16, f16 or f32.`);
  if (config.is_causal === false) throw new InputError(`${name} is not causal, so it does not write text.`);
  if (config.transformers_weights)
    throw new InputError(`${name} chooses its weights by transformers_weights, which is not supported.`);
  return family;
}

function ropeScalingOf(rope: z.infer<typeof ROPE>, name: string): RopeScaling | undefined {
  const kind = rope.full_attention ? "kind of layer" : (rope.rope_type ?? rope.type ?? "default");
  if (kind === "default") return undefined;
  if (kind !== "llama3")
    throw new InputError(`${name} scales its rotary positions by ${quote(kind)}, which is not supported.`);
  const scaling = checked(rope, LLAMA3_ROPE, `The rotary scaling of ${name}`);
  return {
    factor: scaling.factor,
    lowFreqFactor: scaling.low_freq_factor,
    highFreqFactor: scaling.high_freq_factor,
    originalMaxPositions: scaling.original_max_position_embeddings,
  };
}

export async function readArchitecture(folder: Folder): Promise<Architecture> {
  const { name } = folder;
  const written = await readJson(folder, "config.json", z.record(z.string(), z.unknown()));
  const family = familyOf(written, name);
  const config = checked(written, CONFIG, `config.json of ${name}`);
  const rope = config.rope_scaling ?? config.rope_parameters ?? {};
  const heads = config.num_attention_heads;
  const kvHeads = config.num_key_value_heads ?? heads;
  const headDim = config.head_dim ?? (family === "qwen3" ? 128 : Math.floor(config.hidden_size / heads));
  if (!["silu", "swish"].includes(config.hidden_act))
    throw new InputError(
      `${name} uses the activation ${quote(config.hidden_act)}, and only SiLU is supported.`,
    );
  if ((rope.partial_rotary_factor ?? config.partial_rotary_factor ?? 1) !== 1)
    throw new InputError(`${name} rotates only part of each head, which is not supported.`);
  const original = config.original_max_position_embeddings ?? rope.original_max_position_embeddings;
  const ropeScaling = ropeScalingOf({ ...rope, original_max_position_embeddings: original }, name);
  const positions = config.max_position_embeddings ?? (family === "llama" ? 2048 : 32768);
  // A sliding window changes nothing in a text that fits inside it.
  const window = (config.use_sliding_window && config.sliding_window) || Infinity;
  const architecture = {
    family,
    vocabSize: config.vocab_size,
    hiddenSize: config.hidden_size,
    intermediateSize: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads,
    kvHeads,
    headDim,
    rmsNormEps: config.rms_norm_eps,
    ropeTheta: rope.rope_theta ?? config.rope_theta ?? 10_000,
    ...(ropeScaling && { ropeScaling }),
    tieWordEmbeddings: config.tie_word_embeddings,
    maxPositions: Math.min(positions, window),
  };
  checkArchitecture(architecture);
  return architecture;
}
