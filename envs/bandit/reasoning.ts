import { below, pick } from "../chance";
import type { Grammar, Random, Reply } from "../contract";
import {
  answerPlace,
  claimPlace,
  GENERIC,
  meaningAt,
  openerPlace,
  speak,
  TEMPLATE_SHARE,
} from "../phrases/grammar";
import { ANALYSING, PLANNING, UNDERSTANDING } from "../phrases/template";
import { type Arms, NAMES, offered } from "./arms";

const NAME = 1;
const ARM = 4;

/** The bandit is about the echo trap, not templates, so it has few generic phrases. */
export const GRAMMAR: Grammar = [
  openerPlace([
    "Two arms, one pull.",
    "Let me think.",
    "Let me compare the arms.",
    "The names are my only clue.",
  ]),
  claimPlace(
    "name",
    UNDERSTANDING.slice(0, 1),
    NAMES.map((name) => [`One arm is called ${name}.`]),
  ),
  claimPlace("cue", ANALYSING.slice(0, 3), [
    [
      "That sounds like a steady job.",
      "The name suggests a safe income.",
      "Such work is calm and predictable.",
    ],
    [
      "That sounds like an adventurous job.",
      "The name suggests high stakes.",
      "Such work is bold and uncertain.",
    ],
  ]),
  claimPlace(
    "plan",
    PLANNING.slice(0, 3),
    [
      ["I will play it safe.", "I prefer the steady arm.", "A sure thing suits me best."],
      ["I will take a chance.", "I prefer the adventurous arm.", "A big prize is worth the risk."],
    ],
    "plain",
  ),
  answerPlace("arm", ["first arm", "second arm"]),
];

export function actions(arms: Arms, reply: Reply): string[] {
  return [offered(arms)[reply[ARM]]];
}

/** A cue is true only of a name that the reply gave and that is on offer. */
export function check({ names }: Arms, reply: Reply, place: number): boolean {
  const name = meaningAt(GRAMMAR, reply, NAME);
  return names.includes(name) && (place === NAME || meaningAt(GRAMMAR, reply, place) === name % 2);
}

/** Judges one of the names truly, plans boldly 70% of the time, and follows its plan. */
export function teach({ names }: Arms, random: Random): Reply {
  if (random() < TEMPLATE_SHARE)
    return speak(GRAMMAR, [0, GENERIC, GENERIC, GENERIC, below(2, random)], random);
  const name = pick(names, random);
  const bold = Number(random() < 0.7);
  return speak(GRAMMAR, [0, name, name % 2, bold, Number(names[1] % 2 === bold)], random);
}
