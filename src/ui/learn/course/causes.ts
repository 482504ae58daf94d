import { PRESETS } from "../../../config/presets";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { isWell, KEPT, MI, pct, shows, type Reading } from "../lessons/reading";
import { choice, FILTER, moment, PAPER_BONUS, write } from "./pages";

const { entropyCoef, outOfReach } = PRESETS["template-collapse"].settings;

/** The share of groups whose rewards all tie. */
const tied = (run: Reading, role: string): number =>
  run.span().at(role, "rollout/filter_zero_count") / run.config(role).groups;

function both(run: Reading): Sighting {
  const facts = `[MI](mi) ${run.went("control", MI)}. Over ${run.span().words}, all tries earned the same reward in ${pct(tied(run, "control"))} of the [groups](group).`;
  const moral =
    "There every [advantage](advantage) is zero, and only the [entropy bonus](entropyBonus) pushes.";
  return shows(run, "template-collapse") && tied(run, "control") >= 0.5
    ? seen("Most prompts teach nothing.", facts, moral)
    : unseen("This run did not collapse for want of signal.", facts);
}

/** The finding for an arm that lacks one of the causes. */
function spared(run: Reading, role: string, without: string, headline: string, moral: string): Sighting {
  const facts = `${without}, MI is ${run.against(role, MI)}. Over ${run.span().words}, ${pct(tied(run, role))} of groups tied, against ${pct(tied(run, "control"))}.`;
  if (!shows(run, "template-collapse")) return unseen("There was no collapse to prevent.", facts);
  return isWell(run, role)
    ? seen(headline, facts, moral)
    : unseen("Removing this cause was not enough.", facts);
}

function withinReach(run: Reading): Sighting {
  const moral = "The bonus is as large as before, but the task now pushes back.";
  return spared(
    run,
    "reach",
    "With no board [out of reach](outOfReach)",
    "The bonus alone is not enough.",
    moral,
  );
}

function smallBonus(run: Reading): Sighting {
  const moral = "A prompt without signal does harm only when something else pushes on it.";
  return spared(
    run,
    "bonus",
    `With the bonus at the paper's ${PAPER_BONUS}`,
    "Tied groups alone are not enough.",
    moral,
  );
}

function atRandom(run: Reading): Sighting {
  const facts = `It keeps as many groups as the [filter](filter) would (${run.span().quote("random", KEPT)} over ${run.span().words}), but at random. MI is ${run.against("random", MI)} with all of them.`;
  if (!shows(run, "template-collapse")) return unseen("There was no collapse to prevent.", facts);
  return shows(run, "template-collapse", "random")
    ? seen(
        "It matters which groups go.",
        facts,
        "The filter works by dropping the tied ones, not by dropping many.",
      )
    : unseen(
        "The random control did not collapse.",
        facts,
        "So this run cannot show that the choice matters.",
      );
}

const YES_OR_NO = { yes: "It collapses", no: "Stays healthy" };

export const CAUSES: Lesson = {
  id: "causes",
  title: "Why it happens",
  summary: "Collapse needs two causes at once. Remove each in turn.",
  pages: [
    choice("predict-ties", "Predict.", {
      scene: {
        preset: "template-collapse",
        steps: 60,
        control: { name: "Both causes", settings: { entropyCoef, outOfReach } },
      },
      text: "Each board is played several times, and the policy learns from which tries did better. On how many boards will all tries tie?",
      options: { few: "Hardly any", some: "About a quarter", most: "Most" },
      answer: "most",
      spots: ["why"],
    }),
    moment("both", both, {
      speed: 10,
      text: "Each bar under “Why” is one board, and its height is how much the rewards of its tries [differ](rewardVariance).",
      select: "control",
      spots: ["why"],
      opens: { dialog: "slowMotion", label: "Slow motion" },
    }),
    choice("predict-reach", "Predict.", {
      text: "We go back to step 0 and keep the large entropy bonus, but train only on boards that can be solved in time. What happens?",
      options: YES_OR_NO,
      answer: "no",
      spots: ["causes"],
    }),
    moment("reach", withinReach, {
      forks: [{ role: "reach", name: "All in reach", overrides: { outOfReach: 0 } }],
      speed: 15,
      text: "A second [arm](arm) starts from the same weights, with every board in reach.",
      spots: ["chart:probe/mi", "why"],
    }),
    choice("predict-bonus", "Predict.", {
      text: "Now the other way round: the hopeless boards stay, and the entropy bonus drops to the paper's value. What happens?",
      options: YES_OR_NO,
      answer: "no",
      spots: ["causes"],
    }),
    moment("bonus", smallBonus, {
      forks: [{ role: "bonus", name: "Small bonus", overrides: { entropyCoef: PAPER_BONUS } }],
      speed: 15,
      text: "Under “Why”, compare the task's gradient with the [regulariser's](regulariser).",
      spots: ["chart:probe/mi", "why"],
    }),
    moment("random", atRandom, {
      action: "Drop groups at random",
      forks: [{ role: "random", overrides: { ...FILTER, "filter.strategy": "random" } }],
      speed: 15,
      text: "The [filter](filter) drops most groups. Would dropping any groups do as well? This control has both causes, and picks blindly.",
      spots: ["chart:probe/mi", "why"],
    }),
    write(
      "a collapse for want of signal",
      "The filter changes neither the boards nor the bonus. Why does it prevent collapse all the same?",
    ),
  ],
};
