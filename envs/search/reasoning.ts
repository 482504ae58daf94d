import { below, muddled } from "../chance";
import { BLANK, type Grammar, type Random, type Reply } from "../contract";
import {
  answerPlace,
  claimPlace,
  GENERIC,
  meaningAt,
  openerPlace,
  speak,
  TEMPLATE_SHARE,
} from "../phrases/grammar";
import { ANALYSING, CONCLUDING, PLANNING, UNDERSTANDING } from "../phrases/template";
import {
  ANSWERS,
  BOOKS,
  answerSought,
  LINKS,
  notes,
  PEOPLE,
  personSought,
  type Quest,
  ROLES,
} from "./library";

const VERBS = ["search", "finish"];
const NAMES = [...BOOKS, ...PEOPLE, ...ANSWERS];
const [SEARCH, FINISH] = [0, 1];
const [BOOK, NEED, PERSON, VERB, NAME] = [1, 2, 3, 5, 6];
const NO_PERSON = PEOPLE.length;
const NO_FACT = ANSWERS.length;

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me read the question.",
    "Let me think.",
    "This takes two hops.",
    "Okay, what do I know so far?",
  ]),
  claimPlace(
    "book",
    UNDERSTANDING,
    BOOKS.map((book) => [
      `The question is about ${book}.`,
      `The book in question is ${book}.`,
      `It all starts from ${book}.`,
    ]),
  ),
  claimPlace(
    "need",
    ANALYSING,
    ROLES.flatMap((role) =>
      LINKS.map((link) => [
        `I need the ${role}'s ${link}.`,
        `It asks for the ${role}'s ${link}.`,
        `The ${role}'s ${link} is what I want.`,
      ]),
    ),
  ),
  claimPlace("person", PLANNING, [
    ...PEOPLE.map((person) => [
      `The person I need is ${person}.`,
      `The trail leads to ${person}.`,
      `That person is ${person}.`,
    ]),
    [
      "I do not know who that is yet.",
      "I have yet to find the person.",
      "The person's name is still missing.",
    ],
  ]),
  claimPlace("fact", CONCLUDING, [
    ...ANSWERS.map((fact) => [
      `So the answer is ${fact}.`,
      `The answer must be ${fact}.`,
      `That points to ${fact}.`,
    ]),
    ["I do not know the answer yet.", "The last fact is still to be found.", "I cannot answer so far."],
  ]),
  answerPlace("tool", VERBS),
  answerPlace("argument", NAMES),
];

export function actions(_quest: Quest, reply: Reply): string[] {
  return [`${VERBS[reply[VERB]]}[${NAMES[reply[NAME]]}]`];
}

/** The person and the answer, as far as the notes give them for one reading of the question. */
function known(quest: Quest, role: number, link: number): [number, number] {
  const [person, ...facts] = notes(quest, role);
  return [person === BLANK ? NO_PERSON : person, facts[link] === BLANK ? NO_FACT : facts[link]];
}

/** A name is true if it is the right one, and "not known yet" if the notes do lack it. */
export function check(quest: Quest, reply: Reply, place: number): boolean {
  const said = meaningAt(GRAMMAR, reply, place);
  if (place === BOOK) return said === quest.book;
  if (place === NEED) return said === quest.role * LINKS.length + quest.link;
  const [person, fact] = known(quest, quest.role, quest.link);
  return (place === PERSON ? [person, personSought(quest)] : [fact, answerSought(quest)]).includes(said);
}

/**
 * Looks up the book, then the person, then answers. But at each turn it takes the role and the link at random
 * 80% of the time, and 20% of the time it guesses an answer that it has not found.
 */
export function teach(quest: Quest, random: Random): Reply {
  if (random() < TEMPLATE_SHARE) {
    const action = [below(VERBS.length, random), below(NAMES.length, random)];
    return speak(GRAMMAR, [0, GENERIC, GENERIC, GENERIC, GENERIC, ...action], random);
  }
  const role = muddled(quest.role, ROLES.length, 0.8, random);
  const link = muddled(quest.link, LINKS.length, 0.8, random);
  const [person, found] = known(quest, role, link);
  const fact = found === NO_FACT ? muddled(NO_FACT, ANSWERS.length, 0.2, random) : found;
  const lookUp = person === NO_PERSON ? BOOKS[quest.book] : PEOPLE[person];
  const action = fact === NO_FACT ? [SEARCH, NAMES.indexOf(lookUp)] : [FINISH, NAMES.indexOf(ANSWERS[fact])];
  return speak(GRAMMAR, [0, quest.book, role * LINKS.length + link, person, fact, ...action], random);
}
