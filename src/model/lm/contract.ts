/** A pretrained decoder with LoRA on its top blocks. It knows token ids only: no text, no files and no losses. */
import type { Dtype } from "../device/stored";
import type { OptimiserSettings, UpdateResult } from "../optimiser";
import type { PolicyState } from "../policy";

/** Llama 3's stretching of the slow rotary frequencies. */
export interface RopeScaling {
  readonly factor: number;
  readonly lowFreqFactor: number;
  readonly highFreqFactor: number;
  readonly originalMaxPositions: number;
}

/** What `config.json` says. A matrix has a bias if the weights hold one. The activation is SiLU. */
export interface Architecture {
  readonly family: "llama" | "qwen2" | "qwen3";
  readonly vocabSize: number;
  readonly hiddenSize: number;
  readonly intermediateSize: number;
  readonly layers: number;
  readonly heads: number;
  readonly kvHeads: number;
  readonly headDim: number;
  readonly rmsNormEps: number;
  readonly ropeTheta: number;
  readonly ropeScaling?: RopeScaling;
  readonly tieWordEmbeddings: boolean;
  /** The most tokens in a prompt and its reply together. */
  readonly maxPositions: number;
}

export interface StoredTensor {
  readonly dtype: Dtype;
  readonly shape: readonly number[];
  /** Bytes `from` up to `to` of its values, little-endian and row by row. Loading asks for a few MB at a time. */
  bytes(from: number, to: number): Promise<Uint8Array>;
}

/** Tensors by the names that transformers gives them, such as `model.layers.0.mlp.up_proj.weight`. A `Map` is one. */
export interface TensorSource {
  get(name: string): StoredTensor | undefined;
}

/** LoRA on all seven matrices of each of the top blocks: y = W·x + scale·B·A·x. */
export interface AdapterShape {
  readonly trainedBlocks: number;
  readonly rank: number;
  /** PEFT's `lora_alpha / r`. */
  readonly scale: number;
}

/** What a token was drawn from: the whole vocabulary, some of it, or nothing, since it was written for the model. */
export type Choice =
  "any" | "forced" | { readonly among: readonly number[] } | { readonly except: readonly number[] };

/** Tokens that follow a prompt. Passages that begin alike share that work, so an episode is one passage a turn. */
export interface Passage {
  /** At least one token. */
  readonly prompt: readonly number[];
  readonly tokens: readonly number[];
  /** One for each of `tokens`. Without them, all are `"any"`. */
  readonly choices?: readonly Choice[];
}

/** One number for each of a passage's `tokens`, under the distribution that its choice leaves. Forced tokens have 0. */
export interface Scores {
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
  /** The value head's estimate before the token. It reads the last hidden state at length 1, and sends no gradient into it. */
  readonly values: readonly number[];
}

export type ScoredPassage = Required<Passage> & Scores;

/** The derivatives of a loss by a passage's scores, token by token. Those left out are 0. */
export interface WeightedPassage extends Passage {
  readonly byLogProb?: readonly number[];
  readonly byEntropy?: readonly number[];
  readonly byValue?: readonly number[];
}

/** Either append these tokens, or draw one by inverting the cumulative distribution at `uniform`, in [0, 1). */
export type Move =
  | { readonly force: readonly number[] }
  | { readonly draw: Exclude<Choice, "forced">; readonly uniform: number };

export interface Writer {
  readonly prompt: readonly number[];
  /**
   * Is called at the start and after each move, with all the tokens so far, and ends the reply by giving nothing.
   * How the calls of different writers interleave is not fixed, so each needs a random stream of its own.
   */
  next(tokens: readonly number[]): Move | undefined;
}

export interface Pacing {
  /**
   * Is awaited between pieces of work, which last a fraction of a second. It may wait, to pause, or throw, to give
   * the call up with no weight moved. It must not call the network.
   */
  between?(): void | Promise<void>;
}

export interface CallOptions extends Pacing {
  /** Divides the logits. It is 1 by default. In sampling, 0 takes the likeliest token and scores it at 1. */
  readonly temperature?: number;
}

export interface ScoreOptions extends CallOptions {
  /** Scores under the reference policy, which has the weights that the network was made with. */
  readonly reference?: boolean;
}

/**
 * A model with one adapter. Calls run one after another, in the order that they were made. No result depends on the
 * number of threads or on what earlier calls left in the cache, and no passage's scores on the others in its call.
 */
export interface LanguageNetwork {
  sample(writers: readonly Writer[], options?: CallOptions): Promise<ScoredPassage[]>;
  score(passages: readonly Passage[], options?: ScoreOptions): Promise<Scores[]>;
  /** [i][j] = Σ log p(the tokens of reply i that are not forced | prompt j) */
  crossScore(
    prompts: readonly (readonly number[])[],
    replies: readonly Omit<Passage, "prompt">[],
    options?: ScoreOptions,
  ): Promise<number[][]>;
  /** The `count` likeliest tokens after these, likeliest first. */
  likeliest(
    prompt: readonly number[],
    count: number,
    options?: ScoreOptions & { readonly choice?: Exclude<Choice, "forced"> },
  ): Promise<{ token: number; logProb: number }[]>;
  /** In the order of `adapterLayout`. */
  gradient(passages: readonly WeightedPassage[], options?: CallOptions): Promise<Float32Array>;
  update(
    passages: readonly WeightedPassage[],
    settings: OptimiserSettings,
    options?: CallOptions,
  ): Promise<UpdateResult>;
  save(): Promise<PolicyState>;
  load(state: PolicyState): void;
}

/** The frozen weights, on their device. Several networks can share them, as a run and its fork do. */
export interface LanguageModel {
  readonly architecture: Architecture;
  /** The threads that WASM works on. It is 1 in a page that is not cross-origin isolated. */
  readonly threads: number;
  /** How many multiplications its frozen matrices have taken part in so far. */
  multiplications(): number;
  adapt(shape: AdapterShape, state: PolicyState): LanguageNetwork;
  /** Frees the weights and ends the threads. The threads alone keep no process alive. */
  dispose(): void;
}

export interface OpenOptions extends Pacing {
  /** WASM by default. The model has a device of its own, and does not use TensorFlow.js. */
  readonly backend?: "wasm" | "webgpu";
  /** All cores by default. */
  readonly threads?: number;
  /** How many tokens the cache holds. By default, as many as fit in 600 MiB. */
  readonly cacheTokens?: number;
  /** On WebGPU, the most of a matrix that one buffer holds. */
  readonly shardBytes?: number;
  onProgress?(doneBytes: number, totalBytes: number): void;
}
