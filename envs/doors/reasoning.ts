import { below, pick, range } from "../chance";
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
import { ANALYSING, UNDERSTANDING } from "../phrases/template";
import { ACTIONS, AT_DOORS, DOORS, PICTURES, type Hall } from "./hall";

const [SIGN, ANSWER] = [1, 3];
/** How often the teacher takes any door's picture for the sign's. */
const MUDDLED_SHARE = 0.7;

export const GRAMMAR: Grammar = [
  openerPlace(["Let me think.", "One door leads out.", "I need the right door.", "What do I know?"]),
  claimPlace(
    "sign",
    UNDERSTANDING,
    PICTURES.map((name) => [
      `The sign has the ${name}.`,
      `The clue is the ${name}.`,
      `I must find the ${name}.`,
    ]),
  ),
  claimPlace(
    "door",
    ANALYSING,
    range(DOORS).map((door) =>
      ["That is on door #.", "Door # has it.", "It matches door #."].map((text) =>
        text.replace("#", String(door + 1)),
      ),
    ),
  ),
  answerPlace("action", ACTIONS),
];

export function actions(_: Hall, reply: Reply): string[] {
  return [ACTIONS[reply[ANSWER]]];
}

/** A door is rightly named if it has the picture that the reply gave, or the sign's where it gave none. */
export function check({ doors, sign }: Hall, reply: Reply, place: number): boolean {
  const stated = meaningAt(GRAMMAR, reply, SIGN);
  if (place === SIGN) return stated === sign;
  return doors[meaningAt(GRAMMAR, reply, place)] === (stated === GENERIC ? sign : stated);
}

/** Walks to the doors, and opens the one with the picture that it names, which is often not the sign's. */
export function teach({ doors, sign, room }: Hall, random: Random): Reply {
  const action = (door: number): number => (room === AT_DOORS ? door + 1 : 0);
  if (random() < TEMPLATE_SHARE)
    return speak(GRAMMAR, [0, GENERIC, GENERIC, action(below(DOORS, random))], random);
  const named = random() < MUDDLED_SHARE ? pick(doors, random) : sign;
  const door = doors.indexOf(named);
  return speak(GRAMMAR, [0, named, door, action(door)], random);
}
