import { below, between, range, retry, splitOf } from "../chance";
import { BLANK, type Outcome, type Random, type Split } from "../contract";
import { ranked, readCommand, wordsOf } from "../phrases/words";

export const BOOKS = [
  "Driftwood",
  "Moonrise",
  "Embers",
  "Lowlands",
  "Saltwater",
  "Foxglove",
  "Nightjar",
  "Harvest",
  "Lanterns",
  "Snowline",
  "Undertow",
  "Thistle",
];
export const PEOPLE = ["Ada", "Bruno", "Chen", "Dara", "Emil", "Farah", "Goran", "Hana"];
const CITIES = ["Oslo", "Lima", "Cairo", "Kyoto", "Perth", "Quito"];
const INSTRUMENTS = ["cello", "flute", "piano", "harp", "oboe", "banjo"];
export const ANSWERS = [...CITIES, ...INSTRUMENTS];
export const ROLES = ["author", "translator"];
export const LINKS = ["birthplace", "instrument"];

const RESULTS = 5;

/** Words of a query that favour one kind of passage. */
const ROLE_WORDS = [
  ["author", "wrote"],
  ["translator", "translated"],
];
const LINK_WORDS = [
  ["birthplace", "born"],
  ["instrument", "play", "plays"],
];

/** A two-hop question (book → person → city or instrument) about facts drawn afresh for each problem. */
export interface Quest {
  readonly book: number;
  readonly role: number;
  readonly link: number;
  /** For each book, the person in each role. */
  readonly credits: readonly (readonly number[])[];
  /** For each person, the answer that each link leads to. */
  readonly facts: readonly (readonly number[])[];
  readonly query: string;
  readonly results: readonly string[];
  /** The passages that any search so far has shown. */
  readonly read: readonly number[];
  readonly answer?: string;
}

export function personSought({ credits, book, role }: Quest): number {
  return credits[book][role];
}

export function answerSought(quest: Quest): number {
  return quest.facts[personSought(quest)][quest.link];
}

export function question({ book, role, link }: Quest): string {
  const who = `the ${ROLES[role]} of ${BOOKS[book]}`;
  return link === 0 ? `Where was ${who} born?` : `What does ${who} play?`;
}

function twoPeople(random: Random): number[] {
  const first = below(PEOPLE.length, random);
  return [first, (first + between(1, PEOPLE.length - 1, random)) % PEOPLE.length];
}

/** What is held out is the question together with the chain of facts that answers it. */
export function start(split: Split, random: Random): Quest {
  return retry("question", () => {
    const quest: Quest = {
      book: below(BOOKS.length, random),
      role: below(ROLES.length, random),
      link: below(LINKS.length, random),
      credits: BOOKS.map(() => twoPeople(random)),
      facts: PEOPLE.map(() => [
        below(CITIES.length, random),
        CITIES.length + below(INSTRUMENTS.length, random),
      ]),
      query: "",
      results: [],
      read: [],
    };
    const chain = [quest.book, quest.role, quest.link, personSought(quest), answerSought(quest)];
    return splitOf(chain) === split ? quest : undefined;
  });
}

/** Every passage: one for each link of each person, then one for each role of each book. */
const PASSAGES = [
  ...range(2 * PEOPLE.length).map((n) => ({ aboutBook: false, subject: n >> 1, relation: n % 2 })),
  ...range(2 * BOOKS.length).map((n) => ({ aboutBook: true, subject: n >> 1, relation: n % 2 })),
];

type Passage = (typeof PASSAGES)[number];

function passageText({ credits, facts }: Quest, { aboutBook, subject, relation }: Passage): string {
  return aboutBook
    ? `${PEOPLE[credits[subject][relation]]} ${relation ? "translated" : "wrote"} ${BOOKS[subject]}.`
    : `${PEOPLE[subject]} ${relation ? "plays the" : "was born in"} ${ANSWERS[facts[subject][relation]]}.`;
}

const NAME_WORDS = [BOOKS, PEOPLE, ANSWERS].map((names) => names.map((name) => name.toLowerCase()));

/** The best passages by the words that they share with the query. Names count double, being rarer. */
function retrieve({ credits, facts }: Quest, query: string): number[] {
  const words = wordsOf(query.replace(/['’]s\b/gi, ""));
  const has = (word: string): boolean => words.includes(word);
  const [book, person, fact] = NAME_WORDS.map((names) => names.map((name) => (has(name) ? 2 : 0)));
  const [role, link] = [ROLE_WORDS, LINK_WORDS].map((kinds) => kinds.map((kind) => Number(kind.some(has))));
  const scores = PASSAGES.map(({ aboutBook, subject, relation }) =>
    aboutBook
      ? book[subject] + person[credits[subject][relation]] + role[relation]
      : person[subject] + fact[facts[subject][relation]] + link[relation],
  );
  return ranked(scores).slice(0, RESULTS);
}

/**
 * The person in one role for the question's book, and where each of their links leads, or `BLANK` for what has
 * not been read. These notes are the policy's only memory.
 */
export function notes({ book, credits, facts, read }: Quest, role: number): number[] {
  if (!read.includes(2 * (PEOPLE.length + book) + role)) return [BLANK, BLANK, BLANK];
  const person = credits[book][role];
  return [person, ...facts[person].map((fact, link) => (read.includes(2 * person + link) ? fact : BLANK))];
}

/** Word-level F1 against the one-word truth, which is 2 / (n + 1) for n words. Under 0.3 it pays nothing. */
export function grade(quest: Quest, answer: string): number {
  const words = wordsOf(answer);
  const f1 = words.includes(ANSWERS[answerSought(quest)].toLowerCase()) ? 2 / (words.length + 1) : 0;
  return f1 >= 0.3 ? f1 : 0;
}

/** `search[query]` looks things up. `finish[answer]`, or any other text, is the final answer. */
export function act(quest: Quest, action: string): Outcome<Quest> {
  const { verb, argument } = readCommand(action);
  if (verb === "search") {
    const found = retrieve(quest, argument);
    const results = found.map((passage) => passageText(quest, PASSAGES[passage]));
    return {
      state: { ...quest, query: argument, results, read: [...quest.read, ...found] },
      reward: 0,
      status: "ongoing",
    };
  }
  const answer = verb === "finish" ? argument : action;
  const reward = grade(quest, answer);
  return { state: { ...quest, answer }, reward, status: reward > 0 ? "solved" : "failed" };
}
