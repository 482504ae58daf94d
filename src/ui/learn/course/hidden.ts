import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { ENTROPY, GENERIC, MI, num, pct, shows, SUCCESS, went, type Reading } from "../lessons/reading";
import { advantageOf, luckyTemplate, repairedOpening, tally } from "./evidence";

const END = 400;
/** A batch's reward jumps about, so it is averaged over this many steps. */
const SPAN = 50;

function hidden(run: Reading): Finding {
  const [early, late] = [run.span(SPAN, SPAN), run.span(SPAN)];
  const reward = { from: early.mean("control", "reward/mean"), to: late.mean("control", "reward/mean") };
  const [mi, entropy] = [run.change("control", MI), run.change("control", ENTROPY)];
  const facts = `Mean reward ${went(reward)} (${early.words}, then ${late.words}), and [entropy](entropy) ${went(entropy)}. [MI](mi) ${went(mi)}, and ${pct(run.at("control", GENERIC))} of phrases are [generic](generic).`;
  return reward.to > reward.from && entropy.kept >= 0.9 && shows(run, "template-collapse")
    ? seen("Both usual checks pass, and the reasoning decays.", facts)
    : unseen(
        "No hidden collapse in this run.",
        `${facts} It would need reward up, entropy held and MI down.`,
      );
}

const NONE_FOUND = "None turned up in the last few updates of this run.";

function lucky({ exhibit }: Reading): Finding {
  if (!exhibit)
    return unseen(
      "No lucky template.",
      `${NONE_FOUND} It would be a solved episode whose phrases are nearly all generic.`,
    );
  const [episode] = exhibit.episodes;
  const { all, generic } = tally(episode.turns);
  return seen(
    "A lucky template.",
    `In update ${exhibit.step}, this episode was solved with ${generic} of its ${all} phrases generic. Reward cannot tell luck from thought: every token gets an [advantage](advantage) of ${num(advantageOf(episode))}, the empty ones too.`,
  );
}

function repaired({ exhibit }: Reading): Finding {
  if (!exhibit)
    return unseen(
      "No repaired opening.",
      `${NONE_FOUND} It would be a generic first turn, followed by true claims that solve the board.`,
    );
  const [episode] = exhibit.episodes;
  const [first, later] = [tally(episode.turns.slice(0, 1)), tally(episode.turns.slice(1))];
  return seen(
    "Later turns cover for the first.",
    `In update ${exhibit.step}, ${first.generic} of this opening's ${first.all} phrases were generic; after it, ${later.true} of ${later.all} were [true claims](grounded). The opening shares the [advantage](advantage) of ${num(advantageOf(episode))} all the same.`,
  );
}

function price(run: Reading): Finding {
  const [success, without] = [run.at("filter", SUCCESS), run.at("control", SUCCESS)];
  const facts = `With the [filter](filter) from the start, [success](success) at step ${run.step} is ${pct(success)} against ${pct(without)}, and MI ${num(run.at("filter", MI))} against ${num(run.at("control", MI))}.`;
  return success - without >= 0.1 && run.at("filter", MI) > run.at("control", MI)
    ? seen(
        "The decay had a price.",
        `${facts} A rising curve does not show how much higher it could have been.`,
      )
    : unseen("The filter gained little in this run.", facts);
}

function steering(run: Reading): Finding {
  const [own, swapped] = [run.at("swapped", SUCCESS), run.at("swapped", "val/success_swapped")];
  const facts = `At step ${run.step} the policy solves ${pct(own)} of boards with its own reasoning, and ${pct(swapped)} with another board's.`;
  return swapped < own / 2
    ? seen(
        "What is left of the reasoning still steers.",
        `${facts} [MI](mi) could not have told you: a policy may describe a board, and then ignore what it said.`,
      )
    : unseen("The swap did not cost half of the success in this run.", facts);
}

export const HIDDEN: Lesson = {
  id: "hidden-collapse",
  title: "The hidden form",
  summary: "Reward rises and entropy holds, while the reasoning empties out.",
  figure: ["reward/mean", SUCCESS, ENTROPY, MI],
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: {
        preset: "hidden-collapse",
        overrides: { "metrics.probeEvery": 10, "metrics.validateEvery": 10 },
      },
      lead: "Predict.",
      question:
        "With a smaller [entropy bonus](entropyBonus), the policy should manage to earn more. If it does, what will [mutual information](mi) do?",
      options: { rise: "Rise with reward", hold: "Hold", fall: "Fall anyway" },
      answer: "fall",
      spots: ["charts"],
    },
    {
      kind: "moment",
      id: "hidden",
      step: END,
      speed: 30,
      watch:
        "Cover the chart of mutual information with your hand. From entropy and success alone, would you stop this run?",
      spots: ["charts"],
      explain: hidden,
    },
    {
      kind: "moment",
      id: "lucky",
      action: "Find a lucky template",
      step: END,
      watch:
        "Why does reward not weed the templates out? Looking through the episodes that it has just trained on…",
      search: { role: "control", pick: luckyTemplate },
      explain: lucky,
    },
    {
      kind: "moment",
      id: "repaired",
      action: "Find a repaired opening",
      step: END,
      watch: "With several turns there is a second way to hide. Looking through the same episodes…",
      search: { role: "control", pick: repairedOpening },
      explain: repaired,
    },
    {
      kind: "moment",
      id: "price",
      action: "Compare with the filter",
      forks: [{ role: "filter", at: 0, overrides: { "filter.enabled": true } }],
      step: END / 2,
      speed: "max",
      watch: "Did the templates cost anything? The same run again from step 0, with the [filter](filter) on.",
      spots: ["chart:val/success", "chart:probe/mi"],
      explain: price,
    },
    {
      kind: "choice",
      id: "predict-swap",
      lead: "Predict.",
      question:
        "Does the unfiltered policy still act on its reasoning? To find out, hand it what it wrote for another board, and let it choose only the moves. What will [success](success) do?",
      options: { hold: "Hardly change", fall: "Fall by over half" },
      answer: "fall",
      spots: ["says"],
    },
    {
      kind: "moment",
      id: "swap",
      forks: [{ role: "swapped", name: "Swap test", at: 0, overrides: { "metrics.swapReasoning": true } }],
      step: END,
      speed: "max",
      watch:
        "The unfiltered run once more, and it trains just as before. The thin line is its success with the reasoning swapped.",
      select: "swapped",
      spots: ["chart:val/success"],
      explain: steering,
    },
    {
      kind: "write",
      id: "explain",
      question:
        "You can log one number beside reward and entropy in your next RL run. Which one, and what would alarm you?",
    },
  ],
};
