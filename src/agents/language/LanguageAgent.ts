import type { Random, Task } from "../../../envs/contract";
import type { AdapterShape, Architecture, CallOptions, LanguageNetwork } from "../../model/lm/contract";
import type { OptimiserSettings } from "../../model/optimiser";
import type { PolicyState } from "../../model/policy";
import { stream } from "../../rl/random";
import type { Agent, Alternative, History, Moved, TokenScores, WeightedReply } from "../contract";
import { Composer } from "./Composer";
import type { Adapter, LanguageHost, Tokenizer } from "./host";
import { drawnScores, LanguageReply, weightedPassage, type LanguageHandle } from "./LanguageReply";
import { refuseTooLong } from "./length";
import { legalActions, problemText, type Prompter } from "./prompt";
import type { LanguageSetup } from "./settings";
import { Vocabulary } from "./vocabulary";

const ALTERNATIVES = 12;
const LETTERS_A_LINE = 48;
const LETTERS_A_TOKEN = 6;

type Histories = readonly History<LanguageReply>[];

const reasoningOf = ({ tokenIds, reasoningLength }: LanguageReply): { tokens: number[] } => ({
  tokens: tokenIds.slice(0, reasoningLength),
});

export interface LanguageParts {
  readonly shape: AdapterShape;
  readonly architecture: Architecture;
  readonly tokenizer: Tokenizer;
  readonly network: LanguageNetwork;
  readonly prompter: Prompter;
  readonly longestReply: number;
  readonly host: LanguageHost;
}

/** A pretrained model with a LoRA adapter. It reads a task as a chat, and reasons over its whole vocabulary. */
export class LanguageAgent implements Agent<LanguageReply> {
  readonly vocabularySize: number;
  readonly longestReply: number;
  readonly entropyCeiling: number;
  readonly reasoningSize: Agent["reasoningSize"];
  private readonly network: LanguageNetwork;
  private readonly vocabulary: Vocabulary;
  private readonly options: CallOptions;

  constructor(
    private readonly setup: LanguageSetup,
    private readonly parts: LanguageParts,
  ) {
    const { temperature, "lm.maxTokens": maxTokens } = setup.config;
    this.vocabularySize = parts.architecture.vocabSize;
    this.longestReply = parts.longestReply;
    this.entropyCeiling = Math.log(this.vocabularySize);
    this.reasoningSize = {
      lines: Math.ceil((maxTokens * LETTERS_A_TOKEN) / LETTERS_A_LINE),
      letters: LETTERS_A_LINE,
    };
    this.network = parts.network;
    this.vocabulary = new Vocabulary(parts.tokenizer);
    this.options = { temperature, between: () => parts.host.between?.() };
  }

  appearance(task: Task, state: unknown): string {
    const messages = task.briefing?.messages?.(state);
    return messages ? JSON.stringify(messages) : problemText(task, state);
  }

  reply(task: Task, histories: Histories, random: Random, temperature?: number): Promise<LanguageReply[]> {
    return this.write(task, histories, random, temperature);
  }

  answerAfter(
    task: Task,
    histories: Histories,
    reasoned: readonly LanguageReply[],
    random: Random,
    temperature: number,
  ): Promise<LanguageReply[]> {
    return this.write(task, histories, random, temperature, reasoned);
  }

  async score(replies: readonly LanguageReply[], under: "policy" | "reference"): Promise<TokenScores[]> {
    const passages = replies.map(({ handle }) => handle.passage);
    const scores = await this.network.score(passages, { ...this.options, reference: under === "reference" });
    return replies.map(({ handle }, i) => drawnScores(handle, scores[i]));
  }

  crossScore(replies: readonly LanguageReply[], prompted: readonly LanguageReply[]): Promise<number[][]> {
    return this.network.crossScore(
      prompted.map(({ handle }) => handle.passage.prompt),
      replies.map(reasoningOf),
      this.options,
    );
  }

  async fluency(replies: readonly LanguageReply[]): Promise<number[]> {
    const scores = await this.network.crossScore(
      [this.parts.prompter.withoutProblem()],
      replies.map(reasoningOf),
      { ...this.options, temperature: 1, reference: true },
    );
    return scores.flat();
  }

  gradient(weighted: readonly WeightedReply<LanguageReply>[]): Promise<Float32Array> {
    return this.network.gradient(weighted.map(weightedPassage), this.options);
  }

  update(weighted: readonly WeightedReply<LanguageReply>[], settings: OptimiserSettings): Promise<Moved> {
    return this.network.update(weighted.map(weightedPassage), settings, this.options);
  }

  /** The likeliest few, and the one that was drawn. */
  async alternatives(_task: Task, { passage, drawn }: LanguageHandle, token: number): Promise<Alternative[]> {
    const at = drawn[token];
    const [chosen, choice] = [passage.tokens[at], passage.choices[at]];
    if (choice === "forced") return [];
    const before = [...passage.prompt, ...passage.tokens.slice(0, at)];
    const listed = await this.network.likeliest(before, ALTERNATIVES, { ...this.options, choice });
    if (!listed.some((each) => each.token === chosen)) {
      const [{ logProbs }] = await this.network.score([passage], this.options);
      listed.push({ token: chosen, logProb: logProbs[at] });
    }
    return listed.map((each) => ({
      text: this.vocabulary.name(each.token),
      chance: Math.exp(each.logProb),
      verdict: "none",
      chosen: each.token === chosen,
    }));
  }

  async adapter(): Promise<Adapter & { architecture: Architecture }> {
    const { architecture, shape } = this.parts;
    return { architecture, shape, weights: (await this.save()).weights };
  }

  save(): Promise<PolicyState> {
    return this.network.save();
  }

  load(state: PolicyState): void {
    this.network.load(state);
  }

  /** The model's memory is its host's, and an adapter holds none between calls. */
  dispose(): void {}

  private async write(
    task: Task,
    histories: Histories,
    random: Random,
    temperature = this.options.temperature,
    reasoned?: readonly LanguageReply[],
  ): Promise<LanguageReply[]> {
    const { vocabulary, setup, parts } = this;
    const { config } = setup;
    const prompts = histories.map((history) => parts.prompter.promptFor(task, history));
    for (const [i, { ids }] of prompts.entries())
      refuseTooLong(ids.length, this.longestReply, parts.architecture, task.locate?.(histories[i].state));

    // Each reply has a stream of its own, so the order in which the network works on them cannot matter.
    const composers = histories.map(({ state }, i) => {
      const form = { config, vocabulary, legal: legalActions(task, state), ...task.horizon };
      return new Composer(prompts[i].ids, form, stream(random(), "reply", i), reasoned?.[i].thoughtIds);
    });
    const showDrafts = (): void =>
      parts.host.onDrafts?.(
        composers.map(({ reasoning, actions }, i) => {
          const claims = actions && task.briefing?.claims?.(histories[i].state, reasoning, actions);
          return { problem: prompts[i].problem, text: reasoning, done: !!actions, claims };
        }),
      );
    const between = (): void | Promise<void> => (showDrafts(), parts.host.between?.());
    const scored = await this.network.sample(composers, { temperature, between });
    showDrafts();

    return composers.map((composer, i) => {
      const cost = composer.cutOff ? config["lm.cutOffPenalty"] : 0;
      const { state } = histories[i];
      const claimsIn = task.briefing?.claims?.bind(task.briefing, state);
      return new LanguageReply(state, prompts[i], composer, scored[i], vocabulary, cost, claimsIn);
    });
  }
}
