import { BLANK, type Environment, type Grammar, type Reply, type Token } from "../contract";

export type Verdict = "true" | "false" | "generic" | "none";

export function tokenAt(grammar: Grammar, reply: Reply, place: number): Token | undefined {
  return reply[place] === BLANK ? undefined : grammar[place].tokens[reply[place]];
}

/** How many places hold reasoning. They come first. */
export function thinkPlaces(grammar: Grammar): number {
  return grammar.filter((place) => place.part === "think").length;
}

/** One verdict a place: claims are checked against the state, and plain or skipped places get none. */
export function verdicts<State>(env: Environment<State>, state: State, reply: Reply): Verdict[] {
  return env.grammar.map((_, place) => {
    const kind = tokenAt(env.grammar, reply, place)?.kind;
    if (kind === "claim") return env.check(state, reply, place) ? "true" : "false";
    return kind === "generic" ? "generic" : "none";
  });
}

/** The verdicts as the page marks them: a claim about a move is true only if that move can also happen. */
export function marks<State>(env: Environment<State>, state: State, reply: Reply): Verdict[] {
  return verdicts(env, state, reply).map((verdict, place) =>
    verdict === "true" && env.isBlocked?.(state, reply, place) ? "false" : verdict,
  );
}

export function reasoningText(grammar: Grammar, reply: Reply): string {
  return grammar
    .flatMap((place, index) => (place.part === "think" && tokenAt(grammar, reply, index)?.text) || [])
    .join(" ");
}

/** The reply in RAGEN's text format. */
export function replyText<State>(env: Environment<State>, state: State, reply: Reply): string {
  if (env.text) return env.text(state, reply);
  const answer = env.actions(state, reply).join(" || ");
  return `<think>${reasoningText(env.grammar, reply)}</think><answer>${answer}</answer>`;
}

/** The actions of the first well-formed span of a typed reply, or none if it has no such span. */
export function parseReply(text: string): string[] {
  const span = /<think>.*?<\/think>\s*<answer>(.*?)<\/answer>/s.exec(text);
  return (span?.[1] ?? "")
    .split("||")
    .map((piece) => piece.trim())
    .filter(Boolean);
}

/** Walks the grammar, asking `choose` for a token at each place that is reached. */
export function walk(grammar: Grammar, choose: (place: number) => number): Reply {
  const reply = grammar.map(() => BLANK);
  for (let place = 0; place < grammar.length;) {
    reply[place] = choose(place);
    place = Math.max(place + 1, grammar[place].tokens[reply[place]]?.next ?? 0);
  }
  return reply;
}

export function isGrammatical(grammar: Grammar, reply: Reply): boolean {
  const walked = walk(grammar, (place) => (grammar[place].tokens[reply[place]] ? reply[place] : NaN));
  return reply.length === walked.length && walked.every((token, place) => token === reply[place]);
}
