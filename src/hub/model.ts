/** Opens a model's folder and checks it. */
import { z } from "zod";
import type { PretrainedModel } from "../agents/language/host";
import type { Architecture, StoredTensor, TensorSource } from "../model/lm/contract";
import { requiredTensors } from "../model/lm/layout";
import { estimateMemory } from "../model/lm/memory";
import { InputError, quote } from "../config/errors";
import { readArchitecture } from "./architecture";
import type { ListedFile } from "./catalogue";
import { shortHash, PIECE, readJson, sizeInWords, type Folder } from "./folder";
import { byteCount, readSafetensors } from "./safetensors";
import { readTokenizer } from "./tokenizer";

/** What is known of a model before the long wait for its weights. */
export interface ModelSettings extends Omit<PretrainedModel, "load"> {
  /** The fingerprint of what has been read. It is the same whether the model came by name or from a folder. */
  readonly hash: string;
}

export interface ModelFiles extends ModelSettings {
  readonly tensors: TensorSource;
}

const WEIGHTS = "model.safetensors";
const INDEX = "model.safetensors.index.json";
const SETTINGS = [
  "config.json",
  "generation_config.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "chat_template.jinja",
  "tokenizer.json",
];
const WASM_MEMORY = 2 ** 32;

export function holdsWeights(file: string): boolean {
  return file.endsWith(".safetensors");
}

/** Which of a folder's files are read, with `config.json` first and the weights last. */
export function neededFiles(model: string, present: readonly string[]): string[] {
  const has = (pattern: RegExp): boolean => present.some((file) => pattern.test(file));
  const shards = present.filter((file) => /^model[\w.-]+\.safetensors$/.test(file)).sort();
  const weights = present.includes(WEIGHTS) ? [WEIGHTS] : present.includes(INDEX) ? [INDEX, ...shards] : [];
  if (weights.length === 0) {
    if (has(/^adapter_config\.json$/))
      throw new InputError(
        `${model} holds an adapter and not a model. Give the model that it was trained on.`,
      );
    if (has(/\.gguf$/))
      throw new InputError(`${model} holds a quantised GGUF file. Use the original model, in safetensors.`);
    if (has(/^pytorch_model.*\.bin$/))
      throw new InputError(
        `${model} holds its weights as a PyTorch pickle, which is never opened since it can run code. Save them as safetensors.`,
      );
    const below = present.filter((path) => path.endsWith("/config.json")).sort();
    const folders = below.slice(0, 3).map((path) => quote(path.replace(/\/config\.json$/, "")));
    if (folders.length > 0 && !present.includes("config.json"))
      throw new InputError(`${model} is not a model's own folder. Go down into ${folders.join(" or ")}.`);
    throw new InputError(`${model} has no ${shards.length ? INDEX : WEIGHTS}.`);
  }
  for (const file of ["config.json", "tokenizer.json"])
    if (!present.includes(file)) throw new InputError(`${model} has no ${file}.`);
  return [...SETTINGS.filter((file) => present.includes(file)), ...weights];
}

/** About the most that a run takes, with the usual adapter. */
export function memoryOf(architecture: Architecture): number {
  return estimateMemory(architecture, { trainedBlocks: Math.min(6, architecture.layers), rank: 8, scale: 2 })
    .totalBytes;
}

/** Refuses a model that could not train even its top block in `memory` bytes. */
export function checkMemory(name: string, architecture: Architecture, memory = Infinity): void {
  const { totalBytes } = estimateMemory(architecture, { trainedBlocks: 1, rank: 1, scale: 1 });
  if (totalBytes <= Math.min(memory, WASM_MEMORY)) return;
  const limit =
    memory < WASM_MEMORY
      ? `this machine has ${sizeInWords(memory)}`
      : `WASM can address ${sizeInWords(WASM_MEMORY)}`;
  throw new InputError(
    `There is too little memory for ${name}: it needs about ${sizeInWords(totalBytes)}, and ${limit}. Choose a smaller model.`,
  );
}

/** The files that hold the weights, which need not all be there. */
export async function weightFiles(folder: Folder): Promise<string[]> {
  if (folder.files.has(WEIGHTS) || !folder.files.has(INDEX)) return [WEIGHTS];
  const index = await readJson(folder, INDEX, z.object({ weight_map: z.record(z.string(), z.string()) }));
  return [...new Set(Object.values(index.weight_map))].sort();
}

/** The network adds every bias that is stored, and transformers those that `config.json` asks for. */
async function checkTensors(
  folder: Folder,
  architecture: Architecture,
  tensors: TensorSource,
): Promise<void> {
  const {
    model_type: family,
    attention_bias,
    mlp_bias,
  } = await readJson(folder, "config.json", z.looseObject({}));
  function check(key: string, shape?: number[]): void {
    const [found, asked] = [tensors.get(key)?.shape, shape].map((each) => each?.join(" × ") ?? "absent");
    if (found !== asked)
      throw new InputError(
        `The weights of ${folder.name} do not fit its config.json: ${quote(key)} is ${found}, and should be ${asked}.`,
      );
  }
  for (const [key, shape] of requiredTensors(architecture)) {
    check(key, shape);
    const inAttention = family === "qwen2" ? !key.includes("o_proj") : attention_bias;
    const hasBias = key.includes("self_attn") ? inAttention : family === "llama" && mlp_bias;
    if (key.includes("_proj")) check(key.replace("weight", "bias"), hasBias ? [shape[0]] : undefined);
  }
}

/** As in transformers, a head that is stored and differs from the embedding is used, whatever the config says. */
async function hasOwnHead(tensors: TensorSource): Promise<boolean> {
  const [head, embedding] = [tensors.get("lm_head.weight"), tensors.get("model.embed_tokens.weight")];
  if (!head || !embedding) return false;
  const size = byteCount(head);
  if (size !== byteCount(embedding) || head.dtype !== embedding.dtype) return true;
  for (let at = 0; at < size; at += PIECE) {
    const piece = (tensor: StoredTensor): Promise<Uint8Array> => tensor.bytes(at, Math.min(at + PIECE, size));
    const [ours, theirs] = [await piece(head), await piece(embedding)];
    for (let i = 0; i < ours.length; i++) if (ours[i] !== theirs[i]) return true;
  }
  return false;
}

export async function readSettings(folder: Folder, memory?: number): Promise<ModelSettings> {
  const architecture = await readArchitecture(folder);
  checkMemory(folder.name, architecture, memory);
  const { tokenizer, hash } = await readTokenizer(folder, architecture.vocabSize);
  return { architecture, tokenizer, hash: `config:${shortHash(architecture)}+${hash}` };
}

/** `hashed` lists the weights' files with their SHA-256. The values are read when they are asked for. */
export async function withWeights(
  settings: ModelSettings,
  folder: Folder,
  hashed: readonly Omit<ListedFile, "size">[],
): Promise<ModelFiles> {
  const shards = await Promise.all((await weightFiles(folder)).map((file) => readSafetensors(folder, file)));
  const tensors = new Map(shards.flatMap((shard) => [...shard]));
  const tieWordEmbeddings = settings.architecture.tieWordEmbeddings && !(await hasOwnHead(tensors));
  const architecture = { ...settings.architecture, tieWordEmbeddings };
  await checkTensors(folder, architecture, tensors);
  const hashes = hashed.filter(({ name }) => holdsWeights(name)).map((file) => file.sha256 ?? "");
  const weights = hashes.length === 1 ? hashes[0].slice(0, 16) : shortHash(hashes.join());
  return { ...settings, architecture, tensors, hash: `${weights}+${settings.hash}` };
}

export async function readModel(
  folder: Folder,
  hashed: readonly ListedFile[],
  memory?: number,
): Promise<ModelFiles> {
  neededFiles(folder.name, [...folder.files.keys()]);
  return withWeights(await readSettings(folder, memory), folder, hashed);
}
