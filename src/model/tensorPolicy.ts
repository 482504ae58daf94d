import * as tf from "@tensorflow/tfjs-core";
import { chunk } from "simple-statistics";
import type { Random } from "../rl/random";
import type { Layout } from "./layout";
import { ENTROPY, LOG_PROB, TOKEN, VALUE, type Columns, type Network } from "./network";
import { adamAttributes, normsOf, type OptimiserSettings, type UpdateResult } from "./optimiser";
import {
  scoreEveryPair,
  type Attention,
  type Policy,
  type PolicyOptions,
  type PolicyState,
  type Prompt,
  type ScoredSample,
  type Sample,
  type WeightedSample,
} from "./policy";

type Row = readonly number[];

const DERIVATIVES = [
  ["byLogProb", LOG_PROB],
  ["byEntropy", ENTROPY],
  ["byValue", VALUE],
] as const;

/** Writes rows as the columns of a [width, rows] matrix that starts at `offset`. */
function writeColumns(
  out: Float32Array | Int32Array,
  offset: number,
  rows: readonly (Row | undefined)[],
): void {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (row) for (let j = 0; j < row.length; j++) out[offset + j * rows.length + i] = row[j];
  }
}

function integerColumns(rows: readonly Row[], width = rows[0].length): Columns {
  const values = new Int32Array(width * rows.length);
  writeColumns(values, 0, rows);
  return { values, rows: rows.length };
}

/** 1 / T for the weights and biases of the heads, and 1 elsewhere: (W/T)·h + b/T is the logits over T. */
function headScales({ places, size }: Layout, temperature: number): tf.Tensor {
  const scales = new Float32Array(size).fill(1);
  for (const { head } of places) scales.fill(1 / temperature, head.weights, head.bias + head.outputs);
  return tf.tensor(scales);
}

/** Puts a network behind the policy interface: plain data in and out, and every tensor freed. */
export class TensorPolicy implements Policy {
  private weights!: tf.Tensor;
  private moments!: tf.Tensor;
  private updates = 0;
  private readonly places: number;
  private readonly scales?: tf.Tensor;

  constructor(
    private readonly network: Network,
    state: PolicyState,
    { temperature = 1 }: PolicyOptions = {},
    /** How results come back from the backend, which may know of a reason why they cannot. */
    private readonly read: (tensor: tf.Tensor) => Promise<tf.TypedArray> = (tensor) => tensor.data(),
  ) {
    this.load(state);
    this.places = network.layout.places.length;
    if (temperature !== 1) this.scales = headScales(network.layout, temperature);
  }

  async sample(prompts: readonly Prompt[], random: Random, temperature?: number): Promise<ScoredSample[]> {
    const { places } = this;
    return this.inPieces(prompts, (piece) => {
      const noise = new Float32Array(places * piece.length);
      for (let i = 0; i < piece.length; i++)
        for (let t = 0; t < places; t++) noise[t * piece.length + i] = random();
      const weights = temperature === undefined ? this.tempered() : this.weights;
      return this.network.sample(weights, this.seen(piece), noise, temperature ?? 1);
    });
  }

  async score(turns: readonly Sample[]): Promise<ScoredSample[]> {
    return this.inPieces(turns, (piece) => this.network.score(this.tempered(), ...this.columnsOf(piece)));
  }

  async crossScore(prompts: readonly Prompt[], replies: readonly Row[]): Promise<number[][]> {
    if (prompts.length === 0 || replies.length === 0) return replies.map(() => []);
    const { crossScore } = this.network;
    if (!crossScore) return scoreEveryPair(this, prompts, replies);
    const sums = await this.take(() =>
      crossScore(this.tempered(), this.seen(prompts), integerColumns(replies, this.places)),
    );
    return replies.map((_, i) => prompts.map((_, j) => sums[j * replies.length + i]));
  }

  async attention(turn: Sample): Promise<Attention | undefined> {
    if (!this.network.attention) return undefined;
    let packed!: ReturnType<typeof this.network.attention>;
    const values = await this.take(() => {
      packed = this.network.attention!(this.weights, ...this.columnsOf([turn]));
      return packed.tensor;
    });
    return packed.unpack(values);
  }

  async gradient(turns: readonly WeightedSample[]): Promise<Float32Array> {
    return this.take(() => this.backPropagate(turns));
  }

  async update(turns: readonly WeightedSample[], settings: OptimiserSettings): Promise<UpdateResult> {
    const attributes = adamAttributes(settings, this.network.layout.critic, this.updates + 1);
    const [weights, moments, squares] = tf.tidy(() => {
      const gradient = this.backPropagate(turns);
      return this.network.adam({ weights: this.weights, moments: this.moments, gradient }, attributes);
    });
    tf.dispose([this.weights, this.moments]);
    [this.weights, this.moments] = [weights, moments];
    this.updates++;
    return normsOf(await this.read(squares).finally(() => squares.dispose()));
  }

  async save(): Promise<PolicyState> {
    const { size } = this.network.layout;
    const [weights, moments] = (await Promise.all([
      this.read(this.weights),
      this.read(this.moments),
    ])) as Float32Array[];
    return {
      weights: weights.slice(),
      firstMoments: moments.slice(0, size),
      secondMoments: moments.slice(size),
      updates: this.updates,
    };
  }

  load({ weights, firstMoments, secondMoments, updates }: PolicyState): void {
    const { size } = this.network.layout;
    const wrong = [weights, firstMoments, secondMoments].find((part) => part.length !== size);
    if (wrong) throw new Error(`These are ${wrong.length} weights, but this policy has ${size}.`);
    const moments = new Float32Array(2 * size);
    moments.set(firstMoments);
    moments.set(secondMoments, size);
    tf.dispose([this.weights, this.moments]);
    this.weights = tf.tensor(weights.slice());
    this.moments = tf.tensor(moments, [2, size]);
    this.updates = updates;
  }

  dispose(): void {
    tf.dispose([this.weights, this.moments, this.scales]);
  }

  /** Applies the temperature to the weights or, by the chain rule, to a gradient by the tempered weights. */
  private tempered(x = this.weights): tf.Tensor {
    return this.scales ? tf.mul(x, this.scales) : x;
  }

  private columnsOf(turns: readonly Sample[]): [prompts: Columns, replies: Columns] {
    const replies = turns.map((turn) => turn.reply);
    return [this.seen(turns), integerColumns(replies, this.places)];
  }

  private seen(prompts: readonly Prompt[]): Columns {
    return integerColumns(prompts.map(this.network.inputsOf));
  }

  private backPropagate(turns: readonly WeightedSample[]): tf.Tensor {
    const { places, network } = this;
    const weights = this.tempered();
    let total: tf.Tensor | undefined;
    for (const piece of chunk([...turns], network.maxRows)) {
      const channel = places * piece.length;
      const byScores = new Float32Array(4 * channel);
      for (const [key, index] of DERIVATIVES) {
        const rows = piece.map((turn) => turn[key]);
        writeColumns(byScores, index * channel, rows);
      }
      const before = total;
      total = tf.tidy(() => {
        const gradient = network.gradient(weights, ...this.columnsOf(piece), byScores);
        return before ? tf.add(before, gradient) : gradient;
      });
      before?.dispose();
    }
    return this.tempered(total ?? tf.zeros([network.layout.size]));
  }

  /** Computes a tensor, reads it back, and frees it with everything made on the way. */
  private async take(compute: () => tf.Tensor): Promise<Float32Array> {
    const tensor = tf.tidy(compute);
    return (await this.read(tensor).finally(() => tensor.dispose())) as Float32Array;
  }

  private async inPieces<Item extends Prompt>(
    items: readonly Item[],
    compute: (piece: Item[]) => tf.Tensor,
  ): Promise<ScoredSample[]> {
    const { places } = this;
    const turns: ScoredSample[] = [];
    const parts = chunk([...items], this.network.maxRows);
    // All are computed before any is waited for, so that a GPU reads them back at once.
    const results = await Promise.all(parts.map((piece) => this.take(() => compute(piece))));
    for (const [p, piece] of parts.entries()) {
      const scores = results[p];
      const column = (channel: number, row: number): number[] => {
        const values = new Array<number>(places);
        for (let t = 0; t < places; t++) values[t] = scores[(channel * places + t) * piece.length + row];
        return values;
      };
      piece.forEach(({ observation, earlier }, i) => {
        const reply = column(TOKEN, i).map((token) => token | 0);
        turns.push({
          observation,
          earlier,
          reply,
          logProbs: column(LOG_PROB, i),
          entropies: column(ENTROPY, i),
          values: column(VALUE, i),
        });
      });
    }
    return turns;
  }
}
