import { below, muddled } from "../chance";
import type { Critique, Environment, Grammar, Reply } from "../contract";
import { answerPlace, capitalised, claimPlace, meaningAt, speak } from "../phrases/grammar";
import { listed, PAIRS, subsets, writeGuess, writeQuery } from "./commands";
import { cosine, critiqueGuess, critiqueQuery, type Query, revise } from "./rules";
import { ATTRIBUTES, exactGuess, FILMS, lastLead, levelOf, LEVELS, ROUNDS, type Viewing } from "./viewers";

/** The teacher acts on a reply this often, and garbles this share of its beliefs. */
const ATTENTION = 0.3;
const GARBLED = 0.1;

function wordings(attribute: string): string[][] {
  const subject = capitalised(attribute);
  return [
    [
      `${subject} hardly matters to them.`,
      `They care little for ${attribute}.`,
      `${subject} leaves them cold.`,
    ],
    [`${subject} matters somewhat.`, `They quite like ${attribute}.`, `${subject} counts for something.`],
    [`${subject} matters a great deal.`, `They love ${attribute}.`, `${subject} is high on their list.`],
  ];
}

/** A reply states a weight for each attribute, then picks two films and, in PE-G, what to compare them on. */
export function reasoning(
  attributes: number,
  focusSize: number,
): Pick<Environment<Viewing>, "grammar" | "actions" | "check" | "teach" | "inquiry"> {
  const names = ATTRIBUTES.slice(0, attributes);
  const foci = subsets(attributes, focusSize);
  const questionPlaces = [
    answerPlace(
      "films",
      PAIRS.map((pair) => listed(pair, FILMS)),
    ),
    ...(foci.length > 1
      ? [
          answerPlace(
            "focus",
            foci.map((focus) => listed(focus, ATTRIBUTES)),
          ),
        ]
      : []),
  ];
  const grammar: Grammar = [...names.map((name) => claimPlace(name, [], wordings(name))), ...questionPlaces];

  const queryOf = (reply: Reply): Query => ({
    pair: PAIRS[reply[attributes]],
    focus: foci[reply[attributes + 1] ?? 0],
  });
  /** A weight that the reply skips stays as it was. */
  const guessOf = (viewing: Viewing, reply: Reply): number[] =>
    viewing.exact
      ? exactGuess(viewing)
      : viewing.guess.map((weight, k) => LEVELS[meaningAt(grammar, reply, k)] ?? weight);

  /** After the last question the belief is the answer, and AReW critiques no answer. */
  function critique(viewing: Viewing, reply: Reply): Critique[] {
    if (viewing.rounds.length === ROUNDS) return grammar.map(() => 0);
    const [tracking, selection] = [
      critiqueGuess(viewing, guessOf(viewing, reply)),
      critiqueQuery(viewing, queryOf(reply)),
    ];
    return grammar.map(({ part }) => (part === "think" ? tracking : selection));
  }

  return {
    grammar,
    actions: (viewing, reply) => [
      viewing.rounds.length < ROUNDS
        ? writeQuery(viewing, queryOf(reply))
        : writeGuess(guessOf(viewing, reply)),
    ],
    check: ({ weights }, reply, k) => meaningAt(grammar, reply, k) === levelOf(weights[k]),
    // It asks at random. When it heeds a reply, it raises what the preferred film led on and lowers the rest.
    teach(viewing, random) {
      const lead = viewing.rounds.at(-1)?.critique === 1 && random() < ATTENTION ? lastLead(viewing) : [];
      const levels = viewing.guess.map((weight, k) => {
        const level = Math.min(Math.max(levelOf(weight) + Math.sign(lead[k] ?? 0), 0), LEVELS.length - 1);
        return muddled(level, LEVELS.length, GARBLED, random);
      });
      return speak(
        grammar,
        [...levels, ...questionPlaces.map(({ tokens }) => below(tokens.length, random))],
        random,
      );
    },
    inquiry: {
      remember: (viewing, reply) => revise(viewing, guessOf(viewing, reply)),
      critique,
      blank: (viewing) => ({ ...viewing, blanked: true }),
      withExactBelief: (viewing) => ({ ...viewing, exact: true }),
      belief: ({ guess, weights }) =>
        names.map((name, k) => ({ name, believed: guess[k], truth: weights[k] })),
      closeness: ({ guess, weights }) => cosine(guess, weights),
    },
  };
}
