import { between } from "../chance";
import { BLANK, type Environment, type Random, type Reply, type Token } from "../contract";
import { answerPlace, GENERIC } from "../phrases/grammar";
import { parseReply, replyText, thinkPlaces } from "./reply";

/** The chance that the teacher stops at the first place of its reasoning, and at each later one. */
const STOP_AT_FIRST = 0.02;
const STOP_LATER = 0.1;
const MALFORMED_SHARE = 0.15;

/** `env` for replies in a wider grammar, which `narrow` turns back into replies of its own. */
function widened<State>(env: Environment<State>, narrow: (reply: Reply) => Reply): Environment<State> {
  const { inquiry, text, isBlocked } = env;
  return {
    ...env,
    actions: (state, reply) => env.actions(state, narrow(reply)),
    text: text && ((state, reply) => text(state, narrow(reply))),
    check: (state, reply, place) => env.check(state, narrow(reply), place),
    isBlocked: isBlocked && ((state, reply, place) => isBlocked(state, narrow(reply), place)),
    inquiry: inquiry && {
      ...inquiry,
      remember: (state, reply) => inquiry.remember(state, narrow(reply)),
      critique: (state, reply) => {
        const critiques = inquiry.critique(state, narrow(reply));
        return reply.map((_, place) => critiques[place] ?? 0);
      },
    },
  };
}

/**
 * Lets reasoning end at any place, by a silent token that jumps to the answer, so that its length is free to
 * move. The environment sees the places from there on as skipped.
 */
export function withEarlyEnd<State>(env: Environment<State>): Environment<State> {
  const answer = thinkPlaces(env.grammar);
  const stop: Token = { text: "", kind: "plain", meaning: GENERIC, next: answer };
  const stopAt = (place: number): number => env.grammar[place].tokens.length;

  function teach(state: State, random: Random): Reply {
    const reply = env.teach(state, random);
    const end = reply.findIndex(
      (token, place) => place < answer && token !== BLANK && random() < (place ? STOP_LATER : STOP_AT_FIRST),
    );
    return end < 0 ? reply : [...reply].fill(BLANK, end, answer).with(end, stopAt(end));
  }

  return {
    ...widened(env, (reply) => reply.map((token, place) => (token === stopAt(place) ? BLANK : token))),
    grammar: env.grammar.map((place, index) =>
      index < answer ? { ...place, tokens: [...place.tokens, stop] } : place,
    ),
    teach,
  };
}

interface Ending {
  readonly name: string;
  readonly rewrite: (text: string) => string;
}

/** The proper ending, then the slips that language models make. */
const ENDINGS: readonly Ending[] = [
  { name: "well formed", rewrite: (text) => text },
  { name: "no </answer>", rewrite: (text) => text.replace("</answer>", "") },
  { name: "no </think>", rewrite: (text) => text.replace("</think>", " ") },
  { name: "no answer tags", rewrite: (text) => text.replace(/<\/?answer>/g, "") },
  { name: "empty answer", rewrite: (text) => text.replace(/<answer>.*<\/answer>/s, "<answer></answer>") },
];

/** Only a slip where actions have names. Any other actions of the turn still run. */
const UNKNOWN_ACTION: Ending = {
  name: "unknown action",
  rewrite: (text) => text.replace("<answer>", "$&Try "),
};

/**
 * Adds a last place at which the reply is either closed properly or malformed. Its actions are then whatever
 * the text parser finds, so the format penalty treats the policy exactly as it treats a person.
 */
export function withLooseFormat<State>(env: Environment<State>): Environment<State> {
  const last = env.grammar.length;
  const endings = env.actionNames ? [...ENDINGS, UNKNOWN_ACTION] : ENDINGS;
  const names = endings.map(({ name }) => name);
  const narrow = (reply: Reply): Reply => reply.slice(0, last);
  const text = (state: State, reply: Reply): string =>
    endings[reply[last]].rewrite(replyText(env, state, narrow(reply)));
  return {
    ...widened(env, narrow),
    grammar: [...env.grammar, answerPlace("format", names)],
    text,
    actions: (state, reply) => parseReply(text(state, reply)),
    teach: (state, random) => [
      ...env.teach(state, random),
      random() < MALFORMED_SHARE ? between(1, endings.length - 1, random) : 0,
    ],
  };
}
