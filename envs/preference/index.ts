import { range } from "../chance";
import { BLANK, type Environment, type EnvironmentDefinition, type Observation } from "../contract";
import type { SettingTable, ValuesOf } from "../settings";
import { act, choices, listed } from "./commands";
import { draw } from "./draw";
import { reasoning } from "./reasoning";
import { cosine, type Feedback, WINNING_COSINE } from "./rules";
import {
  ATTRIBUTES,
  FILMS,
  lastLead,
  levelOf,
  LEVELS,
  ROUNDS,
  SHELVES,
  start,
  type Viewing,
} from "./viewers";

const settings = {
  "preference.variant": {
    type: "choice",
    default: "pe-g",
    choices: ["pe-g", "pe-f"],
    label: "Kind of question",
    help: "In PE-G a question compares two films on a few attributes that the agent picks. In PE-F it compares them on all.",
    live: false,
    changesBase: true,
    upstream: "PE-G, PE-F",
  },
  "preference.attributes": {
    type: "integer",
    default: 4,
    min: 4,
    max: ATTRIBUTES.length,
    label: "Attributes",
    help: "How many hidden weights the viewer has. The paper's PE-F has 6 or 8.",
    live: false,
    changesBase: true,
    upstream: "D",
  },
  "preference.focus": {
    type: "integer",
    default: 2,
    min: 2,
    max: 3,
    label: "Attributes a question",
    help: "How many attributes a PE-G question names. PE-F ignores it.",
    live: false,
    changesBase: true,
    upstream: "S",
  },
} as const satisfies SettingTable;

const LONGEST_LEAD = FILMS.length - 1;
/** The leads already say which way a preference went. */
const REPLY_KINDS: Record<Feedback, number> = { yes: 1, no: 1, equal: 2, invalid: 3, withheld: 3 };

/** Only the last reply is shown. Whatever the agent does not work into its guess is lost. */
function observe(viewing: Viewing): Observation {
  const { shelf, guess, rounds } = viewing;
  const leads = lastLead(viewing).map((lead) => (lead === undefined ? BLANK : lead + LONGEST_LEAD));
  const last = rounds.at(-1);
  return [shelf, ...guess.map(levelOf), ...leads, last ? REPLY_KINDS[last.feedback] : 0, rounds.length];
}

function lastReply({ rounds, focusSize, weights }: Viewing): string {
  const round = rounds.at(-1);
  if (!round) return "Nothing has been asked yet.";
  const { feedback, query } = round;
  if (feedback === "withheld") return "The viewer does not say.";
  if (feedback === "invalid")
    return `A question must name two films${focusSize < weights.length ? ` and ${focusSize} attributes` : ""}.`;
  const [better, worse] = (feedback === "no" ? query.pair.toReversed() : query.pair).map(
    (film) => FILMS[film],
  );
  const verdict =
    feedback === "equal" ? `likes ${better} and ${worse} equally` : `prefers ${better} to ${worse}`;
  return `On ${listed(query.focus, ATTRIBUTES)}, the viewer ${verdict}.`;
}

function describe(viewing: Viewing): string {
  const { items, guess, weights, rounds, answered, garbled } = viewing;
  const scored = (values: readonly number[]): string =>
    values.map((value, k) => `${ATTRIBUTES[k]} ${Number(value.toFixed(2))}`).join(", ");
  const left = ROUNDS - rounds.length;
  const result = garbled
    ? `A guess must be ${weights.length} numbers from 0 to 1.`
    : `The cosine is ${cosine(guess, weights).toFixed(3)}, and must be above ${WINNING_COSINE}.`;
  return [
    ...items.map((scores, film) => `Film ${FILMS[film]}: ${scored(scores)}.`),
    `Guess: ${scored(guess)}.`,
    answered
      ? `Truth: ${scored(weights)}. ${result}`
      : `${lastReply(viewing)} ${left > 0 ? `Questions left: ${left}.` : "Now guess the weights."}`,
  ].join("\n");
}

function create(values: ValuesOf<typeof settings>): Environment<Viewing> {
  const attributes = values["preference.attributes"];
  const focusSize = values["preference.variant"] === "pe-f" ? attributes : values["preference.focus"];
  return {
    horizon: { turns: ROUNDS + 1, actionsPerTurn: 1, actions: ROUNDS + 1 },
    fields: [
      { name: "shelf", size: SHELVES },
      ...range(attributes).map((k) => ({ name: `${ATTRIBUTES[k]} guess`, size: LEVELS.length })),
      ...range(attributes).map((k) => ({ name: `${ATTRIBUTES[k]} lead`, size: 2 * LONGEST_LEAD + 1 })),
      { name: "last reply", size: 4 },
      { name: "questions asked", size: ROUNDS + 1 },
    ],
    ...reasoning(attributes, focusSize),
    start: (split, random) => start(attributes, focusSize, split, random),
    observe,
    act,
    describe,
    draw,
    choices,
  };
}

export const preference = {
  version: 1,
  title: "Preference estimation",
  noun: "viewer",
  summary:
    "Find how much a viewer cares about each attribute of a film. Ask five questions, such as compare[A, B on action, humour], and then give a weight for each, as in guess[0.9, 0.1, 0.5, 0.1].",
  settings,
  warmStartSteps: 600,
  create,
} satisfies EnvironmentDefinition<typeof settings>;
