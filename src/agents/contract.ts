/** All that the trainer, the metrics and the page know of a policy: it replies to a task in tokens that have text. */
import type { ChatMessage, Critique, Environment, Random, Task } from "../../envs/contract";
import type { Verdict } from "../../envs/play/reply";
import type { SettingTable, SettingValue, ValuesOf } from "../../envs/settings";
import type { Architecture } from "../model/lm/contract";
import type { OptimiserSettings } from "../model/optimiser";
import type { PolicyFactory, PolicyShape, PolicyState } from "../model/policy";
import type { CONTEXT } from "./context";
import type { Adapter, LanguageHost } from "./language/host";

export interface Token {
  readonly text: string;
  readonly part: "think" | "answer";
  /** What the token stands for in a reply, where the agent has a word for that. */
  readonly name?: string;
}

/** One number for each token of a reply. */
export interface TokenScores {
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
  readonly values: readonly number[];
}

/**
 * One reply, with the scores that the policy gave its own tokens. Replies differ in length. Most members are
 * seldom read, so an agent may work them out on demand.
 */
export interface Reply extends TokenScores {
  /** Numbered across the whole vocabulary. */
  readonly tokenIds: readonly number[];
  readonly tokens: readonly Token[];
  /** How many of the tokens are reasoning that says something. */
  readonly reasoningLength: number;
  /** The whole reply: a language model's as it wrote it, and phrases in RAGEN's format. */
  readonly text: string;
  /** The reasoning alone, where that is not its tokens with a space between them. */
  readonly reasoningText?: string;
  readonly actions: readonly string[];
  /** Whether it ran out of tokens, in its reasoning or its answer. */
  readonly cutOff?: boolean;
  /** The prompt that it answered, for a policy that reads a chat. */
  readonly messages?: readonly ChatMessage[];
  /** Reward that the reply loses for its form, beside the format penalty. */
  readonly cost?: number;
  /** The state that the actions start from. It differs from the prompt's where the reasoning is also a memory. */
  readonly noted: unknown;
  /** The same for two replies exactly if the policy read the same before them. */
  readonly promptKey: string;
  /** For each token, where its claims can be checked. `marks` are the stricter verdicts that the page shows. */
  readonly verdicts?: readonly Verdict[];
  readonly marks?: readonly Verdict[];
  /** For each token, where the task judges queries and beliefs. */
  readonly critiques?: readonly Critique[];
  /** Plain data by which the page can ask the agent about this reply. */
  readonly handle?: unknown;
}

/** An episode so far. An agent reads as much of it as its context holds. */
export interface History<Own extends Reply = Reply> {
  readonly state: unknown;
  /** Oldest first. The rewards include penalties. */
  readonly earlier: readonly { readonly reply: Own; readonly reward: number }[];
}

/** The derivatives of a loss by a reply's scores, token by token. Those left out are 0. */
export interface WeightedReply<Own extends Reply = Reply> {
  readonly reply: Own;
  readonly byLogProb?: readonly number[];
  readonly byEntropy?: readonly number[];
  readonly byValue?: readonly number[];
}

export interface Moved {
  /** Before clipping. If either is not finite, nothing has moved. */
  readonly gradientNorm: number;
  readonly criticGradientNorm: number;
  /** How the weights have blown up, if they have, as a clause. */
  readonly diverged?: string;
}

/** A token that the policy might have written. */
export interface Alternative {
  readonly text: string;
  readonly chance: number;
  readonly verdict: Verdict;
  readonly chosen: boolean;
}

export interface ContextToken {
  readonly role: "observation" | "start" | "reply" | "reward";
  readonly name: string;
  /** Absent for a blank, which is a token too. */
  readonly text?: string;
  readonly inLoss: boolean;
}

export interface ContextView {
  /** The tokens of each turn in the context, ending with the reply. */
  readonly turns: readonly (readonly ContextToken[])[];
  /** [layer][head][token of the reply][token before that one], for a policy that attends. */
  readonly attention?: number[][][][];
}

/** A policy in training. Losses are worked out elsewhere, and arrive as derivatives. */
export interface Agent<Own extends Reply = Reply> {
  readonly vocabularySize: number;
  /** The most tokens in one reply. */
  readonly longestReply: number;
  /** The entropy of a token of reasoning when all are equally likely, in nats. */
  readonly entropyCeiling: number;
  /** The most phrases in a reasoning and the most letters in one, so that the page can keep its type one size. */
  readonly reasoningSize: { readonly lines: number; readonly letters: number };
  /** The same for two states exactly if the policy could not tell them apart by looking. */
  appearance(task: Task, state: unknown): string;
  /** Reasons and then acts. A `temperature` takes the place of the run's for this call. */
  reply(task: Task, histories: readonly History<Own>[], random: Random, temperature?: number): Promise<Own[]>;
  /** Acts without reasoning afresh: reply i takes over the reasoning of `reasoned[i]`, and draws its own answer. */
  answerAfter?(
    task: Task,
    histories: readonly History<Own>[],
    reasoned: readonly Own[],
    random: Random,
    temperature: number,
  ): Promise<Own[]>;
  /** Scores replies again, under the policy as it is now or under the frozen one that it started as. */
  score(replies: readonly Own[], under: "policy" | "reference"): Promise<TokenScores[]>;
  /** [i][j] = log p(the reasoning of reply i | the prompt that `prompted[j]` answered) */
  crossScore(replies: readonly Own[], prompted: readonly Own[]): Promise<number[][]>;
  /** log p(each reply's reasoning), under the policy of step 0 with the problem hidden. It is for free text. */
  fluency?(replies: readonly Own[]): Promise<number[]>;
  /** The loss's gradient by every weight that is trained, without an update. */
  gradient(weighted: readonly WeightedReply<Own>[]): Promise<Float32Array>;
  update(weighted: readonly WeightedReply<Own>[], settings: OptimiserSettings): Promise<Moved>;
  /** What else might have stood at one token of a reply. */
  alternatives?(task: Task, handle: unknown, token: number): Promise<Alternative[]>;
  /** What the policy read, and attended to, for a reply. */
  context?(task: Task, handle: unknown): Promise<ContextView>;
  /** What it has trained, where its kind can `exportAdapter`. */
  adapter?(): Promise<Adapter & { architecture: Architecture }>;
  /** Only what it trains. */
  save(): Promise<PolicyState>;
  load(state: PolicyState): void;
  dispose(): void;
}

/** The networks of one backend. They are handed to an agent, so that listing the kinds loads no TensorFlow.js. */
export interface Networks {
  readonly create: PolicyFactory;
  initialWeights(shape: PolicyShape, random: Random): Float32Array;
  weightCount(shape: PolicyShape): number;
}

/** What a kind of policy is set up from. */
export interface Setup<Table extends SettingTable = SettingTable> {
  /** Its own settings, and those that every policy heeds. */
  readonly config: ValuesOf<Table & typeof CONTEXT> & {
    readonly blind: boolean;
    readonly temperature: number;
  };
  readonly env: Environment;
  /** The task, in a sentence or two. */
  readonly summary: string;
}

/** What a kind of policy can do. The page and the commands ask this, and never which kind it is. */
export interface Abilities {
  /**
   * Train a step in milliseconds, so that looking back replays it. A policy that cannot has the record and the
   * checkpoint of every step kept, gives up its step on a pause, and trains one run at a time.
   */
  readonly replay: boolean;
  /** Start as soon as it is chosen. One that cannot is a download and much memory, so it waits for the user. */
  readonly startUnasked: boolean;
  /** Write phrases from the environment's grammar. One that cannot writes free text. */
  readonly writePhrases: boolean;
  /** Read earlier turns of its episode, as `context.mode` says. */
  readonly readEarlierTurns: boolean;
  /** Hand over what it has trained as a LoRA adapter, through `Agent.adapter`. */
  readonly exportAdapter: boolean;
}

interface Kind<Table extends SettingTable> {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly can: Abilities;
  /** Its own settings, under their full paths. */
  readonly settings: Table;
  /** Values that changing to it brings, unless others are given outright. */
  readonly brings?: Readonly<Record<string, SettingValue>>;
  /** Why it cannot work with these settings, if it cannot. */
  conflict?(setup: Setup<Table>): string | undefined;
  /** What tells its base policy from others of this environment, as parts of a file's name. */
  baseOptions(setup: Setup<Table>): string[];
  /** Its network, if that is one of `Networks` that WebGPU can run. */
  shape?(setup: Setup<Table>): PolicyShape;
}

/** A kind whose base policy is made here, by imitating the environment's teacher. */
export interface WarmStartedKind<Table extends SettingTable = SettingTable> extends Kind<Table> {
  readonly pretrained?: false;
  weightCount(setup: Setup<Table>, networks: Networks): number;
  /** Makes the base policy that RL starts from. `steps` is how long the environment suggests. */
  warmStart(
    setup: Setup<Table>,
    networks: Networks,
    steps: number,
    onProgress?: (done: number, total: number) => void,
  ): Promise<Float32Array>;
  open(setup: Setup<Table>, networks: Networks, weights: Float32Array): Agent;
}

/** Where base policies come from, and who hears of one being made. */
export interface BaseFiles {
  /** Reads a shipped file of `public/base`, such as `sokoban-v1.bin`. */
  read(file: string): Promise<Uint8Array>;
  /** Keeps the base policies that are not shipped, so that each is warm-started once. */
  readonly cache?: {
    get(key: string): Promise<Uint8Array | undefined>;
    set(key: string, bytes: Uint8Array): Promise<void>;
  };
  /** A language model's warm start gives its loss at some steps, in nats a token. */
  onWarmStart?(done: number, total: number, loss?: number): void;
}

/** An agent before its first step. */
export interface StartedAgent {
  readonly agent: Agent;
  /** How many weights it trains. */
  readonly weightCount: number;
  /** Tells what it started from apart from anything else. */
  readonly baseHash: string;
}

/** A kind whose base policy is a model from elsewhere. It needs neither a grammar nor a teacher. */
export interface PretrainedKind<Table extends SettingTable = SettingTable> extends Kind<Table> {
  readonly pretrained: true;
  open(
    setup: Setup<Table>,
    host: LanguageHost,
    random: Random,
    files?: Partial<BaseFiles>,
  ): Promise<StartedAgent>;
}

/** What a folder of `agents` exports, and `policy` chooses among. */
export type PolicyKind<Table extends SettingTable = SettingTable> =
  WarmStartedKind<Table> | PretrainedKind<Table>;
