/** From the last block's outputs to the next token: its distribution, a draw from it, its scores and their slopes. */
import { at, type Pointer } from "../device/routines";
import type { DeviceAdapter } from "./adapter";
import type { CachedNode, TokenScore } from "./cache";
import type { Choice } from "./contract";
import type { Decoder } from "./decoder";

export type OpenChoice = Exclude<Choice, "forced">;

/** What is asked about the token after a node. Without a `token`, one is drawn, or the likeliest taken at `uniform` −1. */
export interface Question {
  readonly node: CachedNode;
  readonly choice: OpenChoice;
  readonly token?: number;
  readonly uniform?: number;
}

export interface Answer extends TokenScore {
  readonly token: number;
}

export interface WeightedQuestion extends Question {
  readonly byLogProb: number;
  readonly byEntropy: number;
  readonly byValue: number;
}

/** What one call of the network works with. */
export interface Call {
  readonly decoder: Decoder;
  readonly adapter: DeviceAdapter;
  readonly temperature: number;
}

/** The rows of logits that are held at once: at most 64 MiB of them. */
export function headRows(vocabSize: number): number {
  return Math.min(128, 4 * Math.floor(2 ** 22 / (vocabSize + 32)));
}

const keys = new WeakMap<object, string>();

/** The same for two choices if they list the same tokens. */
export function keyOf(choice: OpenChoice): string {
  if (choice === "any") return choice;
  if (!keys.has(choice)) keys.set(choice, JSON.stringify(choice));
  return keys.get(choice)!;
}

/** A bit for each token, which is set if the choice allows it. */
export function maskOf(choice: OpenChoice, vocabSize: number): Int32Array {
  const mask = new Int32Array(Math.ceil(vocabSize / 32));
  if (choice !== "any" && "among" in choice) {
    for (const token of choice.among) mask[token >> 5] |= 1 << token;
    return mask;
  }
  mask.fill(-1)[mask.length - 1] = -1 >>> (32 * mask.length - vocabSize);
  if (choice !== "any") for (const token of choice.except) mask[token >> 5] &= ~(1 << token);
  return mask;
}

/** Questions by their node, since those about one node share a row of logits, in groups that fit the memory. */
function groupsOf<Asked extends Question>({ decoder }: Call, questions: readonly Asked[]): Asked[][][] {
  const byNode = new Map<CachedNode, Asked[]>(questions.map(({ node }) => [node, []]));
  for (const question of questions) byNode.get(question.node)!.push(question);
  const [rows, most] = [[...byNode.values()], headRows(decoder.architecture.vocabSize)];
  return Array.from({ length: Math.ceil(rows.length / most) }, (_, i) =>
    rows.slice(i * most, (i + 1) * most),
  );
}

function normalised({ work, architecture }: Decoder, x: Pointer, gain: Pointer, rows: number): Pointer {
  const out = work.rows(rows, architecture.hiddenSize);
  work.device.run.normalise(rows, out, x, gain, architecture.hiddenSize, architecture.rmsNormEps);
  return out;
}

/** What the value head reads, times √width. At length 1, its learning rate means the same in every model. */
const directionOf = (decoder: Decoder, hidden: Pointer, rows: number): Pointer =>
  normalised(decoder, hidden, 0, rows);

/** The last block's outputs, and the same as the head reads them. */
function outputsOf({ decoder }: Call, nodes: readonly CachedNode[]): Record<"x" | "hidden", Pointer> {
  const { work, architecture, weights } = decoder;
  const slots = work.integers(nodes.map(({ slot }) => slot));
  const x = work.gather(decoder.outputs, slots, nodes.length, architecture.hiddenSize);
  return { x, hidden: normalised(decoder, x, weights.finalNorm, nodes.length) };
}

export function logitsOf(
  call: Call,
  nodes: readonly CachedNode[],
  y?: Pointer,
  x = outputsOf(call, nodes).hidden,
): Promise<Pointer> {
  const {
    work,
    weights: { head },
  } = call.decoder;
  const rows = nodes.length;
  const logits = y ?? work.rows(rows, head.outputs);
  return work
    .piece(rows * head.outputs * head.inputs, () => head.multiply({ rows, y: logits, x }))
    .then(() => logits);
}

/** The same, with those that sampling kept. */
async function recalledLogits(call: Call, nodes: readonly CachedNode[]): Promise<Pointer> {
  const { work, keptLogits, weights } = call.decoder;
  const logits = work.rows(nodes.length, weights.head.outputs);
  const missing = keptLogits.recall(nodes, call.adapter.version, logits);
  if (missing.length === 0) return logits;
  await work.scope(async () => {
    const fresh = await logitsOf(
      call,
      missing.map((i) => nodes[i]),
    );
    work.device.run.scatter(missing.length, logits, fresh, work.integers(missing), weights.head.outputs);
  });
  return logits;
}

function judge(
  call: Call,
  group: readonly (readonly Question[])[],
  logits: Pointer,
): Record<"questions" | "masks" | "answers", Pointer> {
  const { work, architecture, weights } = call.decoder;
  const [{ device }, width] = [work, weights.head.outputs];
  const asked = group.flat();
  const choices = new Map(asked.map(({ choice }) => [keyOf(choice), choice]));
  const bits = new Int32Array((choices.size * width) / 32);
  const starts = new Map([...choices.keys()].map((key, i) => [key, (i * width) / 32]));
  for (const [key, choice] of choices) bits.set(maskOf(choice, architecture.vocabSize), starts.get(key));
  const triples = group.flatMap((ofRow, row) =>
    ofRow.flatMap(({ choice, token }) => [row, starts.get(keyOf(choice))!, token ?? -1]),
  );
  const [questions, masks, answers] = [
    work.integers(triples),
    device.upload(bits),
    work.rows(asked.length, 4),
  ];
  const uniforms = device.upload(Float32Array.from(asked, ({ uniform }) => uniform ?? 0));
  device.run.judge(asked.length, answers, logits, questions, uniforms, masks, width, 1 / call.temperature);
  return { questions, masks, answers };
}

/** Answers questions about nodes that have been computed, with one read-back for each `headRows` nodes. `keeping` is for a gradient to come. */
export async function ask(call: Call, questions: readonly Question[], keeping = false): Promise<Answer[]> {
  const { adapter, decoder } = call;
  const { work } = decoder;
  const { inputs } = decoder.weights.head;
  const found = new Map<Question, Answer>();
  for (const group of groupsOf(call, questions)) {
    await work.scope(async () => {
      const [rows, nodes] = [group.length, group.map(([{ node }]) => node)];
      const { hidden } = outputsOf(call, nodes);
      const kept = keeping ? decoder.keptLogits.reserve(nodes, adapter.version) : undefined;
      const judged = judge(call, group, await logitsOf(call, nodes, kept?.to, hidden));
      kept?.confirm();
      const direction = directionOf(decoder, hidden, rows);
      // A product has eight columns at least, so each value is computed eight times.
      const [dots, critic] = [work.rows(rows, 8), at(adapter.weights, adapter.layout.critic)];
      work.device.run.matmul(rows, dots, 8, inputs, direction, inputs, 1, critic, 1, 0, 0, 0, 0, 1);
      const [answers, values] = await work.read([judged.answers, 4 * group.flat().length], [dots, 8 * rows]);
      let next = 0;
      group.forEach((ofRow, row) => {
        const value = values[8 * row] / Math.sqrt(inputs) + adapter.valueBias;
        for (const question of ofRow) {
          const [token, logProb, entropy] = answers.subarray(next, (next += 4));
          found.set(question, { token, logProb, entropy, value });
        }
      });
    });
  }
  return questions.map((question) => found.get(question)!);
}

/** Gives the loss's slope by the last block's output for each of `chunk`, and adds to the value head's gradient. */
export async function askBackward(
  call: Call,
  chunk: readonly CachedNode[],
  all: readonly WeightedQuestion[],
  gradient: Pointer,
): Promise<Pointer> {
  const { work, weights, architecture } = call.decoder;
  const [{ device }, { head, finalNorm }] = [work, weights];
  const { outputs, inputs } = head;
  const zeros = (rows: number): Pointer => device.zeros((rows + 3) * inputs);
  const [table, rowOf] = [zeros(chunk.length), new Map(chunk.map((node, row) => [node, row]))];
  const asked = all.filter(({ node }) => rowOf.has(node));
  for (const group of groupsOf(call, asked)) {
    const [rows, nodes] = [group.length, group.map(([{ node }]) => node)];
    await work.scope(async () => {
      const logits = await recalledLogits(call, nodes);
      await work.piece(rows * outputs * inputs, () => {
        const { x, hidden } = outputsOf(call, nodes);
        const { questions, masks, answers } = judge(call, group, logits);
        let count = 0;
        const starts = work.integers([0, ...group.map(({ length }) => (count += length))]);
        const slopes = Float32Array.from(group.flat().flatMap((each) => [each.byLogProb, each.byEntropy]));
        const given = [logits, questions, starts, masks, answers, device.upload(slopes)] as const;
        const [dLogits, dHidden, dx] = [work.rows(rows, outputs), zeros(rows), zeros(rows)];
        device.run.judgeBackward(rows, dLogits, ...given, outputs, 1 / call.temperature);
        head.multiplyBackward(rows, dHidden, dLogits);
        device.run.normaliseBackward(rows, dx, dHidden, x, finalNorm, inputs, architecture.rmsNormEps);
        device.run.scatter(rows, table, dx, work.integers(nodes.map((node) => rowOf.get(node)!)), inputs);

        const byValues = group.map((ofRow) => ofRow.reduce((sum, { byValue }) => sum + byValue, 0));
        const scales = device.upload(Float32Array.from(byValues, (byValue) => byValue / Math.sqrt(inputs)));
        device.run.sumRows(
          inputs / 4,
          at(gradient, call.adapter.layout.critic),
          directionOf(call.decoder, hidden, rows),
          scales,
          rows,
          inputs,
        );
      });
    });
  }
  return table;
}
