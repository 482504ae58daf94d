/** Writes replies side by side, a token at a time. A reply that has ended leaves the batch. */
import type { Choice, ScoredPassage, Writer } from "./contract";
import { nodesOf } from "./chunk";
import type { OpenChoice } from "./choices";
import { ask, headRows, type Call } from "./head";
import { checkChoice, checkLength, checkTokens } from "./passages";
import { batches, type TokenScore } from "./cache";
import { FORCED, remember, scoresOf } from "./scoring";

/** The largest single-precision number below 1. */
const LAST_UNIFORM = 1 - 2 ** -24;

class Draft {
  readonly sequence: number[];
  readonly choices: Choice[] = [];
  readonly tokens: number[] = [];
  readonly scores: TokenScore[] = [];
  /** The draw that its writer waits for. */
  pending?: { readonly choice: OpenChoice; readonly uniform: number };

  constructor(
    private readonly call: Call,
    private readonly writer: Writer,
  ) {
    checkLength(call.decoder, writer.prompt, 1);
    checkTokens(call.decoder, writer.prompt);
    this.sequence = [...writer.prompt];
  }

  get reply(): ScoredPassage {
    return {
      prompt: this.writer.prompt,
      tokens: this.tokens,
      choices: this.choices,
      ...scoresOf(this.scores),
    };
  }

  append(token: number, choice: Choice, score: TokenScore): void {
    this.sequence.push(token);
    this.tokens.push(token);
    this.choices.push(choice);
    this.scores.push(score);
  }

  /** Follows the writer up to its next draw, or to the end. */
  advance(): void {
    const { decoder } = this.call;
    const [{ prompt }, { tokens }] = [this.writer, this];
    this.pending = undefined;
    for (let move; !this.pending && (move = this.writer.next(tokens));) {
      checkLength(decoder, prompt, tokens.length + ("force" in move ? move.force.length : 1));
      if ("force" in move) {
        checkTokens(decoder, move.force);
        for (const token of move.force) this.append(token, "forced", FORCED);
      } else {
        checkChoice(decoder, move.draw);
        this.pending = { choice: move.draw, uniform: Math.min(move.uniform, LAST_UNIFORM) };
      }
    }
  }
}

async function drawNext(call: Call, drafts: readonly Draft[], greedy: boolean): Promise<void> {
  const paths = call.decoder.tree.visit(drafts.map(({ sequence }) => sequence));
  await call.decoder.compute(nodesOf(paths), call.adapter, !greedy);
  const questions = drafts.map(({ pending }, i) => ({
    ...pending!,
    ...(greedy && { uniform: -1 }),
    node: paths[i].at(-1)!,
  }));
  (await ask(call, questions, !greedy)).forEach((answer, i) => {
    remember(call, { ...questions[i], token: answer.token }, answer);
    drafts[i].append(answer.token, questions[i].choice, answer);
    drafts[i].advance();
  });
}

export async function sample(
  call: Call,
  writers: readonly Writer[],
  greedy: boolean,
): Promise<ScoredPassage[]> {
  const [{ capacity }, { vocabSize }] = [call.decoder.tree, call.decoder.architecture];
  const drafts = writers.map((writer) => new Draft(call, writer));
  // A wave's prompts leave half of the cache for its replies.
  for (let wave of batches(drafts, capacity / 2, headRows(vocabSize))) {
    for (const draft of wave) draft.advance();
    while ((wave = wave.filter(({ pending }) => pending)).length > 0)
      await drawNext(call, batches(wave, capacity)[0], greedy);
  }
  return drafts.map(({ reply }) => reply);
}
