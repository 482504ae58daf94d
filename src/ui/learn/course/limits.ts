import { DEFAULTS } from "../../../config";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { KEPT, MI, num, pct, SUCCESS, type Reading } from "../lessons/reading";
import { advantageOf, luckAlone } from "./evidence";
import { choice, FILTER, measuredEvery, moment, write } from "./pages";

const CALM_WATCH = measuredEvery(10, 10);
/** RAGEN's first FrozenLake: a move goes where it was meant to one time in three. */
const SLIPPERY = { "frozenLake.slip": 0.67 };

function noise(run: Reading): Sighting {
  const firm = run.gain("firmFilter", SUCCESS);
  const slippery = run.at("slipFilter", SUCCESS) - run.at("slip", SUCCESS);
  const facts = `With the filter and without, success is ${run.against("firmFilter", SUCCESS)} on firm ice, and ${run.quote("slipFilter", SUCCESS)} against ${run.quote("slip", SUCCESS)} at ${pct(run.config("slip")["frozenLake.slip"])} slip.`;
  const lifts =
    run.at("slipFilter", MI) > run.at("slip", MI)
      ? "The filter still lifts MI"
      : "Nor does the filter lift MI";
  const moral = `There a gap in reward is often luck. ${lifts}: ${run.quote("slipFilter", MI)} against ${run.quote("slip", MI)}.`;
  if (!(firm >= 0.1)) return unseen("The filter gained little even on firm ice.", facts);
  return slippery <= firm / 2
    ? seen("Noise blunts the filter's gain in success.", facts, moral)
    : unseen("Slip did not blunt the filter in this run.", facts);
}

function starved(run: Reading): Sighting {
  const whole = run.span(run.step);
  const groups = (role: string): string => (whole.at(role, KEPT) * run.config(role).groups).toFixed(1);
  const facts = `Over ${whole.words}, the strict filter kept ${groups("strict")} groups a step and the usual one ${groups("control")}. Success is now ${run.against("strict", SUCCESS)}.`;
  return run.gain("strict", SUCCESS) <= -0.05
    ? seen("Too strict a filter starves the update.", facts, "The groups that it threw away had signal too.")
    : unseen("The strict filter did no harm in this run.", facts);
}

function luck(run: Reading): Sighting {
  const lately = run.span(10);
  const facts = `At step ${run.step} it pulls the better arm ${run.quote("control", SUCCESS)} of the time. Over ${lately.words} the filter kept ${lately.quote("control", KEPT)} of groups.`;
  if (!run.exhibit) return unseen("No group was kept for luck alone in this run.", facts);
  const advantages = run.exhibit.episodes.map(advantageOf);
  const moral = `In this one all tries pulled that arm, yet [advantages](advantage) run from ${num(Math.min(...advantages))} to ${num(Math.max(...advantages))}: it learns from a coin toss.`;
  return seen("Variance is not always signal.", facts, moral);
}

export const LIMITS: Lesson = {
  id: "filter-limits",
  title: "The filter's limits",
  summary: "Noisy rewards, too few groups, and variance that is only luck.",
  figure: [SUCCESS, MI, KEPT],
  pages: [
    choice("predict-noise", "Predict.", {
      scene: {
        preset: "template-collapse",
        steps: 80,
        title: "The filter on a slippery lake",
        control: { name: "Firm", settings: { "frozenLake.slip": DEFAULTS["frozenLake.slip"] } },
        overrides: { ...CALM_WATCH, env: "frozen-lake", entropyCoef: 0.05 },
      },
      text: "The [filter](filter) keeps prompts whose [rewards vary](rewardVariance). On a lake where most moves slip, luck decides much of the reward. Will it add more to success there?",
      options: { more: "More", same: "As much", less: "Less" },
      answer: "less",
      spots: ["says"],
    }),
    moment("noise", noise, {
      forks: [
        { role: "firmFilter", name: "Firm, filter", overrides: FILTER },
        { role: "slip", name: "Slippery", overrides: SLIPPERY },
        { role: "slipFilter", name: "Slippery, filter", overrides: { ...SLIPPERY, ...FILTER } },
      ],
      speed: 15,
      text: "Four [arms](arm), all staged to collapse: firm ice and slippery ice, each with the filter and without.",
      spots: ["chart:val/success"],
    }),
    choice("predict-strict", "Predict.", {
      scene: {
        preset: "template-collapse",
        steps: 150,
        title: "Too strict a filter",
        control: { name: "Usual filter", settings: { ...FILTER, "filter.strategy": "top-p" } },
        overrides: { ...CALM_WATCH, ...FILTER },
      },
      text: "Back to Sokoban. If dropping the weakest groups helps, how will it do to keep only the very best one?",
      options: { better: "Better still", same: "The same", worse: "Worse" },
      answer: "worse",
      spots: ["why"],
    }),
    moment("strict", starved, {
      forks: [
        {
          role: "strict",
          name: "Best group only",
          overrides: { ...FILTER, "filter.strategy": "top-k-abs", "filter.value": 1 },
        },
      ],
      speed: 25,
      text: "Both arms filter. Under “Why”, see where the strict one cuts.",
      spots: ["chart:val/success", "why"],
    }),
    choice("predict-luck", "Predict.", {
      scene: { preset: "bandit-lock-in", steps: 40, title: "Variance from luck alone", overrides: FILTER },
      text: "On the bandit, the better arm pays at random. Once the policy always pulls it, there is nothing left to learn. What will the filter keep?",
      options: { none: "Nothing", some: "Groups, as before" },
      answer: "some",
      spots: ["why"],
    }),
    moment("luck", luck, {
      speed: 10,
      text: "Success climbs to the top. Do the bars under “Why” go away?",
      spots: ["why"],
      search: { role: "control", pick: luckAlone },
    }),
    {
      kind: "note",
      id: "assumptions",
      lead: "What the SNR account assumes.",
      text: "That rewards vary because of the policy's choices, not luck; that the [regulariser](regulariser) pushes alike on every prompt; and that enough prompts are left. Only then does [reward variance](rewardVariance) rank prompts by [signal to noise](snr).",
      opens: { dialog: "mechanism", label: "Check it" },
    },
    write(
      "noise blunting the filter",
      "Your rewards come from a judge that sometimes scores the same answer differently. What would you check before filtering?",
    ),
  ],
};
