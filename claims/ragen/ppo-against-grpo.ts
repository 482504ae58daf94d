import type { Claim } from "../../src/analysis/claims/claim";
import { above, below } from "../../src/analysis/claims/comparisons";
import { fall, type Statistic } from "../../src/analysis/claims/statistics";
import { crossed } from "../crossed";
import { GAE, SUCCESS, THREE_TASKS, UNSTABLE, UNSTABLE_DIFFERS } from "../setups";

const halves = (arm: string): Statistic => fall(arm, SUCCESS, 0.5);

export default {
  id: "ppo-against-grpo",
  paper: "RAGEN",
  source: "Fig. 5",
  title: "PPO collapses later than GRPO on the bandit and Sokoban, but sooner on FrozenLake",
  reported:
    "A critic delays the collapse on two tasks. On FrozenLake, whose values are hard to estimate, GRPO is the steadier.",
  numbers: [
    ["Collapse at iteration", "GRPO", "PPO"],
    ["Bandit", "20", "100"],
    ["Sokoban", "10", "50"],
  ],
  setup: UNSTABLE,
  arms: crossed(THREE_TASKS, { GRPO: {}, PPO: GAE }),
  test: [
    above(
      "On the bandit, success takes more steps to halve under PPO",
      halves("Bandit, PPO"),
      halves("Bandit, GRPO"),
    ),
    above("On Sokoban too", halves("Sokoban, PPO"), halves("Sokoban, GRPO")),
    below("On FrozenLake it takes fewer", halves("FrozenLake, PPO"), halves("FrozenLake, GRPO")),
  ],
  figure: Object.keys(THREE_TASKS).map((task) => ({
    title: `Success on ${task}`,
    metric: SUCCESS,
    lines: { GRPO: `${task}, GRPO`, PPO: `${task}, PPO` },
  })),
  differs: `${UNSTABLE_DIFFERS} A run that never halves counts as 150.`,
} satisfies Claim;
