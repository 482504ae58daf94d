/** From the last block's outputs to the next token: its distribution, a draw from it, its scores and their slopes. */
import { chunk } from "simple-statistics";
import type { Pointer } from "../device/routines";
import type { DeviceAdapter } from "./adapter";
import type { CachedNode, TokenScore } from "./cache";
import { keyOf, maskOf, type OpenChoice } from "./choices";
import type { Decoder } from "./decoder";

/** What is asked about the token after a node. Without a `token`, one is drawn, or the likeliest taken at `uniform` −1. */
export interface Question {
  readonly node: CachedNode;
  readonly choice: OpenChoice;
  readonly token?: number;
  readonly uniform?: number;
}

export type Answer = TokenScore & { readonly token: number };

export type WeightedQuestion = Question & Readonly<Record<"byLogProb" | "byEntropy" | "byValue", number>>;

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

/** Questions about one node share a row of logits. */
interface Group<Asked> {
  readonly nodes: readonly CachedNode[];
  readonly asked: readonly (Asked & { readonly row: number })[];
}

/** In groups that fit the memory. */
function groupsOf<Asked extends Question>(
  { decoder }: Call,
  questions: readonly Asked[],
): Group<Asked & { index: number }>[] {
  const byNode = new Map(questions.map(({ node }) => [node, [] as number[]]));
  questions.forEach(({ node }, index) => byNode.get(node)!.push(index));
  return chunk([...byNode.keys()], headRows(decoder.architecture.vocabSize)).map((nodes) => ({
    nodes,
    asked: nodes.flatMap((node, row) =>
      byNode.get(node)!.map((index) => ({ ...questions[index], index, row })),
    ),
  }));
}

/** The last block's outputs, and the same as the head reads them. */
function outputsOf({ decoder }: Call, nodes: readonly CachedNode[]): Record<"x" | "hidden", Pointer> {
  const { work, architecture, weights } = decoder;
  const [rows, { hiddenSize, rmsNormEps }] = [nodes.length, architecture];
  const x = work.gather(decoder.outputs, work.integers(nodes.map(({ slot }) => slot)), rows, hiddenSize);
  const hidden = work.device.temporary(rows * hiddenSize);
  work.device.run.normalise(rows, hidden, x, weights.finalNorm, hiddenSize, rmsNormEps);
  return { x, hidden };
}

/** Writes the logits `to` this place, or to new memory. */
export async function logitsOf(
  call: Call,
  nodes: readonly CachedNode[],
  to?: Pointer,
): Promise<Record<"hidden" | "logits", Pointer>> {
  const [{ work }, { head }, rows] = [call.decoder, call.decoder.weights, nodes.length];
  const [{ hidden }, logits] = [outputsOf(call, nodes), to ?? work.device.temporary(rows * head.outputs)];
  await work.piece(rows * head.outputs * head.inputs, () => head.multiply({ rows, y: logits, x: hidden }));
  return { hidden, logits };
}

/** Draws each token that is not given, and scores all. Also gives the questions and masks as the routines take them. */
function judge(
  { decoder, temperature }: Call,
  { asked }: Group<Question>,
  logits: Pointer,
): Record<"questions" | "masks" | "answers", Pointer> {
  const { work, architecture, weights } = decoder;
  const [{ device }, width] = [work, weights.head.outputs];
  const choices = new Map(asked.map(({ choice }) => [keyOf(choice), choice]));
  const bits = new Int32Array((choices.size * width) / 32);
  const starts = new Map([...choices.keys()].map((key, i) => [key, (i * width) / 32]));
  for (const [key, choice] of choices) bits.set(maskOf(choice, architecture.vocabSize), starts.get(key));
  const questions = work.integers(
    asked.flatMap(({ row, choice, token = -1 }) => [row, starts.get(keyOf(choice))!, token]),
  );
  const [masks, answers] = [device.upload(bits), device.temporary(4 * asked.length)];
  const uniforms = device.upload(Float32Array.from(asked, ({ uniform }) => uniform ?? 0));
  device.run.judge(asked.length, answers, logits, questions, uniforms, masks, width, 1 / temperature);
  return { questions, masks, answers };
}

/** What the value head reads of a row, with a 1 for its bias. At length 1, its learning rate means the same in every model. */
function directionOf({ decoder }: Call, hidden: Float32Array, row: number): Float32Array {
  const { hiddenSize, rmsNormEps } = decoder.architecture;
  const direction = new Float32Array(hiddenSize + 1).fill(1);
  const own = hidden.subarray(row * hiddenSize, (row + 1) * hiddenSize);
  const length = Math.sqrt(dot(own, own) + hiddenSize * rmsNormEps);
  for (let i = 0; i < hiddenSize; i++) direction[i] = own[i] / length;
  return direction;
}

const dot = (x: Float32Array, y: Float32Array): number => x.reduce((sum, each, i) => sum + each * y[i], 0);

/**
 * Answers questions about nodes that have been computed, with one read-back for each `headRows` nodes. With
 * `keeping`, their logits are kept for a gradient.
 */
export async function ask(call: Call, questions: readonly Question[], keeping = false): Promise<Answer[]> {
  const { work, keptLogits, architecture, weights } = call.decoder;
  const found: Answer[] = new Array(questions.length);
  for (const group of groupsOf(call, questions)) {
    await work.scope(async () => {
      const { nodes, asked } = group;
      const kept = keeping
        ? keptLogits.reserve(nodes, call.adapter.version, [weights.head.outputs])
        : undefined;
      const { hidden, logits } = await logitsOf(call, nodes, kept?.to[0]);
      kept?.confirm();
      const { answers } = judge(call, group, logits);
      const read = await work.read(
        [answers, 4 * asked.length],
        [hidden, nodes.length * architecture.hiddenSize],
      );
      const values = nodes.map((_, row) => dot(directionOf(call, read[1], row), call.adapter.critic));
      asked.forEach(({ index, row }, i) => {
        const [token, logProb, entropy] = read[0].subarray(4 * i);
        found[index] = { token, logProb, entropy, value: values[row] };
      });
    });
  }
  return found;
}

/** Gives the loss's slope by the last block's output for each of `members`, and adds to the value head's gradient. */
export async function askBackward(
  call: Call,
  members: readonly CachedNode[],
  all: readonly WeightedQuestion[],
  byCritic: Float32Array,
): Promise<Pointer> {
  const { work, weights, architecture, keptLogits } = call.decoder;
  const [{ device }, { head, finalNorm }] = [work, weights];
  const { outputs, inputs } = head;
  const [table, rowOf] = [
    device.zeros(members.length * inputs),
    new Map(members.map((node, row) => [node, row])),
  ];
  const own = all.filter(({ node }) => rowOf.has(node));
  for (const group of groupsOf(call, own)) {
    await work.scope(async () => {
      const { nodes, asked } = group;
      const rows = nodes.length;
      const [logits] = await keptLogits.recall(nodes, call.adapter.version, async (missing) => [
        (await logitsOf(call, missing)).logits,
      ]);
      const { questions, masks, answers } = judge(call, group, logits);
      const starts = work.integers([
        ...nodes.map((_, i) => asked.findIndex(({ row }) => row === i)),
        asked.length,
      ]);
      const slopes = device.upload(
        Float32Array.from(asked.flatMap((each) => [each.byLogProb, each.byEntropy])),
      );
      const dLogits = device.temporary(rows * outputs);
      const given = [logits, questions, starts, masks, answers, slopes] as const;
      device.run.judgeBackward(rows, dLogits, ...given, outputs, 1 / call.temperature);

      const [{ x, hidden }, dHidden, dx] = [
        outputsOf(call, nodes),
        device.zeros(rows * inputs),
        device.zeros(rows * inputs),
      ];
      await work.piece(rows * outputs * inputs, () => head.multiplyBackward(rows, dHidden, dLogits));
      device.run.normaliseBackward(rows, dx, dHidden, x, finalNorm, inputs, architecture.rmsNormEps);
      device.run.scatter(rows, table, dx, work.integers(nodes.map((node) => rowOf.get(node)!)), inputs);

      if (asked.every(({ byValue }) => byValue === 0)) return;
      const [read] = await work.read([hidden, rows * inputs]);
      for (const { row, byValue } of asked)
        directionOf(call, read, row).forEach((each, i) => (byCritic[i] += byValue * each));
    });
  }
  return table;
}
