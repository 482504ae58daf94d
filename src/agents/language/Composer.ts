import type { Random } from "../../../envs/contract";
import type { Choice, Move, Writer } from "../../model/lm/contract";
import { after, ANSWER, SEPARATOR } from "./examples";
import type { LanguageSetup } from "./settings";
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

/** Leads the model through one reply: a line of free reasoning, and then its answer. */
export class Composer implements Writer {
  readonly thought: Drawn[] = [];
  readonly answer: Drawn[] = [];
  /** Whether the reasoning ran out of tokens before its line ended. */
  cutOff = false;
  /** Set when the reply is finished. */
  actions?: string[];
  private readonly script = this.compose();

  constructor(
    readonly prompt: readonly number[],
    private readonly form: ReplyForm,
    private readonly random: Random,
    /** The tokens of a reasoning to take over, in place of writing one. */
    private readonly given?: readonly number[],
  ) {}

  next(tokens: readonly number[]): Move | undefined {
    const { done, value } = this.script.next(tokens);
    return done ? undefined : value;
  }

  /** What one part of the reply says so far. */
  textOf(part: readonly Drawn[]): string {
    return this.form.vocabulary.line(part.flatMap(({ ids }) => ids)).trim();
  }

  private *compose(): Script<void> {
    const { config, vocabulary, legal } = this.form;
    const last = yield* this.given
      ? this.takeOver(this.given)
      : this.writeLine(this.thought, config["lm.maxTokens"]);
    this.cutOff = last === undefined;
    const messageEnded = last !== undefined && vocabulary.isSpecial(last);
    const newLine = this.cutOff || messageEnded ? "\n" : "";
    if (!this.reasonedEnough()) {
      this.actions = [];
    } else if (config["lm.action"] === "named-first") {
      this.actions = namedFirst(this.textOf(this.thought), legal);
    } else if (config["lm.action"] === "drawn" && legal.length > 0) {
      yield { force: vocabulary.encode(newLine + ANSWER) };
      this.actions = yield* this.drawActions();
    } else if (config["lm.action"] === "number") {
      // Digits are tokens without a space, so after a space little else is likely.
      yield { force: vocabulary.encode(`${newLine}${ANSWER} `) };
      yield* this.writeLine(this.answer, config["lm.maxAnswerTokens"]);
      this.actions = [this.textOf(this.answer)].filter(Boolean);
    } else if (messageEnded) {
      this.actions = [];
    } else {
      if (newLine) yield { force: vocabulary.encode(newLine) };
      this.actions = yield* this.writeActions();
    }
  }

  private reasonedEnough(): boolean {
    const least = this.form.config["lm.minWords"];
    return least === 0 || (!this.cutOff && (this.textOf(this.thought).match(/\S+/g)?.length ?? 0) >= least);
  }

  private *draw(part: Drawn[], choice: Exclude<Choice, "forced">): Script<number> {
    const tokens = yield { draw: choice, uniform: this.random() };
    const at = tokens.length - 1;
    part.push({ at, ids: [tokens[at]] });
    return tokens[at];
  }

  /** Gives the token that ended the line, or nothing if none did in time. */
  private *writeLine(part: Drawn[], most: number): Script<number | undefined> {
    while (part.length < most) {
      const id = yield* this.draw(part, "any");
      if (this.form.vocabulary.endsLine(id)) return id;
    }
    return undefined;
  }

  private *takeOver(given: readonly number[]): Script<number | undefined> {
    yield { force: given };
    this.thought.push(...given.map((id, at) => ({ at, ids: [id] })));
    return given.slice(-1).find((id) => this.form.vocabulary.endsLine(id));
  }

  /** An answer that lacks its label or its end has no actions. */
  private *writeActions(): Script<string[]> {
    const last = yield* this.writeLine(this.answer, this.form.config["lm.maxAnswerTokens"]);
    const answer = last === undefined ? undefined : after(ANSWER, this.textOf(this.answer));
    return (answer ?? "").split(SEPARATOR).flatMap((piece) => piece.trim() || []);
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
