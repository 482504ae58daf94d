/** Lesson 11 as release 0.1.0 had it, on a bandit. Only the answers that were stored then lead here. */
import { seen, unseen, type Page, type Sighting } from "../lessons/lesson";
import { ENTROPY, MI, type Reading } from "../lessons/reading";
import { choice, moment, withFilter, write } from "./pages";

/** What turns today's preset into the one of that release. */
const BANDIT = {
  env: "bandit",
  "bandit.mixed": true,
  "bandit.jackpotChance": 1,
  "bandit.safePay": 0,
  "lm.instruction": "",
  "lm.examples": "",
  "lm.action": "named-first",
  "lm.maxTokens": 20,
  "lm.minWords": 0,
  "lm.cutOffPenalty": 0.01,
  formatPenalty: 0,
  outOfReach: 0.87,
  entropyCoef: 0.028,
  learningRate: 0.002,
  "adam.beta2": 0.95,
  "filter.spread": "std",
} as const;

const hasFallen = (run: Reading): boolean => run.kept("control", MI) <= 0.6;

function collapse(run: Reading): Sighting {
  const facts = `[MI](mi) ${run.went("control", MI)}, and [entropy](entropy) ${run.went("control", ENTROPY)}.`;
  return hasFallen(run)
    ? seen("A language model loses track of its prompt too.", facts)
    : unseen("Its words still depend on the prompt.", facts);
}

function filtered(run: Reading): Sighting {
  const facts = `MI with the [filter](filter) is ${run.against("filter", MI)}.`;
  return hasFallen(run) && run.kept("filter", MI) >= 0.9
    ? seen("The same filter keeps its words on the prompt.", facts)
    : unseen("The filter prevented no collapse in this run.", facts);
}

export const FORMER_PAGES: readonly Page[] = [
  {
    kind: "note",
    id: "recorded",
    scene: { preset: "lm-collapse", steps: 40, overrides: BANDIT },
    lead: "This is an earlier form of the lesson.",
    text: "A pretrained model picks one of two jobs, and only an adventurous one pays. For today's lesson, start it again from the menu.",
  },
  choice("predict", "Predict.", {
    text: "The [entropy bonus](entropyBonus) is turned up and most prompts cannot pay. What will [mutual information](mi) do without the filter?",
    options: { rise: "Rise", hold: "Hold", fall: "Fall" },
    answer: "fall",
  }),
  moment("collapse", collapse, { text: "If it has not started, press “Run it here”." }),
  withFilter("filter", filtered, {}),
  write("a collapse", "What did the language model do that the small policy could not? What was the same?"),
];
