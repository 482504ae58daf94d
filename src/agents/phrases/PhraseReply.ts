import { BLANK, type Critique, type Environment } from "../../../envs/contract";
import { marks, replyText, tokenAt, verdicts, type Verdict } from "../../../envs/play/reply";
import type { ScoredSample, Sample, WeightedSample } from "../../model/policy";
import { rewardToken } from "../../rl/transcript";
import type { Reply, Token, TokenScores, WeightedReply } from "../contract";

/** What the page keeps of a reply, to ask about it later. */
export interface PhraseHandle extends Sample {
  readonly state: unknown;
}

/** A value for each token, from one for each place: the places that the reply skipped are left out. */
function byToken<Value>({ reply }: Sample, byPlace: readonly Value[]): readonly Value[] {
  return reply.includes(BLANK) ? byPlace.filter((_, place) => reply[place] !== BLANK) : byPlace;
}

/** The reverse, with 0 at the skipped places. */
function byPlace({ reply }: Sample, row?: readonly number[]): readonly number[] | undefined {
  let next = 0;
  return row && reply.map((token) => (token === BLANK ? 0 : row[next++]));
}

export function tokenScores(turn: ScoredSample): TokenScores {
  return {
    logProbs: byToken(turn, turn.logProbs),
    entropies: byToken(turn, turn.entropies),
    values: byToken(turn, turn.values),
  };
}

export function weightedTurn({ reply: { turn }, ...by }: WeightedReply<PhraseReply>): WeightedSample {
  return {
    observation: turn.observation,
    earlier: turn.earlier,
    reply: turn.reply,
    byLogProb: byPlace(turn, by.byLogProb),
    byEntropy: byPlace(turn, by.byEntropy),
    byValue: byPlace(turn, by.byValue),
  };
}

/** A phrase for each place of the grammar, read as a reply of tokens. */
export class PhraseReply implements Reply {
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
  readonly values: readonly number[];

  constructor(
    private readonly env: Environment,
    private readonly state: unknown,
    readonly turn: ScoredSample,
  ) {
    ({ logProbs: this.logProbs, entropies: this.entropies, values: this.values } = tokenScores(turn));
  }

  get tokenIds(): readonly number[] {
    let widest = 0;
    for (const { tokens } of this.env.grammar) widest = Math.max(widest, tokens.length);
    const ids = this.turn.reply.map((token, place) => place * widest + token);
    return byToken(this.turn, ids);
  }

  get tokens(): readonly Token[] {
    const { grammar } = this.env;
    return grammar.flatMap(({ name, part }, place) => {
      const token = tokenAt(grammar, this.turn.reply, place);
      return token ? { text: token.text, part, name } : [];
    });
  }

  /** The token that ends reasoning early has no text, and does not count. */
  get reasoningLength(): number {
    const { grammar } = this.env;
    let length = 0;
    for (let place = 0; place < grammar.length; place++)
      if (grammar[place].part === "think" && tokenAt(grammar, this.turn.reply, place)?.text) length++;
    return length;
  }

  /** The reply with its answer's places blank. */
  get reasoning(): Sample["reply"] {
    return this.turn.reply.map((token, place) => (this.env.grammar[place].part === "think" ? token : BLANK));
  }

  get text(): string {
    return replyText(this.env, this.state, this.turn.reply);
  }

  get actions(): readonly string[] {
    return this.env.actions(this.state, this.turn.reply);
  }

  get noted(): unknown {
    return this.env.inquiry?.remember(this.state, this.turn.reply) ?? this.state;
  }

  get promptKey(): string {
    const { observation, earlier = [] } = this.turn;
    const read = earlier.map((turn) => [turn.observation, turn.reply, rewardToken(turn.reward)]);
    return JSON.stringify([observation, read]);
  }

  get verdicts(): readonly Verdict[] {
    return byToken(this.turn, verdicts(this.env, this.state, this.turn.reply));
  }

  get marks(): readonly Verdict[] {
    return byToken(this.turn, marks(this.env, this.state, this.turn.reply));
  }

  get critiques(): readonly Critique[] | undefined {
    const { inquiry } = this.env;
    return inquiry && byToken(this.turn, inquiry.critique(this.state, this.turn.reply));
  }

  get handle(): PhraseHandle {
    const { observation, earlier, reply } = this.turn;
    return { state: this.state, observation, earlier, reply };
  }
}
