import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { num, REWARD, SUCCESS, type Reading } from "../lessons/reading";
import { advantageOf, safeArmRewarded } from "./evidence";
import { choice, FILTER, moment, write } from "./pages";

const EARLY = 10;
const MANY = 16;

const isLockedIn = (run: Reading): boolean =>
  run.at("control", SUCCESS) <= 0.3 && run.kept("control", SUCCESS) < 1;

function lockIn(run: Reading): Sighting {
  const lately = run.span(5);
  const facts = `The share of pulls on the better, risky arm ${run.went("control", SUCCESS)}. Over ${lately.words}, a pull earned ${lately.quote("control", REWARD)} on average.`;
  return isLockedIn(run)
    ? seen("It talked itself into the worse arm.", facts, "Training to earn more has made it earn less.")
    : unseen("No lock-in in this run.", facts);
}

function group({ exhibit }: Reading): Sighting {
  if (!exhibit)
    return unseen("The safe arm was never favoured.", "No group of the first updates pushed it up.");
  const safe = exhibit.episodes.find(({ solved }) => !solved)!;
  return seen(
    `Here ${num(safe.reward)} counts like a jackpot.`,
    `In [group](group) ${exhibit.group + 1} of update ${exhibit.step}, the risky arm paid nothing, as it mostly does. [GRPO](grpo) divides by the group's tiny spread, so the safe pull gets an advantage of ${num(advantageOf(safe))}, just as a payout of 1 would.`,
  );
}

function cures(run: Reading): Sighting {
  const facts = `The risky arm gets ${run.quote("undivided", SUCCESS)} of pulls with [Dr. GRPO](drGrpo), ${run.quote("filter", SUCCESS)} with the [filter](filter), and ${run.quote("control", SUCCESS)} with plain GRPO.`;
  const moral = "One leaves small differences small; the other drops the groups that have only small ones.";
  if (!isLockedIn(run)) return unseen("There was no lock-in to cure.", facts);
  return Math.min(run.gain("undivided", SUCCESS), run.gain("filter", SUCCESS)) >= 0.4
    ? seen("Both cure it.", facts, moral)
    : unseen("They did not both help in this run.", facts);
}

function largerGroups(run: Reading): Sighting {
  const facts = `With ${MANY} tries a group, the risky arm's share ${run.went("many", SUCCESS)}; with ${run.config("control").groupSize}, it is ${run.quote("control", SUCCESS)}.`;
  const moral = "Nearly every group now holds a payout, so its spread is no longer tiny.";
  if (!isLockedIn(run)) return unseen("There was no lock-in to cure.", facts);
  return run.at("many", SUCCESS) >= 0.7
    ? seen("No: larger groups find the risky arm.", facts, moral)
    : unseen("Larger groups did not find the risky arm in this run.", facts);
}

export const BANDIT: Lesson = {
  id: "bandit",
  title: "Talked into the worse arm",
  summary: "On a two-armed bandit, GRPO learns to earn less.",
  figure: [SUCCESS, REWARD],
  pages: [
    choice("predict", "Predict.", {
      scene: {
        preset: "bandit-lock-in",
        steps: 30,
        control: { name: "GRPO", settings: { advantage: "grpo" } },
        overrides: { "metrics.validateEvery": 1 },
      },
      text: "The safe arm always pays a little. The risky arm pays 1 a quarter of the time, which is more on average. Which will [GRPO](grpo) learn?",
      options: { risky: "The risky arm", safe: "The safe arm", mixed: "A mix of both" },
      answer: "safe",
      spots: ["says"],
    }),
    moment("lock-in", lockIn, {
      speed: 4,
      text: "Here [success](success) means pulling the risky arm, whatever it pays. Watch what the policy tells itself.",
      spots: ["chart:val/success", "says"],
    }),
    moment("group", group, {
      action: "Show me why",
      otherwise: { action: "Show me one group" },
      step: EARLY,
      text: "Going back to the first updates, to find a group that tried both arms…",
      search: { role: "control", pick: safeArmRewarded },
    }),
    choice("predict-cure", "Predict.", {
      text: "[Dr. GRPO](drGrpo) does not divide by the spread. The [filter](filter) drops groups with little spread. Which will find the risky arm?",
      options: { undivided: "Dr. GRPO", filter: "The filter", both: "Both", neither: "Neither" },
      answer: "both",
    }),
    moment("cures", cures, {
      forks: [
        { role: "undivided", name: "Dr. GRPO", overrides: { advantage: "dr-grpo" } },
        { role: "filter", overrides: FILTER },
      ],
      speed: 10,
      text: "Two more [arms](arm) start again from step 0, with the same luck.",
      spots: ["chart:val/success"],
    }),
    write(
      "the lock-in",
      `Would plain GRPO still pick the safe arm with ${MANY} tries a group? Argue first; the next page tests it.`,
    ),
    moment("larger-groups", largerGroups, {
      action: "Test it",
      otherwise: { action: "Try larger groups" },
      forks: [{ role: "many", name: `${MANY} tries`, overrides: { groupSize: MANY } }],
      speed: 10,
      text: `Plain GRPO starts again from step 0, with ${MANY} tries in each [group](group).`,
      spots: ["chart:val/success"],
    }),
  ],
};
