import { mean } from "simple-statistics";
import { BLANK, type Environment, type Random } from "../../../envs/contract";
import { vocabularySize } from "../../../envs/phrases/grammar";
import { marks } from "../../../envs/play/reply";
import type { OptimiserSettings } from "../../model/optimiser";
import { freshState, type Policy, type PolicyShape, type PolicyState, type Prompt } from "../../model/policy";
import type {
  Agent,
  Alternative,
  ContextView,
  History,
  Moved,
  Networks,
  TokenScores,
  WeightedReply,
} from "../contract";
import { finishReplies } from "./finishReplies";
import { PhraseReply, tokenScores, weightedTurn, type PhraseHandle } from "./PhraseReply";
import { contextTokens } from "./contextTokens";
import type { PhraseSetup } from "./settings";

/** Weights this many times the size of the base policy's have blown up: every softmax is saturated. */
const DIVERGED_GROWTH = 5;

/**
 * A network that sees a state as numbered fields, and picks one phrase at each place of a grammar. Its task
 * must be a whole `Environment`, which brings both.
 */
export class PhraseAgent implements Agent<PhraseReply> {
  readonly vocabularySize: number;
  readonly longestReply: number;
  readonly entropyCeiling: number;
  readonly reasoningSize: Agent["reasoningSize"];
  private readonly policy: Policy;
  private readonly reference: Policy;
  private readonly baseNorm: number;

  constructor(
    private readonly setup: PhraseSetup,
    private readonly shape: PolicyShape,
    networks: Networks,
    weights: Float32Array,
  ) {
    const { grammar } = setup.env;
    const { temperature } = setup.config;
    const thinking = grammar.filter((place) => place.part === "think");
    this.vocabularySize = vocabularySize(grammar);
    this.longestReply = grammar.length;
    this.entropyCeiling = mean(thinking.map((place) => Math.log(place.tokens.length)));
    const letters = thinking.map(({ tokens }) => Math.max(...tokens.map(({ text }) => text.length)));
    this.reasoningSize = { lines: thinking.length, letters: Math.max(...letters) };
    this.policy = networks.create(shape, freshState(weights), { temperature });
    this.reference = networks.create(shape, freshState(weights), { temperature });
    this.baseNorm = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
  }

  appearance(env: Environment, state: unknown): string {
    return env.observe(state).join();
  }

  async reply(
    env: Environment,
    histories: readonly History<PhraseReply>[],
    random: Random,
    temperature?: number,
  ): Promise<PhraseReply[]> {
    const prompts = histories.map((history) => this.promptOf(env, history));
    const sampled = await this.policy.sample(prompts, random, temperature);
    return sampled.map((turn, i) => new PhraseReply(env, histories[i].state, turn));
  }

  async answerAfter(
    env: Environment,
    histories: readonly History<PhraseReply>[],
    reasoned: readonly PhraseReply[],
    random: Random,
    temperature: number,
  ): Promise<PhraseReply[]> {
    const begun = histories.map((history, i) => ({
      ...this.promptOf(env, history),
      reply: reasoned[i].reasoning,
    }));
    const sharpness = this.setup.config.temperature / temperature;
    const turns = await finishReplies(this.policy, env.grammar, begun, sharpness, random);
    return turns.map((turn, i) => new PhraseReply(env, histories[i].state, turn));
  }

  async score(replies: readonly PhraseReply[], under: "policy" | "reference"): Promise<TokenScores[]> {
    return (await this[under].score(replies.map(({ turn }) => turn))).map(tokenScores);
  }

  crossScore(replies: readonly PhraseReply[], prompted: readonly PhraseReply[]): Promise<number[][]> {
    return this.policy.crossScore(
      prompted.map(({ turn }) => turn),
      replies.map(({ reasoning }) => reasoning),
    );
  }

  gradient(weighted: readonly WeightedReply<PhraseReply>[]): Promise<Float32Array> {
    return this.policy.gradient(weighted.map(weightedTurn));
  }

  async update(weighted: readonly WeightedReply<PhraseReply>[], settings: OptimiserSettings): Promise<Moved> {
    const { weightNorm, ...norms } = await this.policy.update(weighted.map(weightedTurn), settings);
    const growth = weightNorm / this.baseNorm;
    if (growth <= DIVERGED_GROWTH) return norms;
    return { ...norms, diverged: `the weights have grown to ${growth.toFixed(0)} times their size` };
  }

  async alternatives(env: Environment, handle: PhraseHandle, token: number): Promise<Alternative[]> {
    const { state, reply, ...prompt } = handle;
    const place = [...reply.keys()].filter((each) => reply[each] !== BLANK)[token];
    const { tokens } = env.grammar[place];
    const scored = await this.policy.score(
      tokens.map((_, i) => ({ ...prompt, reply: reply.with(place, i) })),
    );
    return tokens.map(({ text }, i) => ({
      text,
      chance: Math.exp(scored[i].logProbs[place]),
      verdict: marks(env, state, scored[i].reply)[place],
      chosen: i === reply[place],
    }));
  }

  async context(env: Environment, handle: PhraseHandle): Promise<ContextView> {
    const turns = contextTokens(env, handle, this.setup.config["context.mode"] === "transcript");
    return { turns, attention: await this.policy.attention?.(handle) };
  }

  save(): Promise<PolicyState> {
    return this.policy.save();
  }

  load(state: PolicyState): void {
    this.policy.load(state);
  }

  dispose(): void {
    this.policy.dispose();
    this.reference.dispose();
  }

  /** The state, and as many of the turns so far as the context holds. */
  private promptOf(env: Environment, { state, earlier }: History<PhraseReply>): Prompt {
    const observation = this.setup.config.blind ? env.fields.map(() => BLANK) : env.observe(state);
    const remembered = Math.min(earlier.length, (this.shape.transformer?.turns ?? 1) - 1);
    if (remembered === 0) return { observation };
    const turns = earlier.slice(-remembered).map(({ reply: { turn }, reward }) => {
      return { observation: turn.observation, reply: turn.reply, reward };
    });
    return { observation, earlier: turns };
  }
}
