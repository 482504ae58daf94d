import type { ChatMessage, CheckedClaim } from "../../../envs/contract";
import type { Verdict } from "../../../envs/play/reply";
import type { Passage, ScoredPassage, Scores, WeightedPassage } from "../../model/lm/contract";
import type { Reply, Token, TokenScores, WeightedReply } from "../contract";
import type { Composer } from "./Composer";
import type { Prompt } from "./prompt";
import type { Vocabulary } from "./vocabulary";

/** A reply as the network reads it. */
export interface LanguageHandle {
  readonly passage: Required<Passage>;
  /** Where among the passage's tokens those of the reply lie. The others were forced, and are in no loss. */
  readonly drawn: readonly number[];
}

export function drawnScores({ drawn }: LanguageHandle, scores: Scores): TokenScores {
  const [logProbs, entropies, values] = [scores.logProbs, scores.entropies, scores.values].map((row) =>
    drawn.map((at) => row[at]),
  );
  return { logProbs, entropies, values };
}

export function weightedPassage({ reply, ...derivatives }: WeightedReply<LanguageReply>): WeightedPassage {
  const { passage, drawn } = reply.handle;
  const spread = (row?: readonly number[]): number[] | undefined => {
    if (!row) return undefined;
    const wide = passage.tokens.map(() => 0);
    drawn.forEach((at, t) => (wide[at] = row[t]));
    return wide;
  };
  const { byLogProb, byEntropy, byValue } = derivatives;
  return { ...passage, byLogProb: spread(byLogProb), byEntropy: spread(byEntropy), byValue: spread(byValue) };
}

export class LanguageReply implements Reply {
  readonly handle: LanguageHandle;
  readonly tokenIds: readonly number[];
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
  readonly values: readonly number[];
  readonly reasoningText: string;
  readonly reasoningLength: number;
  readonly actions: readonly string[];
  readonly cutOff: boolean;
  readonly promptKey: string;
  readonly messages: readonly ChatMessage[];
  private spelled?: Token[];

  constructor(
    readonly noted: unknown,
    readonly prompt: Prompt,
    private readonly composer: Composer,
    scored: ScoredPassage,
    private readonly vocabulary: Vocabulary,
    readonly cost: number,
    /** Finds the claims in a reasoning, where the task can. */
    private readonly claimsIn?: (reasoning: string, actions: readonly string[]) => readonly CheckedClaim[],
  ) {
    const { thought, answer } = composer;
    const { tokens, choices } = scored;
    const drawn = [...thought, ...answer].map(({ at }) => at);
    this.handle = { passage: { prompt: prompt.ids, tokens, choices }, drawn };
    this.tokenIds = drawn.map((at) => tokens[at]);
    ({
      logProbs: this.logProbs,
      entropies: this.entropies,
      values: this.values,
    } = drawnScores(this.handle, scored));
    this.reasoningText = composer.reasoning;
    this.reasoningLength = composer.reasoningLength;
    this.actions = composer.actions!;
    this.cutOff = composer.cutOff || composer.answerCutOff;
    this.promptKey = prompt.text;
    this.messages = prompt.messages;
  }

  /** Their texts carry their own spaces. */
  get tokens(): readonly Token[] {
    const parts = { think: this.composer.thought, answer: this.composer.answer };
    return (this.spelled ??= (["think", "answer"] as const).flatMap((part) =>
      this.composer.piecesOf(parts[part]).map((text) => ({ text, part })),
    ));
  }

  /** A token shares the verdict of the claim that it begins in. A reasoning without a claim is generic throughout. */
  get verdicts(): readonly Verdict[] | undefined {
    const claims = this.claimsIn?.(this.reasoningText, this.actions);
    if (!claims) return undefined;
    const said = this.tokens.slice(0, this.reasoningLength).map(({ text }) => text);
    // Spaces or a tag may come before the reasoning's first letter.
    let spelled = -said.join("").lastIndexOf(this.reasoningText);
    return this.tokens.map(({ text }, t) => {
      spelled += text.length;
      if (t >= this.reasoningLength) return "none";
      const at = spelled - text.trimStart().length;
      const claim = claims.find(({ from, to }) => from <= at && at < to);
      if (claim) return claim.holds ? "true" : "false";
      return claims.length === 0 ? "generic" : "none";
    });
  }

  get marks(): readonly Verdict[] | undefined {
    return this.verdicts;
  }

  /** The reasoning, with the token that ended it. */
  get thoughtIds(): readonly number[] {
    return this.tokenIds.slice(0, this.composer.thought.length);
  }

  /** All that followed the prompt, with any label that was put there for the model. */
  get text(): string {
    // The network never reads the end of the last action's name, where that left no choice.
    const unread = this.composer.answer.at(-1)?.ids.slice(1) ?? [];
    return this.vocabulary.text([...this.handle.passage.tokens, ...unread]);
  }
}
