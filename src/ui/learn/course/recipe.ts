import { mean } from "simple-statistics";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { ENTROPY, pct, RETRIEVAL, SUCCESS, type Reading } from "../lessons/reading";
import { choice, measuredEvery, moment, withFilter, write } from "./pages";

const END = 1000;
const SPAN = 250;
const SEEDS = 5;

function collapse(run: Reading): Sighting {
  const late = run.span(SPAN);
  const starts = run.span(1, 0).bySeed("control", RETRIEVAL);
  const kept = late.bySeed("control", RETRIEVAL).map((last, seed) => last / starts[seed]);
  const facts = `Over ${late.words}, a reasoning's [match to its own board](retrieval) stood at ${kept.map(pct).join(", ")} of its start, seed by seed.`;
  if (kept.length < 2)
    return unseen("One seed cannot show a tendency.", facts, "Set more under All settings.");
  if (!(mean(kept) < 0.9))
    return unseen("These seeds hardly fell.", facts, "A few seeds can miss a tendency.");
  return Math.max(...kept) - Math.min(...kept) >= 0.3
    ? seen(
        "It tends to fall, and the seed decides how far.",
        facts,
        "No single run could have told you that.",
      )
    : unseen("These seeds fell much alike.", facts, "A few seeds can understate the spread.");
}

function filtered(run: Reading): Sighting {
  const late = run.span(SPAN);
  function compared(key: string): string {
    const [own, without] = [late.bySeed("filter", key), late.bySeed("control", key)];
    const wins = own.filter((value, seed) => value > without[seed]).length;
    return `${late.against("filter", key)} (higher in ${wins} of ${own.length} seeds)`;
  }
  const facts = `With the [filter](filter), over ${late.words}, [success](success) is ${compared(SUCCESS)}, and the match ${compared(RETRIEVAL)}.`;
  return late.gain("filter", SUCCESS) >= 0.1
    ? seen("The filter raises success here too.", facts, "It drops updates that are only noise.")
    : unseen("The filter gained little on these seeds.", facts);
}

function entropy(run: Reading): Sighting {
  const facts = `Without the filter, the seeds' mean [entropy](entropy) ${run.went("control", ENTROPY)}.`;
  const moral = "The paper's falls at first and then rises far past its start. Ours would have warned you.";
  return run.kept("control", ENTROPY) < 0.75
    ? seen("One thing is unlike the paper.", facts, moral)
    : unseen(
        "Entropy held on these seeds.",
        facts,
        "That is nearer to the paper, and rare with this policy.",
      );
}

export const RECIPE: Lesson = {
  id: "paper-recipe",
  title: "With nothing turned up",
  summary: "RAGEN-2's own recipe, with its small entropy bonus, on five seeds. It trains for some minutes.",
  figure: [RETRIEVAL, SUCCESS, ENTROPY],
  pages: [
    choice("predict", "Predict.", {
      scene: { preset: "paper-recipe", steps: END, seeds: SEEDS, overrides: measuredEvery(25, 25) },
      text: "Lesson 1 turned the [entropy bonus](entropyBonus) up 25 times. Now it is the paper's, as are the algorithm, the batch and the step cost, and we train five [seeds](seed). Will the reasoning still lose track of the board?",
      options: { no: "No", yes: "In some more than others", alike: "In all alike" },
      answer: "yes",
      spots: ["charts"],
    }),
    moment("collapse", collapse, {
      text: "Most boards cannot be solved. On those, PPO's updates follow only the step cost and its critic's errors. Each line is the mean of the seeds, in a band from the lowest to the highest.",
      select: "control",
      spots: ["charts", "matrix"],
    }),
    withFilter("filter", filtered, {
      spots: ["matrix", "chart:val/success"],
    }),
    moment("entropy", entropy, { select: "control", spots: ["chart:probe/entropy"] }),
    write(
      "an uneven fall over seeds",
      "The learning rate could not be the paper's, so we chose it. Drag the time cursor to step 0 and halve the rate under All settings, which forks an arm. Then press Play. What does the result depend on?",
    ),
  ],
};
