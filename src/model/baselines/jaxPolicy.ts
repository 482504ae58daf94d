import type { Array as JaxArray } from "@jax-js/jax";
import type { Random } from "../../rl/random";
import { flatten, type Layout } from "../layout";
import { build, type ByNetwork } from "../networks";
import type { OptimiserSettings, UpdateResult } from "../optimiser";
import {
  scoreEveryPair,
  type Policy,
  type PolicyFactory,
  type PolicyState,
  type Prompt,
  type ScoredSample,
  type Sample,
  type WeightedSample,
} from "../policy";
import { jaxCompact } from "./jaxCompact";
import {
  jaxNetwork,
  type Architecture,
  type Blocks,
  type Jax,
  type JaxNetwork,
  type Scores,
} from "./jaxNetwork";
import { jaxTransformer } from "./jaxTransformer";

type Row = readonly number[];

/** `jit` compiles anew for each shape, so batches are filled up with blank rows to a multiple of this. */
const ROW_MULTIPLE = 128;

const filledUp = (rows: number): number => Math.ceil(Math.max(1, rows) / ROW_MULTIPLE) * ROW_MULTIPLE;
const read = (arrays: JaxArray[]): ArrayLike<number>[] => arrays.map((array) => array.dataSync());

/** A policy on jax-js's WASM device: the benchmark's peer. */
class JaxPolicy implements Policy {
  private readonly layout: Layout;
  private readonly network: JaxNetwork;
  /** The weights, the first moments and the second. */
  private state: Blocks[] = [];
  private updates = 0;

  constructor(
    private readonly jax: Jax,
    private readonly architecture: Architecture,
    state: PolicyState,
  ) {
    this.layout = architecture.layout;
    this.network = jaxNetwork(jax, architecture);
    this.load(state);
  }

  async sample(prompts: readonly Prompt[], random: Random, temperature = 1): Promise<ScoredSample[]> {
    const noise = this.byPlace(prompts.map(() => this.layout.places.map(() => random())));
    const heat = this.jax.numpy.array(temperature);
    const [tokens, ...scores] = this.network.sample(this.weights(), this.seen(prompts), noise, heat);
    const replies = this.byRow(tokens, prompts.length);
    const turns = prompts.map((prompt, i) => ({ ...prompt, reply: replies[i] }));
    return this.scored(turns, scores);
  }

  async score(turns: readonly Sample[]): Promise<ScoredSample[]> {
    return this.scored(turns, this.network.score(...this.inputsOf(turns)));
  }

  crossScore(prompts: readonly Prompt[], replies: readonly Row[]): Promise<number[][]> {
    return scoreEveryPair(this, prompts, replies);
  }

  async gradient(turns: readonly WeightedSample[]): Promise<Float32Array> {
    const [gradient, squares] = this.backPropagate(turns);
    this.jax.tree.dispose(squares);
    return this.flatten(gradient);
  }

  async update(turns: readonly WeightedSample[], settings: OptimiserSettings): Promise<UpdateResult> {
    const [gradient, squares] = this.backPropagate(turns);
    const norms = this.norms(squares);
    const [gradientNorm, criticGradientNorm] = norms;
    this.updates++;
    if (!norms.every(Number.isFinite)) {
      this.jax.tree.dispose(gradient);
      return { gradientNorm, criticGradientNorm, weightNorm: NaN };
    }
    const scalar = (value: number): JaxArray => this.jax.numpy.array(value);
    const rates = [settings.learningRate, settings.criticLearningRate];
    const [weights, firsts, seconds, weightSquares] = this.network.adam(this.state, gradient, {
      beta1: scalar(settings.beta1),
      beta2: scalar(settings.beta2),
      secondCorrection: scalar(1 / (1 - settings.beta2 ** this.updates)),
      clip: norms.map((norm) => scalar(Math.min(1, settings.maxGradNorm / (norm + 1e-6)))),
      keep: rates.map((rate) => scalar(1 - rate * settings.weightDecay)),
      rate: rates.map((rate) => scalar(rate / (1 - settings.beta1 ** this.updates))),
    });
    // Arrays are lazy, and what is left pending here would be paid for in the next rollout.
    this.state = await this.jax.blockUntilReady([weights, firsts, seconds]);
    return { gradientNorm, criticGradientNorm, weightNorm: this.norms(weightSquares)[0] };
  }

  async save(): Promise<PolicyState> {
    const copies = this.jax.tree.ref(this.state);
    const [weights, firstMoments, secondMoments] = copies.map((blocks) => this.flatten(blocks));
    return { weights, firstMoments, secondMoments, updates: this.updates };
  }

  load({ weights, firstMoments, secondMoments, updates }: PolicyState): void {
    this.jax.tree.dispose(this.state);
    this.state = [weights, firstMoments, secondMoments].map((flat) =>
      this.layout.blocks.map(({ offset, rows, columns, used }) => {
        const values = flat.subarray(offset, offset + rows * columns).filter((_, i) => i % columns < used);
        return this.jax.numpy.array(values as Float32Array<ArrayBuffer>, { shape: [rows, used] });
      }),
    );
    this.updates = updates;
  }

  dispose(): void {
    this.jax.tree.dispose(this.state);
    for (const compiled of Object.values(this.network)) compiled.dispose();
  }

  private weights(): Blocks {
    return this.jax.tree.ref(this.state[0]);
  }

  private flatten(blocks: Blocks): Float32Array {
    return flatten(this.layout, (block) => blocks[block].dataSync() as Float32Array);
  }

  /** The policy's and the critic's, from each block's sum of squares. */
  private norms(squares: JaxArray[]): number[] {
    const sums = [0, 0];
    read(squares).forEach(
      (sum, b) => (sums[Number(this.layout.blocks[b].offset >= this.layout.critic)] += sum[0]),
    );
    return sums.map(Math.sqrt);
  }

  private seen(prompts: readonly Prompt[]): JaxArray[] {
    return this.architecture.read(prompts, filledUp(prompts.length));
  }

  private byPlace(
    rows: readonly (Row | undefined)[],
    Kind: typeof Float32Array | typeof Int32Array = Float32Array,
  ): JaxArray[] {
    return this.layout.places.map((_, t) => {
      const column = new Kind(filledUp(rows.length));
      for (let i = 0; i < rows.length; i++) column[i] = rows[i]?.[t] ?? 0;
      return this.jax.numpy.array(column);
    });
  }

  private byRow(places: JaxArray[], rows: number): number[][] {
    const columns = read(places);
    return Array.from({ length: rows }, (_, i) => columns.map((column) => column[i]));
  }

  private scored(turns: readonly Sample[], scores: Scores): ScoredSample[] {
    const [logProbs, entropies, values] = scores.map((places) => this.byRow(places, turns.length));
    return turns.map((turn, i) => ({
      ...turn,
      logProbs: logProbs[i],
      entropies: entropies[i],
      values: values[i],
    }));
  }

  private inputsOf(turns: readonly Sample[]): [weights: Blocks, seen: JaxArray[], replies: JaxArray[]] {
    const replies = turns.map((turn) => turn.reply);
    return [this.weights(), this.seen(turns), this.byPlace(replies, Int32Array)];
  }

  private backPropagate(turns: readonly WeightedSample[]): [gradient: Blocks, squares: JaxArray[]] {
    const keys = ["byLogProb", "byEntropy", "byValue"] as const;
    const byScores = keys.map((key) => this.byPlace(turns.map((turn) => turn[key])));
    return this.network.gradient(...this.inputsOf(turns), byScores as Scores);
  }
}

/** Null where jax-js, a development dependency, is not installed. */
export async function startJax(): Promise<PolicyFactory | null> {
  const jax = await import("@jax-js/jax").catch((error: { code?: string }) => {
    if (error.code === "ERR_MODULE_NOT_FOUND") return null;
    throw error;
  });
  if (!jax) return null;
  await jax.init("wasm");
  jax.defaultDevice("wasm");
  const architectures: ByNetwork<Architecture> = {
    compact: (layout) => jaxCompact(jax, layout),
    transformer: (layout) => jaxTransformer(jax, layout),
  };
  return (shape, state, { temperature = 1 } = {}) => {
    if (temperature !== 1) throw new Error("The jax-js baseline has no temperature.");
    return new JaxPolicy(jax, build(architectures, shape), state);
  };
}
