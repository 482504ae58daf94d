import { DEFAULTS } from "../../../schema/config";
import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { KEPT, MI, num, pct, SUCCESS, type Reading } from "../lessons/reading";
import { advantageOf, luckAlone } from "./evidence";

const CALM_WATCH = { "metrics.probeEvery": 10, "metrics.validateEvery": 10 };
const FILTER = { "filter.enabled": true };
/** RAGEN's first FrozenLake: a move goes where it was meant to one time in three. */
const SLIPPERY = { "frozenLake.slip": 0.67 };

function noise(run: Reading): Finding {
  const gain = (filtered: string, plain: string): number =>
    run.at(filtered, SUCCESS) - run.at(plain, SUCCESS);
  const pair = (filtered: string, plain: string): string =>
    `${pct(run.at(filtered, SUCCESS))} against ${pct(run.at(plain, SUCCESS))} at ${pct(run.config(plain)["frozenLake.slip"])} slip`;
  const facts = `With the filter and without, success is ${pair("firmFilter", "control")}, and ${pair("slipFilter", "slip")}.`;
  const firm = gain("firmFilter", "control");
  return firm >= 0.1 && gain("slipFilter", "slip") <= firm / 2
    ? seen(
        "Noise blunts the filter.",
        `${facts} On that ice a gap in reward is often luck, and there is less to gain; MI is ${num(run.at("slipFilter", MI))} against ${num(run.at("slip", MI))}.`,
      )
    : unseen("Slip did not blunt the filter in this run.", facts);
}

function starved(run: Reading): Finding {
  const [strict, usual] = [run.at("strict", SUCCESS), run.at("control", SUCCESS)];
  const whole = run.span(run.step);
  const groups = (role: string): string => (whole.mean(role, KEPT) * run.config(role).groups).toFixed(1);
  const facts = `Over ${whole.words}, the strict filter kept ${groups("strict")} groups a step and the usual one ${groups("control")}. Success is now ${pct(strict)} against ${pct(usual)}.`;
  return usual - strict >= 0.05
    ? seen(
        "Too strict a filter starves the update.",
        `${facts} The groups that it threw away had signal too.`,
      )
    : unseen("The strict filter did no harm in this run.", facts);
}

function luck(run: Reading): Finding {
  const lately = run.span(10);
  const facts = `At step ${run.step} it pulls the better arm ${pct(run.at("control", SUCCESS))} of the time. Over ${lately.words} the filter kept ${pct(lately.mean("control", KEPT))} of groups.`;
  if (!run.exhibit) return unseen("No group was kept for luck alone in this run.", facts);
  const advantages = run.exhibit.episodes.map(advantageOf);
  return seen(
    "Variance is not always signal.",
    `${facts} In this one all tries pulled that arm, yet [advantages](advantage) run from ${num(Math.min(...advantages))} to ${num(Math.max(...advantages))}: it learns from a coin toss.`,
  );
}

export const LIMITS: Lesson = {
  id: "filter-limits",
  title: "The filter's limits",
  summary: "Noisy rewards, too few groups, and variance that is only luck.",
  figure: [SUCCESS, MI, KEPT],
  pages: [
    {
      kind: "choice",
      id: "predict-noise",
      scene: {
        preset: "template-collapse",
        title: "The filter on a slippery lake",
        control: { name: "Firm", settings: { "frozenLake.slip": DEFAULTS["frozenLake.slip"] } },
        overrides: { ...CALM_WATCH, env: "frozen-lake", entropyCoef: 0.05 },
      },
      lead: "Predict.",
      question:
        "The [filter](filter) keeps prompts whose [rewards vary](rewardVariance). On a lake where most moves slip, luck decides much of the reward. Will it help more there?",
      options: { more: "More", same: "As much", less: "Less" },
      answer: "less",
      spots: ["says"],
    },
    {
      kind: "moment",
      id: "noise",
      forks: [
        { role: "firmFilter", name: "Firm, filter", at: 0, overrides: FILTER },
        { role: "slip", name: "Slippery", at: 0, overrides: SLIPPERY },
        { role: "slipFilter", name: "Slippery, filter", at: 0, overrides: { ...SLIPPERY, ...FILTER } },
      ],
      step: 80,
      speed: 15,
      watch:
        "Four [arms](arm), all staged to collapse: firm ice and slippery ice, each with the filter and without.",
      spots: ["chart:val/success"],
      explain: noise,
    },
    {
      kind: "choice",
      id: "predict-strict",
      scene: {
        preset: "template-collapse",
        title: "Too strict a filter",
        control: { name: "Usual filter", settings: { ...FILTER, "filter.strategy": "top-p" } },
        overrides: { ...CALM_WATCH, ...FILTER },
      },
      lead: "Predict.",
      question:
        "Back to Sokoban. If dropping the weakest groups helps, how will it do to keep only the very best one?",
      options: { better: "Better still", same: "The same", worse: "Worse" },
      answer: "worse",
      spots: ["why"],
    },
    {
      kind: "moment",
      id: "strict",
      forks: [
        {
          role: "strict",
          name: "Best group only",
          at: 0,
          overrides: { ...FILTER, "filter.strategy": "top-k-abs", "filter.value": 1 },
        },
      ],
      step: 150,
      speed: 25,
      watch: "Both arms filter. Under “Why”, see where the strict one cuts.",
      select: "strict",
      spots: ["chart:val/success", "why"],
      explain: starved,
    },
    {
      kind: "choice",
      id: "predict-luck",
      scene: { preset: "bandit-lock-in", title: "Variance from luck alone", overrides: FILTER },
      lead: "Predict.",
      question:
        "On the bandit, the better arm pays at random. Once the policy always pulls it, there is nothing left to learn. What will the filter keep?",
      options: { none: "Nothing", some: "Groups, as before" },
      answer: "some",
      spots: ["why"],
    },
    {
      kind: "moment",
      id: "luck",
      step: 40,
      speed: 10,
      watch: "Success climbs to the top. Do the bars under “Why” go away?",
      spots: ["why"],
      search: { role: "control", pick: luckAlone },
      explain: luck,
    },
    {
      kind: "note",
      id: "assumptions",
      headline: "What the SNR account assumes.",
      text: "That rewards vary because of the policy's choices, not luck; that the [regulariser](regulariser) pushes alike on every prompt; and that enough prompts are left. Only then does [reward variance](rewardVariance) rank prompts by [signal to noise](snr).",
      opens: { dialog: "mechanism", label: "Check it" },
    },
    {
      kind: "write",
      id: "explain",
      question:
        "Your rewards come from a judge that sometimes scores the same answer differently. What would you check before filtering?",
    },
  ],
};
