/** Adapters as PEFT saves them: `adapter_config.json` and `adapter_model.safetensors`. */
import { z } from "zod";
import type { Adapter } from "../agents/language/host";
import type { AdapterShape, Architecture } from "../model/lm/contract";
import { adapterLayout, initialAdapter, PROJECTIONS } from "../model/lm/layout";
import type { Random } from "../rl/random";
import { InputError, quote } from "../config/errors";
import { readJson, type Folder } from "./folder";
import { readSafetensors, valueCount, valuesOf, writeSafetensors, type WrittenTensor } from "./safetensors";

export const CONFIG_FILE = "adapter_config.json";
const WEIGHTS_FILE = "adapter_model.safetensors";

/** The matrices of a block that get an adapter, by PEFT's names. */
export const TARGET_MODULES = PROJECTIONS.map((projection) => projection.split(".")[1]);

const CONFIG = z.looseObject({
  r: z.int().positive(),
  lora_alpha: z.number().positive(),
  use_rslora: z.boolean().nullish(),
  init_lora_weights: z.union([z.boolean(), z.string()]).nullish(),
});

/** Options under which the adapter is no longer y = W·x + scale·B·A·x with one rank and one scale. */
const VARIANTS =
  /^(use_(?!rslora)|lora_bias|(rank|alpha)_pattern|layer_replication|modules_to_save|trainable_token|target_parameters|alora_|(arrow|kasa|monteclora)_config)/;
/** Other ways to start an adapter, such as PiSSA, change the model's own weights too, or how the adapter acts. */
const PLAIN_STARTS = /^(true|false|gaussian|eva|orthogonal)$/i;

function isSet(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** PEFT has no place for the value head, which is left out and read as 0. */
export function adapterFiles(
  baseModel: string,
  architecture: Architecture,
  { shape, weights }: Adapter,
): Record<string, Uint8Array> {
  const { matrices } = adapterLayout(architecture, shape);
  const tensors = new Map<string, WrittenTensor>();
  for (const { name, shape: size, offset } of matrices)
    tensors.set(name, {
      dtype: "f32",
      shape: size,
      values: weights.subarray(offset, offset + valueCount(size)),
    });
  const config = {
    peft_type: "LORA",
    task_type: "CAUSAL_LM",
    base_model_name_or_path: baseModel,
    r: shape.rank,
    lora_alpha: shape.scale * shape.rank,
    lora_dropout: 0,
    bias: "none",
    target_modules: TARGET_MODULES,
    layers_to_transform: [...new Set(matrices.map(({ block }) => block))],
    layers_pattern: "layers",
    inference_mode: true,
  };
  return {
    [CONFIG_FILE]: new TextEncoder().encode(`${JSON.stringify(config, null, 2)}\n`),
    [WEIGHTS_FILE]: writeSafetensors(tensors),
  };
}

async function readConfig(folder: Folder): Promise<Pick<AdapterShape, "rank" | "scale">> {
  const { peft_type: kind } = await readJson(folder, CONFIG_FILE, z.looseObject({}));
  if (kind !== "LORA")
    throw new InputError(
      `The adapter in ${folder.name} is of the kind ${quote(kind)}, and only LoRA is supported.`,
    );
  const config = await readJson(folder, CONFIG_FILE, CONFIG);
  const variant = Object.keys(config).find((key) => VARIANTS.test(key) && isSet(config[key]));
  if (variant) throw new InputError(`The adapter in ${folder.name} uses ${variant}, which is not supported.`);
  if (!PLAIN_STARTS.test(String(config.init_lora_weights ?? true)))
    throw new InputError(
      `The adapter in ${folder.name} began as ${quote(config.init_lora_weights)}, which may change the model too. Have PEFT convert it to plain LoRA.`,
    );
  return { rank: config.r, scale: config.lora_alpha / (config.use_rslora ? Math.sqrt(config.r) : config.r) };
}

/**
 * It spans the blocks from its lowest one to the top, and at least `fewestBlocks`. Matrices there that it does not
 * cover start as new ones do, drawn from `random`, and change nothing until they are trained.
 */
export async function readAdapter(
  folder: Folder,
  architecture: Architecture,
  random: Random,
  fewestBlocks = 1,
): Promise<Adapter> {
  const { rank, scale } = await readConfig(folder);
  if (!folder.files.has(WEIGHTS_FILE) && folder.files.has("adapter_model.bin"))
    throw new InputError(
      `The adapter in ${folder.name} is a PyTorch pickle, which is never opened since it can run code. Save it as safetensors.`,
    );
  const tensors = await readSafetensors(folder, WEIGHTS_FILE);
  const everywhere = adapterLayout(architecture, { trainedBlocks: architecture.layers, rank, scale });
  const places = new Map(everywhere.matrices.map((matrix) => [matrix.name, matrix]));
  const unfit = (why: string): InputError =>
    new InputError(`The adapter in ${folder.name} does not fit this model: ${why}.`);
  if (tensors.size === 0) throw unfit("it holds no matrices");
  let lowest = Math.max(0, architecture.layers - fewestBlocks);
  for (const [name, { shape }] of tensors) {
    const place = places.get(name);
    const short = quote(name.replace("base_model.model.", ""));
    if (!place) throw unfit(`${short} is not a LoRA matrix of one of its blocks`);
    if (shape.join() !== place.shape.join())
      throw unfit(`${short} is ${shape.join(" × ")} and not ${place.shape.join(" × ")}`);
    if (!tensors.has(name.replace(/lora_[AB]/, place.side === "A" ? "lora_B" : "lora_A")))
      throw unfit(`${short} lacks its other half`);
    lowest = Math.min(lowest, place.block);
  }

  const shape = { trainedBlocks: architecture.layers - lowest, rank, scale };
  const weights = initialAdapter(architecture, shape, random);
  for (const { name, offset } of adapterLayout(architecture, shape).matrices) {
    const tensor = tensors.get(name);
    if (tensor) weights.set(await valuesOf(tensor), offset);
  }
  if (!weights.every(Number.isFinite))
    throw new InputError(`The adapter in ${folder.name} holds values that are not finite.`);
  return { shape, weights };
}
