/** Scores given tokens. A score is kept on its node, so asking again under the same weights costs nothing. */
import type { Passage, Scores } from "./contract";
import { nodesOf } from "./chunk";
import { keyOf, maskOf, type OpenChoice } from "./choices";
import { ask, logitsOf, type Call, type Question } from "./head";
import { checkChoice, checkLength, checkTokens, readingsOf } from "./passages";
import { batches, type TokenScore } from "./cache";

/** Small batches of passages that are seen once use the same few slots again, and push nothing out of the cache. */
const PASSING_NODES = 1024;

const scoreKey = ({ adapter, temperature }: Call, { token, choice }: Question): string =>
  `${adapter.version} ${temperature} ${token} ${keyOf(choice)}`;

export const FORCED: TokenScore = { logProb: 0, entropy: 0, value: 0 };

export const scoresOf = (tokens: readonly TokenScore[]): Scores => ({
  logProbs: tokens.map(({ logProb }) => logProb),
  entropies: tokens.map(({ entropy }) => entropy),
  values: tokens.map(({ value }) => value),
});

export function remember(call: Call, question: Question, score: TokenScore): void {
  (question.node.scores ??= new Map()).set(scoreKey(call, question), score);
}

/** With `passing`, the replies' tokens do not stay in the cache. */
export async function score(call: Call, passages: readonly Passage[], passing = false): Promise<Scores[]> {
  const { decoder, adapter } = call;
  const { tree } = decoder;
  const results = passages.map((passage) => ({ ...passage, scores: passage.tokens.map(() => FORCED) }));
  const recall = (question: Question): TokenScore | undefined =>
    question.node.scores?.get(scoreKey(call, question));
  const readings = readingsOf(decoder, results);
  const longest = readings.reduce((most, { sequence }) => Math.max(most, sequence.length), 0);
  const limit = Math.min(tree.capacity, passing ? longest + PASSING_NODES : Infinity);
  for (const batch of batches(readings, limit)) {
    const paths = tree.visit(batch.map(({ sequence }) => sequence));
    const questions = batch.map(({ places }, i) =>
      places.map((place) => ({ ...place, node: paths[i][place.after] })),
    );
    await decoder.compute(nodesOf(paths.filter((_, i) => !questions[i].every(recall))), adapter);
    const open = questions.flat().filter((question) => !recall(question));
    (await ask(call, open)).forEach((answer, i) => remember(call, open[i], answer));
    batch.forEach(({ passage: { prompt, scores } }, i) => {
      for (const question of questions[i]) scores[question.index] = recall(question)!;
      if (passing) tree.retract(paths[i], prompt.length);
    });
  }
  return results.map(({ scores }) => scoresOf(scores));
}

export async function crossScore(
  call: Call,
  prompts: readonly (readonly number[])[],
  replies: readonly Omit<Passage, "prompt">[],
): Promise<number[][]> {
  const pairs = replies.flatMap(({ tokens, choices }) =>
    prompts.map((prompt) => ({ prompt, tokens, choices })),
  );
  const scores = await score(call, pairs, true);
  return replies.map((_, i) =>
    prompts.map((_, j) => scores[i * prompts.length + j].logProbs.reduce((sum, each) => sum + each, 0)),
  );
}

export async function likeliest(
  call: Call,
  prompt: readonly number[],
  count: number,
  choice: OpenChoice,
): Promise<{ token: number; logProb: number }[]> {
  const { decoder, adapter, temperature } = call;
  const [{ work }, { vocabSize }] = [decoder, decoder.architecture];
  checkLength(decoder, prompt, 1);
  checkTokens(decoder, prompt);
  checkChoice(decoder, choice);
  const [path] = decoder.tree.visit([prompt]);
  await decoder.compute(path, adapter);
  const [logits] = await work.read([(await logitsOf(call, path.slice(-1))).logits, vocabSize]);
  const mask = maskOf(choice, vocabSize);
  const tokens = [...logits.keys()]
    .filter((token) => (mask[token >> 5] >> token) & 1)
    .sort((a, b) => logits[b] - logits[a]);
  const shifted = (token: number): number => (logits[token] - logits[tokens[0]]) / temperature;
  const logTotal = Math.log(tokens.reduce((sum, token) => sum + Math.exp(shifted(token)), 0));
  return tokens.slice(0, count).map((token) => ({ token, logProb: shifted(token) - logTotal }));
}
