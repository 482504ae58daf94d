import type { Drawing } from "./drawing";
import type { SettingTable, ValuesOf } from "./settings";

/** Uniform in [0, 1), always from a seeded stream. */
export type Random = () => number;

export type Awaitable<Value> = Value | Promise<Value>;

/** One categorical slot of an observation, with values 0 … size − 1. */
export interface Field {
  readonly name: string;
  readonly size: number;
  /** What each value is called where the page shows the transformer's context. By default, its number. */
  readonly values?: readonly string[];
}

/** A value for each field, or `BLANK`. */
export type Observation = readonly number[];

/** A token is a whole phrase. */
export interface Token {
  readonly text: string;
  /** A claim says something about this problem; a generic phrase would fit any; the rest is plain. */
  readonly kind: "claim" | "generic" | "plain";
  /** What the environment reads from the token. Wordings of one fact share it. */
  readonly meaning: number;
  /** The later place that follows this token, if not the next one. The number of places ends the reply. */
  readonly next?: number;
}

export interface Place {
  readonly name: string;
  readonly part: "think" | "answer";
  readonly tokens: readonly Token[];
}

/**
 * The tokens allowed at each place of a reply, reasoning first. What is allowed depends on the reply so
 * far, through `Token.next`, and never on the state: otherwise MI would measure the grammar.
 */
export type Grammar = readonly Place[];

/** An index into each place's tokens, or `BLANK` at the places that the reply skipped. */
export type Reply = readonly number[];

export const BLANK = -1;

export interface Outcome<State> {
  readonly state: State;
  readonly reward: number;
  /** Running out of turns or actions is the rollout's business, not a status. */
  readonly status: "ongoing" | "solved" | "failed";
}

export type Split = "train" | "heldOut";

/** A judgement of one token of a reply, for AReW: helpful, neutral or harmful. */
export type Critique = -1 | 0 | 1;

/** What an environment adds when the agent must ask for a hidden state and keep a belief about it. */
export interface Inquiry<State> {
  /** Copies the belief that a reply states into the state. It runs before the reply's actions. */
  remember(state: State, reply: Reply): State;
  /** One critique a place: belief tracking on reasoning, action selection on the answer. */
  critique(state: State, reply: Reply): readonly Critique[];
  /** The same problem, with every reply to a query withheld. */
  blank(state: State): State;
  /** The same problem, with an exact updater keeping the belief in the agent's place. */
  withExactBelief(state: State): State;
  /** The agent's belief beside the truth, one entry for each thing unknown. All numbers lie in [0, 1]. */
  belief(state: State): readonly { name: string; believed: number; truth: number }[];
  /** How close the belief is to the truth, in [0, 1]. */
  closeness(state: State): number;
}

/** A symbol of a grid. */
export interface Brush {
  readonly symbol: string;
  readonly name: string;
  /** Present if the symbol stands for two others in one cell. */
  readonly layers?: readonly [ground: string, piece: string];
}

/** How a user changes a problem, as text. */
export interface Editor<State> {
  readonly hint: string;
  /** Present if the text is a grid of these symbols, so that the page can offer painting. */
  readonly palette?: readonly Brush[];
  write(state: State): string;
  /** Throws an error that says what to fix. With `anyWords`, it is for a policy that reads text and not fields. */
  read(text: string, anyWords?: boolean): State;
}

/** A worked example. Its reasoning is one line. */
export interface Example {
  readonly problem: string;
  readonly reasoning: string;
  /** The actions, with `||` between them. */
  readonly answer: string;
}

/** A reasoning of one line and its answer, or the whole text of a free reply. */
export type Demonstration = Omit<Example, "problem"> | string;

/** One message of a chat. */
export interface ChatMessage {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

/** A stretch of free reasoning that says something about the problem. `to` is the first letter after it. */
export interface CheckedClaim {
  readonly from: number;
  readonly to: number;
  readonly holds: boolean;
}

/** What a language model is told of a task, unless the user writes something else. */
export interface Briefing<State> {
  /** By default, the task's summary and the form of a reply. */
  readonly instruction?: string;
  readonly examples?: readonly Example[];
  /** The state in words, where a small model cannot read what `describe` gives. */
  problem?(state: State): string;
  /** The state as a chat, in place of `problem`. It ends with the user's message. */
  messages?(state: State): readonly ChatMessage[] | undefined;
  /** A reply to imitate, if this state has one. Only the warm start calls it. By default, the teacher's phrases. */
  teach?(state: State, random: Random): Demonstration | undefined;
  /** The problems likeliest not to fit in the model. */
  longest?(): readonly State[];
  /** The claims in a reasoning, in order. One that makes none counts as generic. */
  claims?(state: State, reasoning: string, actions: readonly string[]): readonly CheckedClaim[];
}

/** The rules of a task, as text: all that the trainer needs. States are plain data, and no method changes one. */
export interface Task<State = unknown> {
  /** Stands in for its definition's, where settings have made it another task. */
  readonly summary?: string;
  readonly horizon: { readonly turns: number; readonly actionsPerTurn: number; readonly actions: number };
  /** These and `choices` match ignoring case, and unknown actions are dropped. Without names, any text is an action. */
  readonly actionNames?: readonly string[];
  /** Draws a problem within reach. All episodes of a group begin from this one state. */
  start(split: Split, random: Random): Awaitable<State>;
  /** Draws a training problem that the policy cannot solve, where the environment has such. */
  startOutOfReach?(random: Random): State;
  /** Runs one action. Without `actionNames`, text that makes no sense is an ordinary move, never an exception. */
  act(state: State, action: string, random: Random): Awaitable<Outcome<State>>;
  /** The state as the text that a language model would be shown. */
  describe(state: State): string;
  /** Without a drawing, the page shows `describe`. */
  draw?(state: State): Drawing;
  /** The actions that a person gets buttons for, and a language model draws from. By default, `actionNames`. */
  choices?(state: State): readonly string[];
  /** Every problem of a split, where there are only so many. */
  problems?(split: Split): readonly State[];
  /** Where a problem comes from, for messages, as "line 7 of words.csv". */
  locate?(state: State): string;
  /** What reward functions are given of a problem that is a row of data. They then take the place of its grader. */
  row?(state: State): {
    readonly prompt: string | readonly ChatMessage[];
    readonly columns: Readonly<Record<string, unknown>>;
  };
  /** Set where `act` cannot tell a right answer, so that the first reward function says what success is. */
  readonly ungraded?: boolean;
  /** Has `play` play an episode from each start, for a task that cannot always hold them all at once. */
  conduct?<Episode>(
    starts: readonly State[],
    play: (starts: readonly State[]) => Promise<Episode[]>,
  ): Promise<Episode[]>;
  readonly briefing?: Briefing<State>;
  readonly editor?: Editor<State>;
  readonly inquiry?: Inquiry<State>;
}

/** What only a policy of phrases needs of a task: fields to see, a grammar to reply in, a teacher and checks. */
export interface PhraseCodec<State = unknown> {
  /** When a claim about a move is ticked, in a sentence or two for the user. */
  readonly claimRule?: string;
  readonly fields: readonly Field[];
  readonly grammar: Grammar;
  observe(state: State): Observation;
  /** The actions that a reply's answer spells, as they stand between `<answer>` tags. */
  actions(state: State, reply: Reply): readonly string[];
  /** The whole reply as text, where that may depart from RAGEN's format. Call `replyText`, not this. */
  text?(state: State, reply: Reply): string;
  /** Whether the claim at `place` is true. It is asked only of claim tokens. */
  check(state: State, reply: Reply, place: number): boolean;
  /**
   * Whether the claim at `place` announces a move that cannot happen, as into a wall. The page crosses such a
   * claim even where `check`, which metrics and rewards read, accepts it for matching the answer.
   */
  isBlocked?(state: State, reply: Reply, place: number): boolean;
  /** A noisy demonstration. Only the warm start calls it. */
  teach(state: State, random: Random): Reply;
  /** A state to demonstrate on. By default these are the states of the teacher's own episodes. */
  teachingState?(random: Random): State;
}

/** A task that every kind of policy can play. The small ones take thousands of actions a step, so it never waits. */
export interface Environment<State = unknown> extends Task<State>, PhraseCodec<State> {
  start(split: Split, random: Random): State;
  act(state: State, action: string, random: Random): Outcome<State>;
}

/** What an environment's folder exports, and the registry lists. */
export interface EnvironmentDefinition<Table extends SettingTable = SettingTable> {
  /** Raised whenever the rules, the fields or the grammar change. Runs record it. */
  readonly version: number;
  readonly title: string;
  /** What one problem is called, as in "Which board was that?". */
  readonly noun: string;
  /** The task, in a sentence or two for someone about to play it. */
  readonly summary: string;
  /** Its own settings, under their full paths, such as `frozenLake.slip`. */
  readonly settings: Table;
  /** Adam steps of the warm start. */
  readonly warmStartSteps: number;
  /** Set where it needs a file or a server of the user's, so that the page does not offer it. */
  readonly unlisted?: boolean;
  /** Cheap, since a live change of setting calls it again. Throws a clear error for impossible settings. */
  create(values: ValuesOf<Table>): Environment;
}
