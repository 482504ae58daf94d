import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { ENTROPY, pct, RETRIEVAL, SUCCESS, went, type Reading } from "../lessons/reading";

const END = 1000;
const SPAN = 250;

function collapse(run: Reading): Finding {
  const late = run.span(SPAN);
  const [first, last] = [run.at("control", RETRIEVAL, 0), late.mean("control", RETRIEVAL)];
  const facts = `A reasoning's match to its own board was ${pct(first)} at the start and is ${pct(last)} over ${late.words}. [Success](success) was ${pct(run.at("control", SUCCESS, 0))} and is ${pct(late.mean("control", SUCCESS))}.`;
  return last <= (2 / 3) * first
    ? seen("It collapses with nothing turned up.", facts)
    : unseen("It lost less than a third in this run.", `${facts} This depends much on the [seed](seed).`);
}

function filtered(run: Reading): Finding {
  const late = run.span(SPAN);
  const [retrieval, success] = [RETRIEVAL, SUCCESS].map((key) =>
    ["filter", "control"].map((role) => late.mean(role, key)),
  );
  const facts = `Over ${late.words}, with the [filter](filter) the match is ${retrieval.map(pct).join(" against ")}, and success ${success.map(pct).join(" against ")}.`;
  return retrieval[0] > retrieval[1] && success[0] - success[1] >= 0.1
    ? seen("The filter helps here too.", `${facts} It drops updates that are only noise.`)
    : unseen("The filter gained little in this run.", facts);
}

function entropy(run: Reading): Finding {
  const change = run.change("control", ENTROPY);
  const facts = `Without the filter, [entropy](entropy) ${went(change)}.`;
  return change.kept < 0.75
    ? seen(
        "One thing is unlike the paper.",
        `${facts} The paper's falls at first and then rises far past its start. Ours would have warned you, so this collapse is not a hidden one.`,
      )
    : unseen("Entropy held in this run.", `${facts} That is the paper's picture, and rare with this policy.`);
}

export const RECIPE: Lesson = {
  id: "paper-recipe",
  title: "With nothing turned up",
  summary: "The same collapse under RAGEN-2's own recipe, with its small entropy bonus.",
  figure: [RETRIEVAL, SUCCESS, ENTROPY],
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: { preset: "paper-recipe", overrides: { "metrics.probeEvery": 25, "metrics.validateEvery": 25 } },
      lead: "Predict.",
      question:
        "Lesson 1 turned the [entropy bonus](entropyBonus) up 25 times. Now it is the paper's, as are the algorithm, the batch and the step cost. Will the reasoning still lose track of the board?",
      options: { no: "No, that was the bonus", yes: "Yes, more slowly" },
      answer: "yes",
      spots: ["charts"],
    },
    {
      kind: "moment",
      id: "collapse",
      step: END,
      speed: "max",
      watch:
        "Most boards cannot be solved. On those, PPO's updates follow only the step cost and its critic's errors.",
      spots: ["matrix"],
      explain: collapse,
    },
    {
      kind: "moment",
      id: "filter",
      action: "Compare with the filter",
      forks: [{ role: "filter", at: 0, overrides: { "filter.enabled": true } }],
      step: END,
      speed: "max",
      watch: "The same run again from step 0, with the [filter](filter) on.",
      spots: ["matrix", "chart:val/success"],
      explain: filtered,
    },
    { kind: "moment", id: "entropy", step: END, spots: ["chart:probe/entropy"], explain: entropy },
    {
      kind: "write",
      id: "explain",
      question:
        "The learning rate could not be the paper's, so we chose it. Halve it under All settings and run again. What does the result depend on?",
    },
  ],
};
