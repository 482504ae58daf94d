/** Opens a model's folder and checks it, reading no weight yet. */
import { z } from "zod";
import type { Architecture, StoredTensor, TensorSource } from "../model/lm/contract";
import { requiredTensors } from "../model/lm/layout";
import { estimateMemory } from "../model/lm/memory";
import { InputError, quote } from "../schema/errors";
import { readArchitecture } from "./architecture";
import { readJson, sizeInWords, type Folder } from "./folder";
import { readSafetensors } from "./safetensors";
import { readTokenizer, type Tokenizer } from "./tokenizer";

export interface ModelFiles {
  /** The Hugging Face name or the folder, as it was given. */
  readonly name: string;
  readonly architecture: Architecture;
  readonly tensors: TensorSource;
  readonly tokenizer: Tokenizer;
  /** Tells these weights from any others, and is the same whether they came by name or from a folder. */
  readonly hash: string;
}

const WEIGHTS = "model.safetensors";
const INDEX = "model.safetensors.index.json";
const SETTINGS = [
  "config.json",
  "generation_config.json",
  "tokenizer_config.json",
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

async function readTensors(folder: Folder): Promise<Map<string, StoredTensor>> {
  if (folder.files.has(WEIGHTS)) return readSafetensors(folder, WEIGHTS);
  const index = await readJson(folder, INDEX, z.object({ weight_map: z.record(z.string(), z.string()) }));
  const shards = [...new Set(Object.values(index.weight_map))];
  const tensors = await Promise.all(shards.map((shard) => readSafetensors(folder, shard)));
  return new Map(tensors.flatMap((shard) => [...shard]));
}

export async function readWeights(folder: Folder, architecture: Architecture): Promise<TensorSource> {
  const { name } = folder;
  const tensors = await readTensors(folder);
  for (const [key, shape] of requiredTensors(architecture)) {
    const found = tensors.get(key)?.shape;
    if (!found) throw new InputError(`The weights of ${name} lack ${quote(key)}.`);
    if (found.join() !== shape.join())
      throw new InputError(
        `The weights of ${name} do not fit its config.json: ${quote(key)} is ${found.join(" × ")} and not ${shape.join(" × ")}.`,
      );
  }
  return tensors;
}

/** Everything but the hash, which takes a pass over the weights unless a download has made one. */
export async function readModel(folder: Folder, memory?: number): Promise<Omit<ModelFiles, "hash">> {
  const { name } = folder;
  neededFiles(name, [...folder.files.keys()]);
  const architecture = await readArchitecture(folder);
  checkMemory(name, architecture, memory);
  const tensors = await readWeights(folder, architecture);
  return { name, architecture, tensors, tokenizer: await readTokenizer(folder, architecture.vocabSize) };
}
