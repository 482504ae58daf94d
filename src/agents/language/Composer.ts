import type { Random } from "../../../envs/contract";
import type { Choice, Move, Writer } from "../../model/lm/contract";
import { actionsOf, after, ANSWER, SEPARATOR } from "./examples";
import { freeActions, readFreeReply } from "./freeReply";
import { repliesFreely, type LanguageSetup } from "./settings";
import type { Vocabulary } from "./vocabulary";

/** Yields moves, and is sent all the tokens so far after each. */
type Script<Result> = Generator<Move, Result, readonly number[]>;

/** A token that the model drew. */
export interface Drawn {
  /** Among all the tokens that follow the prompt, forced ones included. */
  readonly at: number;
  /** It, and then any tokens that it leaves no choice about, as the rest of an action's name. */
  readonly ids: number[];
}

export interface ReplyForm {
  readonly config: LanguageSetup["config"];
  readonly vocabulary: Vocabulary;
  readonly legal: readonly string[];
  readonly actionsPerTurn: number;
}

const asWords = (text: string): string => ` ${text.toLowerCase()}`.replace(/[^\p{L}\p{N}]+/gu, " ");

/** The action whose name begins a word first. Of two that begin at one place, it is the longer. */
export function namedFirst(text: string, legal: readonly string[]): string[] {
  return legal
    .map((action) => ({ action, at: asWords(text).indexOf(asWords(action)) }))
    .filter(({ action, at }) => at >= 0 && asWords(action) !== " ")
    .sort((a, b) => a.at - b.at || b.action.length - a.action.length)
    .slice(0, 1)
    .map(({ action }) => action);
}

/** How many of these pieces of a text begin before its letter `end`. */
function piecesBefore(pieces: readonly string[], end: number): number {
  let count = 0;
  for (let spelled = 0; spelled < end; count++) spelled += pieces[count].length;
  return count;
}

/** Leads the model through one reply: a line of reasoning and then its answer, or a whole message of its own. */
export class Composer implements Writer {
  readonly thought: Drawn[] = [];
  readonly answer: Drawn[] = [];
  /** Whether the reasoning, or a free reply, ran out of tokens before it ended. */
  cutOff = false;
  /** The same of an answer on a line of its own. */
  answerCutOff = false;
  /** How many tokens of the thought say something. */
  reasoningLength = 0;
  /** Set when the reply is finished. */
  actions?: string[];
  private readonly isFree: boolean;
  private readonly script: Script<void>;

  constructor(
    readonly prompt: readonly number[],
    private readonly form: ReplyForm,
    private readonly random: Random,
    /** The tokens of a reasoning to take over, in place of writing one. */
    private readonly given?: readonly number[],
  ) {
    this.isFree = repliesFreely(form.config);
    this.script = this.isFree ? this.composeFreely() : this.composeLines();
  }

  next(tokens: readonly number[]): Move | undefined {
    const { done, value } = this.script.next(tokens);
    return done ? undefined : value;
  }

  /** What the reasoning says so far. */
  get reasoning(): string {
    const text = this.textOf(this.thought);
    return this.isFree ? readFreeReply(text).reasoning : text;
  }

  /** What each token adds to one part of the reply. */
  piecesOf(part: readonly Drawn[]): string[] {
    return this.form.vocabulary.pieces(part.map(({ ids }) => ids)).map((piece) => this.withinPart(piece));
  }

  private textOf(part: readonly Drawn[]): string {
    return this.withinPart(this.form.vocabulary.text(part.flatMap(({ ids }) => ids))).trim();
  }

  /** The token that ends a line may spell more after it. */
  private withinPart(text: string): string {
    return this.isFree ? text : text.split("\n")[0];
  }

  /** All is written as thought, and what follows a closing tag then becomes the answer. */
  private *composeFreely(): Script<void> {
    const { config, actionsPerTurn } = this.form;
    const ending = this.given && (yield* this.takeOver(this.given));
    this.cutOff = (ending ?? (yield* this.write(this.thought, config["lm.maxTokens"]))) === undefined;
    const pieces = this.piecesOf(this.thought);
    const text = pieces.join("");
    const { reasoningEnd, thoughtEnd } = readFreeReply(text);
    if (thoughtEnd) this.answer.push(...this.thought.splice(piecesBefore(pieces, thoughtEnd)));
    this.reasoningLength = piecesBefore(pieces, reasoningEnd);
    this.actions = this.reasonedEnough() ? freeActions(text, actionsPerTurn) : [];
  }

  private *composeLines(): Script<void> {
    const { config, vocabulary, legal } = this.form;
    const last = yield* this.given
      ? this.takeOver(this.given)
      : this.write(this.thought, config["lm.maxTokens"]);
    this.cutOff = last === undefined;
    // The token that ends the line counts only if it says something too, as ".\n" does.
    const silentEnd = !this.cutOff && this.textOf(this.thought.slice(-1)) === "";
    this.reasoningLength = this.reasoning ? this.thought.length - Number(silentEnd) : 0;
    const messageEnded = last !== undefined && vocabulary.isSpecial(last);
    const newLine = this.cutOff || messageEnded ? "\n" : "";
    if (!this.reasonedEnough()) {
      this.actions = [];
    } else if (config["lm.action"] === "named-first") {
      this.actions = namedFirst(this.reasoning, legal);
    } else if (config["lm.action"] === "drawn" && legal.length > 0) {
      yield { force: vocabulary.encode(newLine + ANSWER) };
      this.actions = yield* this.drawActions();
    } else if (config["lm.action"] === "number") {
      // Digits are tokens without a space, so after a space little else is likely.
      yield { force: vocabulary.encode(`${newLine}${ANSWER} `) };
      this.actions = [yield* this.writeAnswer()].filter(Boolean);
    } else if (messageEnded) {
      this.actions = [];
    } else {
      if (newLine) yield { force: vocabulary.encode(newLine) };
      this.actions = yield* this.writeActions();
    }
  }

  private reasonedEnough(): boolean {
    const least = this.form.config["lm.minWords"];
    return least === 0 || (!this.cutOff && (this.reasoning.match(/\S+/g)?.length ?? 0) >= least);
  }

  private *draw(part: Drawn[], choice: Exclude<Choice, "forced">): Script<number> {
    const tokens = yield { draw: choice, uniform: this.random() };
    const at = tokens.length - 1;
    part.push({ at, ids: [tokens[at]] });
    return tokens[at];
  }

  private endsPart(id: number): boolean {
    return this.isFree ? this.form.vocabulary.isSpecial(id) : this.form.vocabulary.endsLine(id);
  }

  /** Gives the token that ended the part, or nothing if none did in time. */
  private *write(part: Drawn[], most: number): Script<number | undefined> {
    while (part.length < most) {
      const id = yield* this.draw(part, "any");
      if (this.endsPart(id)) return id;
    }
    return undefined;
  }

  private *takeOver(given: readonly number[]): Script<number | undefined> {
    yield { force: given };
    this.thought.push(...given.map((id, at) => ({ at, ids: [id] })));
    return given.slice(-1).find((id) => this.endsPart(id));
  }

  private *writeAnswer(): Script<string> {
    const last = yield* this.write(this.answer, this.form.config["lm.maxAnswerTokens"]);
    this.answerCutOff = last === undefined;
    return this.textOf(this.answer);
  }

  /** An answer that lacks its label or its end has no actions. */
  private *writeActions(): Script<string[]> {
    const line = yield* this.writeAnswer();
    return this.answerCutOff ? [] : actionsOf(after(ANSWER, line) ?? "");
  }

  /** Each action is followed by the end of the message or, while the turn allows another, by the separator. */
  private *drawActions(): Script<string[]> {
    const { vocabulary, legal, actionsPerTurn } = this.form;
    const endings = [[vocabulary.endOfMessage], vocabulary.encode(` ${SEPARATOR}`)];
    const actions: string[] = [];
    for (;;) {
      const options = endings
        .slice(0, actions.length + 1 < actionsPerTurn ? 2 : 1)
        .flatMap((ending) => legal.map((action) => [...vocabulary.encode(` ${action}`), ...ending]));
      const { index, rest } = yield* this.drawAmong(options);
      actions.push(legal[index % legal.length]);
      if (index < legal.length) return actions;
      if (rest.length > 0) yield { force: rest };
    }
  }

  /** Draws wherever the options part. `rest` is the end of the chosen one, which the model has not yet read. */
  private *drawAmong(options: readonly (readonly number[])[]): Script<{ index: number; rest: number[] }> {
    let left = options;
    let rest: number[] = [];
    for (let at = 0; left.every((ids) => at < ids.length); at++) {
      const among = [...new Set(left.map((ids) => ids[at]))];
      if (among.length === 1 && at > 0) {
        rest.push(among[0]);
        this.answer.at(-1)!.ids.push(among[0]);
        continue;
      }
      if (rest.length > 0) yield { force: rest };
      rest = [];
      const id = yield* this.draw(this.answer, { among });
      left = left.filter((ids) => ids[at] === id);
    }
    return { index: options.indexOf(left[0]), rest };
  }
}
