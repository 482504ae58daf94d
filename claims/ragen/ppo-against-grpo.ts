import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below } from "../../src/sweeps/claims/comparisons";
import { lasts, type Statistic } from "../../src/sweeps/claims/statistics";
import { crossed, curvesByTask, panelsByTask } from "../crossed";
import { GAE, SUCCESS, UNSTABLE, UNSTABLE_DIFFERS, UNSTABLE_TASKS } from "../setups";

const TASKS = Object.keys(UNSTABLE_TASKS);
const ALGORITHMS = { GRPO: {}, PPO: GAE };
const holds = (arm: string): Statistic => lasts(arm, SUCCESS);

export default {
  id: "ppo-against-grpo",
  paper: "RAGEN",
  source: "Fig. 5",
  title: "PPO collapses later than GRPO on the bandit and Sokoban, but sooner on FrozenLake",
  reported:
    "A critic delays the collapse on two tasks. On FrozenLake, whose values are hard to estimate, GRPO is the steadier: in the figure it never collapses. The figure's curves are trailing means of five points, so they fall later than the text says.",
  numbers: [
    ["Collapse at iteration", "GRPO", "PPO"],
    ["Bandit", "20", "100"],
    ["Sokoban", "10", "50"],
  ],
  paperFigure: { id: "ragen-baselines", curves: curvesByTask(TASKS, Object.keys(ALGORITHMS)) },
  setup: UNSTABLE,
  arms: crossed(UNSTABLE_TASKS, ALGORITHMS),
  test: [
    above(
      "On the bandit, success lasts more steps under PPO before it falls",
      holds("Bandit, PPO"),
      holds("Bandit, GRPO"),
    ),
    above("On Sokoban too", holds("Sokoban, PPO"), holds("Sokoban, GRPO")),
    below("On FrozenLake it lasts fewer", holds("FrozenLake, PPO"), holds("FrozenLake, GRPO")),
  ],
  figure: panelsByTask(TASKS, Object.keys(ALGORITHMS)),
  differs: `${UNSTABLE_DIFFERS} A run that never falls lasts all 200 steps, so two such runs tie.`,
} satisfies Claim;
