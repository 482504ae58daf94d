/** What the command line or a worker lends a language model's agent: files, a pace, and someone to read along. */
import type { ChatMessage, CheckedClaim, Random } from "../../../envs/contract";
import type { AdapterShape, Architecture, LanguageModel } from "../../model/lm/contract";

export interface Tokenizer {
  /** The beginning of a text. It adds no special token, but the name of one in the text becomes that token. */
  encode(text: string): number[];
  /** Text that goes on from other text, and so gets no space put before it, as SentencePiece gives a beginning. */
  encodeAfter(text: string, before?: string): number[];
  /** What these tokens add to a text. Special ones are spelled out, and an id that has no token adds nothing. */
  decode(ids: readonly number[]): string;
  /**
   * The conversation in the model's chat template, up to where the assistant's next words go. A template that can
   * turn thinking off does so, unless it is left `asUsual`, as other trainers leave it.
   */
  chat(messages: readonly ChatMessage[], asUsual?: boolean): string;
  /** Whether a token marks the structure of a chat, as the end of a message does. */
  isSpecial(id: number): boolean;
}

/** All that is known of a model before the long wait for its weights. */
export interface PretrainedModel {
  readonly architecture: Architecture;
  readonly tokenizer: Tokenizer;
  /** The host keeps the weights for the runs that follow, so a run never disposes of them. `hash` is a fingerprint. */
  load(): Promise<{ readonly model: LanguageModel; readonly hash: string }>;
}

/** In the order of `adapterLayout`. */
export interface Adapter {
  readonly shape: AdapterShape;
  readonly weights: Float32Array;
}

/** A reply that is being written. */
export interface Draft {
  /** The problem as the model was told it. */
  readonly problem: string;
  readonly text: string;
  readonly done: boolean;
  /** Those in the text of a finished reply, where the task can check them. */
  readonly claims?: readonly CheckedClaim[];
}

export interface LanguageHost {
  /** Takes the value of `lm.model`. */
  findModel(name: string): Promise<PretrainedModel>;
  /** Takes the value of `lm.adapter`, and starts the matrices that it lacks from `random`. A page has no folders. */
  readAdapter?(folder: string, architecture: Architecture, random: Random): Promise<Adapter>;
  /** Is awaited every fraction of a second of work. It may wait, to pause, or throw, to give the step up. */
  between?(): void | Promise<void>;
  /** Is told as often while replies are being written, and when they are finished. */
  onDrafts?(drafts: readonly Draft[]): void;
}
