// Compiled and run against the installed package by scripts/check-package.mjs.
import {
  answerPlace,
  below,
  claimPlace,
  defineAdvantage,
  defineController,
  defineEnvironment,
  defineFilter,
  defineLoss,
  defineMetric,
  defineRewardTerm,
  GENERIC_PHRASES,
  meaningAt,
  speak,
  train,
  type Environment,
} from "collapse-lab";
import { groupAdvantages, groupScore, informationMetrics, selectGroups } from "collapse-lab/maths";

interface Draw {
  readonly number: number;
}

const ANSWERS = ["Even", "Odd"];
const grammar = [
  claimPlace("parity", GENERIC_PHRASES[0], [["It is even."], ["It is odd."]]),
  answerPlace("answer", ANSWERS),
];

const parity = defineEnvironment({
  name: "parity",
  warmStartSteps: 10,
  settings: { prize: { type: "number", default: 1, min: 0, max: 10, live: true } },
  create: ({ prize }): Environment<Draw> => ({
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    fields: [{ name: "last digit", size: 10 }],
    grammar,
    start: (split, random) => ({ number: below(50, random) + (split === "train" ? 0 : 50) }),
    observe: ({ number }) => [number % 10],
    describe: ({ number }) => `Is ${number} even or odd?`,
    actions: (_, reply) => [ANSWERS[meaningAt(grammar, reply, 1)]],
    act: (state, action) =>
      action === ANSWERS[state.number % 2]
        ? { state, reward: prize, status: "solved" }
        : { state, reward: 0, status: "failed" },
    check: ({ number }, reply) => meaningAt(grammar, reply, 0) === number % 2,
    teach: ({ number }, random) => speak(grammar, [number % 2, below(2, random)], random),
  }),
});

const filter = defineFilter({
  name: "top-p",
  keep: (groups) => selectGroups(groups.map(({ scores }) => groupScore(scores))),
});
const small = defineRewardTerm<Draw>({ name: "small", score: ({ turns }) => -turns[0].state.number / 100 });

const plugins = [
  defineAdvantage({
    name: "power",
    settings: { exponent: { type: "number", default: 2, min: 1, max: 4 } },
    estimate: ({ scores }, { settings }) => scores.map((score) => Math.abs(score) ** settings.exponent),
  }),
  defineLoss({
    name: "plain",
    loss: (tokens) =>
      tokens.map(
        ({ advantage }) =>
          (logProb) =>
            -advantage * logProb,
      ),
  }),
  defineMetric({ name: "groups", measure: (groups) => groups.length }),
  defineController({ name: "cool", control: (_, { config }) => ({ entropyCoef: config.entropyCoef / 2 }) }),
];
const settings = { advantage: "power", loss: "plain", "cool.enabled": true };

const steps: number[] = [];
for await (const { step } of train({
  env: parity,
  plugins,
  settings,
  filter,
  rewardTerms: [small],
  steps: 2,
}))
  steps.push(step);
console.log(steps.join(" "));

informationMetrics({ logProbSum: [[-1, -2]], lengths: [1], rowColumn: [0], columnPrompt: ["a", "b"] });

export function mistakes(): void {
  // @ts-expect-error A term gives a number.
  defineRewardTerm({ name: "text", score: () => "1" });
  // @ts-expect-error A setting has its own type.
  parity.create({ prize: "high" });
  // @ts-expect-error An advantage gives a number for each episode.
  defineAdvantage({ name: "one", estimate: () => 1 });
  // @ts-expect-error There is no such estimator.
  groupAdvantages([1, 0], "ppo");
}
