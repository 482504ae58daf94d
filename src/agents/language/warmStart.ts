/** Supervised steps before RL. They give the same adapter every time, so it is made once and then kept. */
import { sumSimple } from "simple-statistics";
import { toFloats } from "../../model/device/stored";
import type { LanguageNetwork, Pacing, Passage } from "../../model/lm/contract";
import { freshState, type PolicyState } from "../../model/policy";
import { shuffled, stream } from "../../rl/random";
import type { BaseFiles } from "../contract";
import { hashOfTexts } from "./fingerprint";
import type { PretrainedModel } from "./host";
import type { Prompter } from "./prompt";
import { repliesFreely, type LanguageSetup } from "./settings";
import { taughtTurns, type TaughtTurn } from "./teaching";
import { Vocabulary } from "./vocabulary";

/** Like a small policy's, it is the same for every seed of a run. */
export const WARM_START_SEED = 0;

/** Those in `public/base`. Any other warm start is made on the spot. */
export const SHIPPED_ADAPTERS = ["language-model-d38da90d-83e02e97.bf16"];

const BATCH = 16;
/** A pool of this many batches is gone through twice, while the frozen blocks' outputs are still cached. */
const POOL_STEPS = 8;
const PASSES = 2;
const POOL = BATCH * POOL_STEPS;
const RISING_STEPS = 10;
const ADAM = { criticLearningRate: 0, beta1: 0.9, beta2: 0.999, weightDecay: 0, maxGradNorm: 1 };
const SAVE_EVERY_MS = 5000;

/** All that a warm start teaches. It needs no model. */
export interface Syllabus {
  readonly steps: number;
  readonly peakRate: number;
  readonly turns: readonly TaughtTurn[];
  /** Tells it from any other. */
  readonly hash: string;
}

export async function syllabusOf(setup: LanguageSetup): Promise<Syllabus> {
  const { "lm.warmStartSteps": steps, "lm.warmStartRate": peakRate } = setup.config;
  const pools = Math.ceil(steps / (POOL_STEPS * PASSES));
  const turns = await taughtTurns(setup, pools * POOL, stream(WARM_START_SEED, "teacher"));
  const hash = hashOfTexts([steps, peakRate, ...turns].map((part) => JSON.stringify(part)));
  return { steps, peakRate, turns, hash };
}

function batchAt({ turns }: Syllabus, step: number): TaughtTurn[] {
  const pass = Math.floor(step / POOL_STEPS);
  const first = Math.floor(pass / PASSES) * POOL;
  const pool = shuffled(turns.slice(first, first + POOL), stream(WARM_START_SEED, "order", pass));
  return pool.splice((step % POOL_STEPS) * BATCH, BATCH);
}

/** It rises over the first tenth of the steps, or the first ten, and then falls in a line towards nothing. */
function rateAt({ steps, peakRate }: Syllabus, step: number): number {
  return peakRate * Math.min((step + 1) / Math.min(RISING_STEPS, steps / 10), 1 - step / steps);
}

/** A finished warm start is its weights in bf16, the upper half of each float32, rounded. */
function finishedBytes(weights: Float32Array): Uint8Array {
  const halves = Uint16Array.from(new Uint32Array(weights.slice().buffer), (bits) => (bits + 0x8000) >>> 16);
  return new Uint8Array(halves.buffer);
}

/** An unfinished one is its count of steps, its weights and both of Adam's moments, in float32. */
function unfinishedBytes({ updates, weights, firstMoments, secondMoments }: PolicyState): Uint8Array {
  const values = new Float32Array(1 + 3 * weights.length).fill(updates, 0, 1);
  [weights, firstMoments, secondMoments].forEach((part, i) => values.set(part, 1 + i * weights.length));
  return new Uint8Array(values.buffer);
}

/** How far the warm start in a file has come, unless the file is cut short or holds something else. */
function stateIn(bytes: Uint8Array | undefined, size: number, steps: number): PolicyState | undefined {
  const isFinished = bytes?.length === 2 * size;
  if (!isFinished && bytes?.length !== 4 * (1 + 3 * size)) return undefined;
  const values = toFloats(bytes, isFinished ? "bf16" : "f32");
  if (!values.every(Number.isFinite) || values.every((value) => value === 0)) return undefined;
  if (isFinished) return { ...freshState(values), updates: steps };
  const [weights, firstMoments, secondMoments] = [0, 1, 2].map((i) =>
    values.slice(1 + i * size, 1 + (i + 1) * size),
  );
  return { weights, firstMoments, secondMoments, updates: values[0] };
}

/** Teaches one model a syllabus. */
export class WarmStart {
  private readonly vocabulary: Vocabulary;

  /** Refuses to teach replies that the run would then cut off. */
  constructor(
    { config }: LanguageSetup,
    readonly syllabus: Syllabus,
    private readonly prompter: Prompter,
    private readonly model: Omit<PretrainedModel, "load">,
  ) {
    this.vocabulary = new Vocabulary(model.tokenizer);
    const lengths = syllabus.turns.slice(0, POOL).map(({ reply }) => {
      return this.vocabulary.encode(repliesFreely(config) ? reply : reply.split("\n")[0]).length + 1;
    });
    if (lengths.filter((length) => length > config["lm.maxTokens"]).length > POOL / 2)
      throw new Error(
        `Most replies that the warm start teaches would be cut off, since lm.maxTokens is ${config["lm.maxTokens"]}. They take up to about ${Math.max(...lengths)} tokens.`,
      );
  }

  /**
   * The weights that `network` has after the warm start. They are kept as `file`, as is the work in progress every
   * few seconds, so a warm start that is stopped goes on from there, and to the same weights.
   */
  async weights(
    network: LanguageNetwork,
    file: string,
    files: Partial<BaseFiles>,
    pacing: Pacing,
  ): Promise<Float32Array> {
    const { steps } = this.syllabus;
    const size = (await network.save()).weights.length;
    const kept = stateIn(await files.cache?.get(file), size, steps);
    if (kept?.updates === steps) return kept.weights;
    if (files.read && SHIPPED_ADAPTERS.includes(file)) {
      const bytes = await files.read(file);
      const shipped = stateIn(bytes, size, steps);
      if (!shipped) throw new Error(`The adapter base/${file} is damaged. Reload or reinstall Collapse Lab.`);
      // The page does not fetch it ahead of need, so it is kept for use offline.
      await files.cache?.set(file, bytes);
      return shipped.weights;
    }
    if (kept) network.load(kept);

    let savedAt = performance.now();
    for (let step = kept?.updates ?? 0; step < steps; step++) {
      const loss = await this.takeStep(network, step, pacing);
      if (step + 1 < steps && performance.now() - savedAt >= SAVE_EVERY_MS) {
        await files.cache?.set(file, unfinishedBytes(await network.save()));
        savedAt = performance.now();
      }
      files.onWarmStart?.(step + 1, steps, loss);
    }
    const bytes = finishedBytes((await network.save()).weights);
    await files.cache?.set(file, bytes);
    return toFloats(bytes, "bf16");
  }

  /** Descends −log p(reply | prompt), averaged over the replies' tokens. Now and then it also gives that loss. */
  private async takeStep(
    network: LanguageNetwork,
    step: number,
    pacing: Pacing,
  ): Promise<number | undefined> {
    const { syllabus } = this;
    const passages = batchAt(syllabus, step).map((turn) => this.passageOf(turn));
    const count = sumSimple(passages.map(({ tokens }) => tokens.length));
    const isScored = step % POOL_STEPS === 0 || step + 1 === syllabus.steps;
    const scores = isScored ? await network.score(passages, pacing) : undefined;
    const { gradientNorm } = await network.update(
      passages.map((passage) => ({ ...passage, byLogProb: passage.tokens.map(() => -1 / count) })),
      { ...ADAM, learningRate: rateAt(syllabus, step) },
      pacing,
    );
    if (!Number.isFinite(gradientNorm))
      throw new Error(`The warm start diverged at its step ${step + 1}. Lower lm.warmStartRate.`);
    return scores && -sumSimple(scores.flatMap(({ logProbs }) => logProbs)) / count;
  }

  /** A reply is taught with the token that ends it, as far as it fits in the model. */
  private passageOf(turn: TaughtTurn): Passage {
    const { tokenizer, architecture } = this.model;
    const { text, ids: prompt } = this.prompter.templated(turn);
    const tokens = [...tokenizer.encodeAfter(turn.reply, text), this.vocabulary.endOfMessage];
    return { prompt, tokens: tokens.slice(0, architecture.maxPositions - prompt.length) };
  }
}
