import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { fall } from "../../src/analysis/claims/statistics";
import { GAE, THREE_TASKS, UNSTABLE, UNSTABLE_DIFFERS } from "../setups";

const SPREAD = "rollout/in_group_reward_std";

export default {
  id: "spread-falls-first",
  paper: "RAGEN",
  source: "Fig. 6",
  title: "The spread of rewards in a group falls before the reward does",
  reported:
    "Under PPO on FrozenLake, the in-group standard deviation of reward is an early warning of collapse.",
  numbers: [
    ["FrozenLake", "Falls at iteration"],
    ["Reward's spread", "40"],
    ["Reward", "90"],
  ],
  setup: UNSTABLE,
  arms: { PPO: { ...THREE_TASKS.FrozenLake, ...GAE } },
  test: [
    above(
      "Reward takes more steps to halve than its spread",
      fall("PPO", "reward/mean", 0.5),
      fall("PPO", SPREAD, 0.5),
    ),
  ],
  figure: [{ metric: SPREAD }, { metric: "reward/mean" }],
  differs: `${UNSTABLE_DIFFERS} A curve that never halves counts as 150.`,
} satisfies Claim;
