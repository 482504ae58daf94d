import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { num, pct, SUCCESS, went, type Reading } from "../lessons/reading";
import { advantageOf, safeArmRewarded } from "./evidence";

const EARLY = 10;
const END = 30;
const MANY = 16;

function lockIn(run: Reading): Finding {
  const success = run.change("control", SUCCESS);
  const lately = run.span(5);
  const facts = `The share of pulls on the better, risky arm ${went(success, pct)}. Over ${lately.words}, a pull earned ${num(lately.mean("control", "reward/mean"))} on average.`;
  return success.to <= 0.3 && success.to < success.from
    ? seen("It talked itself into the worse arm.", `${facts} Training to earn more has made it earn less.`)
    : unseen("No lock-in in this run.", facts);
}

function group({ exhibit }: Reading): Finding {
  if (!exhibit)
    return unseen(
      "The safe arm was never favoured.",
      "No group in the first updates of this run gave it a positive [advantage](advantage).",
    );
  const safe = exhibit.episodes.find(({ solved }) => !solved)!;
  return seen(
    `Here ${num(safe.reward)} counts like a jackpot.`,
    `In [group](group) ${exhibit.group} of update ${exhibit.step}, the risky arm paid nothing, as it mostly does. [GRPO](grpo) divides by the group's tiny spread, so the safe pull gets an advantage of ${num(advantageOf(safe))}, just as a payout of 1 would.`,
  );
}

function cures(run: Reading): Finding {
  const [undivided, filtered, control] = ["undivided", "filter", "control"].map((role) =>
    run.at(role, SUCCESS),
  );
  const facts = `The risky arm gets ${pct(undivided)} of pulls with [Dr. GRPO](drGrpo), ${pct(filtered)} with the [filter](filter), and ${pct(control)} with plain GRPO.`;
  return Math.min(undivided, filtered) - control >= 0.4
    ? seen(
        "Both cure it.",
        `${facts} One leaves small differences small; the other drops the groups that have only small ones.`,
      )
    : unseen("They did not both help in this run.", facts);
}

function largerGroups(run: Reading): Finding {
  const success = run.change("many", SUCCESS);
  const { groupSize } = run.config("control");
  const facts = `With ${MANY} tries a group, the risky arm's share ${went(success, pct)}; with ${groupSize}, it is ${pct(run.at("control", SUCCESS))}.`;
  return success.to >= 0.7 && success.to - run.at("control", SUCCESS) >= 0.4
    ? seen(
        "No: larger groups find the risky arm.",
        `${facts} Nearly every group now holds a payout, so its spread is no longer tiny.`,
      )
    : unseen("Larger groups made no clear difference in this run.", facts);
}

export const BANDIT: Lesson = {
  id: "bandit",
  title: "Talked into the worse arm",
  summary: "On a two-armed bandit, GRPO learns to earn less.",
  figure: [SUCCESS, "reward/mean"],
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: {
        preset: "bandit-lock-in",
        control: { name: "GRPO", settings: { advantage: "grpo" } },
        overrides: { "metrics.validateEvery": 1 },
      },
      lead: "Predict.",
      question:
        "The safe arm always pays a little. The risky arm pays 1 a quarter of the time, which is more on average. Which will [GRPO](grpo) learn?",
      options: { risky: "The risky arm", safe: "The safe arm", mixed: "A mix of both" },
      answer: "safe",
      spots: ["says"],
    },
    {
      kind: "moment",
      id: "lock-in",
      step: END,
      speed: 4,
      watch:
        "Here [success](success) means pulling the risky arm, whatever it pays. Watch what the policy tells itself.",
      spots: ["chart:val/success", "says"],
      explain: lockIn,
    },
    {
      kind: "moment",
      id: "group",
      action: "Show me why",
      step: EARLY,
      watch: "Going back to the first updates, to find a group that tried both arms…",
      search: { role: "control", pick: safeArmRewarded },
      opens: { dialog: "slowMotion", label: "Slow motion" },
      explain: group,
    },
    {
      kind: "choice",
      id: "predict-cure",
      lead: "Predict.",
      question:
        "[Dr. GRPO](drGrpo) does not divide by the spread. The [filter](filter) drops groups with little spread. Which will find the risky arm?",
      options: { undivided: "Dr. GRPO", filter: "The filter", both: "Both", neither: "Neither" },
      answer: "both",
    },
    {
      kind: "moment",
      id: "cures",
      forks: [
        { role: "undivided", name: "Dr. GRPO", at: 0, overrides: { advantage: "dr-grpo" } },
        { role: "filter", at: 0, overrides: { "filter.enabled": true } },
      ],
      step: END,
      speed: 10,
      watch: "Two more [arms](arm) start again from step 0, with the same luck.",
      spots: ["chart:val/success"],
      explain: cures,
    },
    {
      kind: "write",
      id: "explain",
      question: `Would plain GRPO still pick the safe arm with ${MANY} tries a group? Argue first; the next page tests it.`,
    },
    {
      kind: "moment",
      id: "larger-groups",
      action: "Test it",
      forks: [{ role: "many", name: `${MANY} tries`, at: 0, overrides: { groupSize: MANY } }],
      step: END,
      speed: 10,
      watch: `Plain GRPO starts again from step 0, with ${MANY} tries in each [group](group).`,
      select: "many",
      spots: ["chart:val/success"],
      explain: largerGroups,
    },
  ],
};
