import type { Claim } from "../../src/analysis/claims/claim";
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
    {
      says: "On the bandit, success takes more steps to halve under PPO",
      value: halves("Bandit, PPO"),
      against: halves("Bandit, GRPO"),
      expect: "above",
      margin: 10,
    },
    {
      says: "On Sokoban too",
      value: halves("Sokoban, PPO"),
      against: halves("Sokoban, GRPO"),
      expect: "above",
      margin: 10,
    },
    {
      says: "On FrozenLake it takes fewer",
      value: halves("FrozenLake, PPO"),
      against: halves("FrozenLake, GRPO"),
      expect: "below",
      margin: 10,
    },
  ],

  figure: Object.keys(THREE_TASKS).map((task) => ({
    title: `Success on ${task}`,
    metric: SUCCESS,
    lines: { GRPO: `${task}, GRPO`, PPO: `${task}, PPO` },
  })),
  differs: `${UNSTABLE_DIFFERS} A run that never halves counts as 150.`,
} satisfies Claim;
