import type { NumberSetting } from "../../../../envs/settings";
import { PRESETS } from "../../../schema/presets";
import { SETTINGS } from "../../../schema/settings";
import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { isWell, KEPT, MI, num, pct, shows, went, type Reading } from "../lessons/reading";

const END = 60;
const { entropyCoef, outOfReach } = PRESETS["template-collapse"].settings;
const PAPER_BONUS = (SETTINGS.entropyCoef as NumberSetting).paper;

/** The share of groups whose rewards all tie. */
function tied(run: Reading, role: string): number {
  return run.span().mean(role, "rollout/filter_zero_count") / run.config(role).groups;
}

/** Whether the control collapsed and this arm did not. */
function spared(run: Reading, role: string): boolean {
  return shows(run, "template-collapse") && isWell(run, role);
}

const against = (run: Reading, role: string): string =>
  `MI is ${num(run.at(role, MI))} against ${num(run.at("control", MI))}`;

function both(run: Reading): Finding {
  const facts = `[MI](mi) ${went(run.change("control", MI))}. Over ${run.span().words}, all tries earned the same reward in ${pct(tied(run, "control"))} of the [groups](group).`;
  return shows(run, "template-collapse") && tied(run, "control") >= 0.5
    ? seen(
        "Most prompts teach nothing.",
        `${facts} There every [advantage](advantage) is zero, and only the [entropy bonus](entropyBonus) pushes.`,
      )
    : unseen(
        "This run did not collapse for want of signal.",
        `${facts} The next pages will have less to compare with.`,
      );
}

function withinReach(run: Reading): Finding {
  const facts = `With no board [out of reach](outOfReach), ${against(run, "reach")}. Over ${run.span().words}, ${pct(tied(run, "reach"))} of groups tied, against ${pct(tied(run, "control"))}.`;
  return spared(run, "reach")
    ? seen(
        "The bonus alone is not enough.",
        `${facts} The bonus is as large as before, but the task now pushes back.`,
      )
    : unseen("Removing this cause made no clear difference.", facts);
}

function smallBonus(run: Reading): Finding {
  const facts = `With the bonus at the paper's ${run.config("bonus").entropyCoef}, ${against(run, "bonus")}. Over ${run.span().words}, ${pct(tied(run, "bonus"))} of groups tied.`;
  return spared(run, "bonus")
    ? seen(
        "Nor are tied groups.",
        `${facts} A prompt without signal does harm only when something else pushes on it.`,
      )
    : unseen("The smaller bonus made no clear difference.", facts);
}

function atRandom(run: Reading): Finding {
  const facts = `It keeps as many groups as the [filter](filter) would (${pct(run.span().mean("random", KEPT))} over ${run.span().words}), but at random. ${against(run, "random")} with all of them.`;
  return shows(run, "template-collapse", "random")
    ? seen(
        "It matters which groups go.",
        `${facts} The filter works by dropping the tied ones, not by dropping many.`,
      )
    : unseen(
        "The random control did not collapse in this run.",
        `${facts} So this run cannot show that the choice of groups matters.`,
      );
}

const YES_OR_NO = { yes: "Still collapses", no: "Stays healthy" };

export const CAUSES: Lesson = {
  id: "causes",
  title: "Why it happens",
  summary: "Collapse needs two causes at once. Remove each in turn.",
  pages: [
    {
      kind: "choice",
      id: "predict-ties",
      scene: {
        preset: "template-collapse",
        control: { name: "Both causes", settings: { entropyCoef, outOfReach } },
      },
      lead: "Predict.",
      question:
        "Each board is played several times, and the policy learns from which tries did better. On how many boards will all tries tie?",
      options: { few: "Hardly any", some: "About a quarter", most: "Most" },
      answer: "most",
      spots: ["why"],
    },
    {
      kind: "moment",
      id: "both",
      step: END,
      speed: 10,
      watch:
        "Each bar under “Why” is one board, and its height is how much the rewards of its tries [differ](rewardVariance).",
      select: "control",
      spots: ["why"],
      opens: { dialog: "slowMotion", label: "Slow motion" },
      explain: both,
    },
    {
      kind: "choice",
      id: "predict-reach",
      lead: "Predict.",
      question:
        "We go back to step 0 and keep the large entropy bonus, but train only on boards that can be solved in time. What happens?",
      options: YES_OR_NO,
      answer: "no",
      spots: ["causes"],
    },
    {
      kind: "moment",
      id: "reach",
      forks: [{ role: "reach", name: "All in reach", at: 0, overrides: { outOfReach: 0 } }],
      step: END,
      speed: 15,
      watch: "A second [arm](arm) starts from the same weights, with every board in reach.",
      select: "reach",
      spots: ["chart:probe/mi", "why"],
      explain: withinReach,
    },
    {
      kind: "choice",
      id: "predict-bonus",
      lead: "Predict.",
      question:
        "Now the other way round: the hopeless boards stay, and the entropy bonus drops to the paper's value. What happens?",
      options: YES_OR_NO,
      answer: "no",
      spots: ["causes"],
    },
    {
      kind: "moment",
      id: "bonus",
      forks: [{ role: "bonus", name: "Small bonus", at: 0, overrides: { entropyCoef: PAPER_BONUS } }],
      step: END,
      speed: 15,
      watch: "Under “Why”, compare the task's gradient with the [regulariser's](regulariser).",
      select: "bonus",
      spots: ["chart:probe/mi", "why"],
      explain: smallBonus,
    },
    {
      kind: "moment",
      id: "random",
      action: "Drop groups at random",
      forks: [
        {
          role: "random",
          at: 0,
          overrides: { "filter.enabled": true, "filter.strategy": "random" },
        },
      ],
      step: END,
      speed: 15,
      watch:
        "The [filter](filter) drops most groups. Would dropping any groups do as well? This control has both causes, and picks blindly.",
      select: "random",
      spots: ["chart:probe/mi", "why"],
      explain: atRandom,
    },
    {
      kind: "write",
      id: "explain",
      question:
        "The filter changes neither the boards nor the bonus. Why does it prevent collapse all the same?",
    },
  ],
};
