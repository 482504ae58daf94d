import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { ENTROPY, GENERIC, MI, num, REWARD, shows, SUCCESS, went, type Reading } from "../lessons/reading";
import { advantageOf, luckyTemplate, repairedOpening, tally } from "./evidence";
import { choice, measuredEvery, moment, withFilter, write } from "./pages";

const END = 400;
/** A batch's reward jumps about, so it is averaged over this many steps. */
const SPAN = 50;

function hidden(run: Reading): Sighting {
  const [early, late] = [run.span(SPAN, SPAN), run.span(SPAN)];
  const [from, to] = [early.at("control", REWARD), late.at("control", REWARD)];
  const facts = `Mean reward ${went(from, to)} (${early.words}, then ${late.words}), and [entropy](entropy) ${run.went("control", ENTROPY)}. [MI](mi) ${run.went("control", MI)}, and ${run.quote("control", GENERIC)} of phrases are [generic](generic).`;
  return to > from && run.kept("control", ENTROPY) >= 0.9 && shows(run, "template-collapse")
    ? seen("Both usual checks pass, and the reasoning decays.", facts)
    : unseen("No hidden collapse in this run.", facts, "It would need reward up, entropy held and MI down.");
}

const NONE_FOUND = "None turned up in the last few updates of this run. It would be";

function lucky({ exhibit }: Reading): Sighting {
  if (!exhibit)
    return unseen("No lucky template.", NONE_FOUND, "a solved episode whose phrases are nearly all generic.");
  const [episode] = exhibit.episodes;
  const { all, generic } = tally(episode.turns);
  return seen(
    "A lucky template.",
    `In update ${exhibit.step}, this episode was solved with ${generic} of its ${all} phrases generic. Reward cannot tell luck from thought: every token gets an [advantage](advantage) of ${num(advantageOf(episode))}, the empty ones too.`,
  );
}

function repaired({ exhibit }: Reading): Sighting {
  if (!exhibit)
    return unseen("No repaired opening.", NONE_FOUND, "a generic first turn, and then true claims.");
  const [episode] = exhibit.episodes;
  const [first, later] = [tally(episode.turns.slice(0, 1)), tally(episode.turns.slice(1))];
  return seen(
    "Later turns cover for the first.",
    `In update ${exhibit.step}, ${first.generic} of this opening's ${first.all} phrases were generic; after it, ${later.true} of ${later.all} were [true claims](grounded). The opening shares the [advantage](advantage) of ${num(advantageOf(episode))} all the same.`,
  );
}

function price(run: Reading): Sighting {
  const facts = `With the [filter](filter) from the start, [success](success) at step ${run.step} is ${run.against("filter", SUCCESS)}, and MI ${run.against("filter", MI)}.`;
  if (!(run.kept("control", MI) < 0.9)) return unseen("Little had decayed by this step.", facts);
  return run.gain("filter", SUCCESS) >= 0.1 && run.gain("filter", MI) > 0
    ? seen(
        "The decay had a price.",
        facts,
        "A rising curve does not show how much higher it could have been.",
      )
    : unseen("The filter gained little in this run.", facts);
}

function steering(run: Reading): Sighting {
  const facts = `At step ${run.step} the policy solves ${run.quote("swapped", SUCCESS)} of boards with its own reasoning, and ${run.quote("swapped", "val/success_swapped")} with another board's.`;
  const moral =
    "[MI](mi) could not have told you: a policy may describe a board, and then ignore what it said.";
  return run.at("swapped", "val/success_swapped") < run.at("swapped", SUCCESS) / 2
    ? seen("The reasoning still steers.", facts, moral)
    : unseen("The swap did not cost half of the success in this run.", facts);
}

export const HIDDEN: Lesson = {
  id: "hidden-collapse",
  title: "The hidden form",
  summary: "Reward rises and entropy holds, while the reasoning empties out.",
  figure: [REWARD, SUCCESS, ENTROPY, MI],
  pages: [
    choice("predict", "Predict.", {
      scene: { preset: "hidden-collapse", steps: END, overrides: measuredEvery(10, 10) },
      text: "With a smaller [entropy bonus](entropyBonus), the policy should manage to earn more. If it does, what will [mutual information](mi) do?",
      options: { rise: "Rise with reward", hold: "Hold", fall: "Fall anyway" },
      answer: "fall",
      spots: ["charts"],
    }),
    moment("hidden", hidden, {
      speed: 30,
      text: "Cover the chart of mutual information with your hand. From entropy and success alone, would you stop this run?",
      spots: ["charts"],
    }),
    moment("lucky", lucky, {
      action: "Find a lucky template",
      text: "Why does reward not weed the templates out? Looking through the episodes that it has just trained on…",
      otherwise: {
        text: "Does reward pay for templates all the same? Looking through the latest episodes…",
      },
      search: { role: "control", pick: luckyTemplate },
    }),
    moment("repaired", repaired, {
      action: "Find a repaired opening",
      text: "With several turns, later ones can hide an empty first. Looking through the same episodes…",
      search: { role: "control", pick: repairedOpening },
    }),
    withFilter("price", price, {
      step: END / 2,
      spots: ["chart:val/success", "chart:probe/mi"],
    }),
    choice("predict-swap", "Predict.", {
      text: "Does the unfiltered policy still act on its reasoning? To find out, hand it what it wrote for another board, and let it choose only the moves. What will [success](success) do?",
      options: { hold: "Hardly change", fall: "Fall by over half" },
      answer: "fall",
      spots: ["says"],
    }),
    moment("swap", steering, {
      forks: [{ role: "swapped", name: "Swap test", overrides: { "metrics.swapReasoning": true } }],
      text: "The unfiltered run once more, and it trains just as before. The thin line is its success with the reasoning swapped.",
      spots: ["chart:val/success"],
    }),
    write(
      "a hidden collapse",
      "You can log one number beside reward and entropy in your next RL run. Which one, and what would alarm you?",
    ),
  ],
};
