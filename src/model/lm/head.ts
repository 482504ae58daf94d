/** From the last block's outputs to the next token: its distribution, a draw from it, its scores and their slopes. */
import type { Adapter } from "./adapter";
import { gather, norm } from "./block";
import { normBack } from "./blockBack";
import type { Choice } from "./contract";
import type { Decoder } from "./decoder";
import type { Node, TokenScore } from "./prefixTree";
import type { Buffer } from "./routines";

export type OpenChoice = Exclude<Choice, "forced">;

/** What is asked about the token after a node. Without a `token`, one is drawn, or the likeliest taken at `uniform` −1. */
export interface Question {
  readonly node: Node;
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
  readonly adapter: Adapter;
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
  const byNode = new Map<Node, Asked[]>(questions.map(({ node }) => [node, []]));
  for (const question of questions) byNode.get(question.node)!.push(question);
  const [rows, most] = [[...byNode.values()], headRows(decoder.architecture.vocabSize)];
  return Array.from({ length: Math.ceil(rows.length / most) }, (_, i) =>
    rows.slice(i * most, (i + 1) * most),
  );
}

export function logitsOf(
  { decoder }: Call,
  nodes: readonly Node[],
): Record<"x" | "hidden" | "logits", Buffer> {
  const {
    work,
    weights: { head, finalNorm },
  } = decoder;
  const rows = nodes.length;
  const x = gather(
    { work, rows },
    decoder.outputs,
    work.integers(nodes.map(({ slot }) => slot)),
    head.inputs,
  );
  const hidden = norm(decoder, x, finalNorm, rows, head.inputs);
  const logits = work.rows(rows, head.outputs);
  work.device.multiply(hidden, rows, [{ y: logits, matrix: head }]);
  return { x, hidden, logits };
}

/** What the value head reads. At length 1, its learning rate means the same in every model. */
function directionOf({ decoder }: Call, hidden: Buffer, rows: number): Buffer {
  const { hiddenSize } = decoder.architecture;
  const gain = decoder.work.upload(new Float32Array(hiddenSize).fill(hiddenSize ** -0.5));
  return norm(decoder, hidden, gain, rows, hiddenSize);
}

type Judged = ReturnType<typeof logitsOf> & Record<"questions" | "masks" | "answers", Buffer>;

function judge(call: Call, group: readonly (readonly Question[])[]): Judged {
  const {
    work,
    architecture,
    weights: {
      head: { outputs: width },
    },
  } = call.decoder;
  const asked = group.flat();
  const choices = new Map(asked.map(({ choice }) => [keyOf(choice), choice]));
  const bits = new Int32Array((choices.size * width) / 32);
  const starts = new Map([...choices.keys()].map((key, i) => [key, (i * width) / 32]));
  for (const [key, choice] of choices) bits.set(maskOf(choice, architecture.vocabSize), starts.get(key));
  const triples = group.flatMap((ofRow, row) =>
    ofRow.flatMap(({ choice, token }) => [row, starts.get(keyOf(choice))!, token ?? -1]),
  );
  const buffers = {
    questions: work.integers(triples),
    masks: work.upload(bits),
    answers: work.floats(4 * asked.length),
  };
  const uniforms = work.upload(Float32Array.from(asked, ({ uniform }) => uniform ?? 0));
  const made = logitsOf(
    call,
    group.map(([{ node }]) => node),
  );
  const inverseTemperature = 1 / call.temperature;
  work.device.call("judge", asked.length, 16 * width, {
    ...buffers,
    logits: made.logits,
    uniforms,
    width,
    inverseTemperature,
  });
  return { ...made, ...buffers };
}

/** Answers questions about nodes that have been computed, with one read-back for each `headRows` nodes. */
export async function ask(call: Call, questions: readonly Question[]): Promise<Answer[]> {
  const {
    adapter,
    decoder: {
      work,
      weights: { head },
    },
  } = call;
  const found = new Map<Question, Answer>();
  for (const group of groupsOf(call, questions)) {
    await work.scope(async () => {
      const low = work.zeros(group.length, 1);
      const judged = await work.piece(group.length * head.outputs * head.inputs, () => judge(call, group));
      if (adapter) {
        const critic = {
          weights: adapter.weights,
          offset: adapter.layout.critic,
          rank: 1,
          width: head.inputs,
        };
        work.device.call("project", group.length, head.inputs, {
          low,
          x: directionOf(call, judged.hidden, group.length),
          ...critic,
          scale: 1,
        });
      }
      const [answers, values] = await work.device.read([
        [judged.answers, 4 * group.flat().length],
        [low, group.length],
      ]);
      let at = 0;
      group.forEach((ofRow, row) => {
        for (const question of ofRow) {
          const [token, logProb, entropy] = answers.subarray(at, (at += 4));
          found.set(question, { token, logProb, entropy, value: values[row] + (adapter?.valueBias ?? 0) });
        }
      });
    });
  }
  return questions.map((question) => found.get(question)!);
}

/** Gives the loss's slope by the last block's output for each of `chunk`, and adds to the value head's gradient. */
export async function askBack(
  call: Call,
  chunk: readonly Node[],
  questions: readonly WeightedQuestion[],
  gradient: Buffer,
): Promise<Buffer> {
  const { decoder, adapter } = call;
  const {
    work,
    weights: { head, finalNorm },
  } = decoder;
  const { device } = work;
  const width = head.inputs;
  const table = work.zeros(chunk.length, width);
  for (const group of groupsOf(call, questions)) {
    const rows = group.length;
    const cost = rows * head.outputs * width;
    await work.scope(async () => {
      const { x, hidden, ...judged } = await work.piece(cost, () => judge(call, group));
      await work.piece(cost, () => {
        let count = 0;
        const starts = work.integers([0, ...group.map(({ length }) => (count += length))]);
        const slopes = work.upload(
          Float32Array.from(group.flat().flatMap((each) => [each.byLogProb, each.byEntropy])),
        );
        const low = work.upload(
          Float32Array.from(group, (ofRow) => ofRow.reduce((sum, { byValue }) => sum + byValue, 0)),
        );
        const indices = work.integers(group.map(([{ node }]) => chunk.indexOf(node)));
        const [dLogits, dOut] = [work.rows(rows, head.outputs), work.zeros(rows, width)];
        const inverseTemperature = 1 / call.temperature;
        device.call("judgeBack", rows, 16 * head.outputs, {
          ...judged,
          dLogits,
          starts,
          slopes,
          width: head.outputs,
          inverseTemperature,
        });
        head.multiplyBack(dOut, dLogits, rows);
        const dx = normBack(decoder, { dx: work.zeros(rows, width), dOut, x, gain: finalNorm }, rows, width);
        device.call("scatter", rows, width, { table, x: dx, indices, width });
        device.call("outer", 1, rows * width, {
          gradient,
          low,
          x: directionOf(call, hidden, rows),
          offset: adapter!.layout.critic,
          rank: 1,
          width,
          rows,
        });
      });
    });
  }
  return table;
}
