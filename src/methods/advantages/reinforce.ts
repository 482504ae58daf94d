import { groupAdvantages, rewardToGo } from "../../rl/advantages";
import type { Advantage } from "../contract";

export const reinforcePlusPlus: Advantage = {
  name: "reinforce++",
  title: "REINFORCE++",
  summary: "Judges the reward still to come against the whole batch.",
  groupRelative: false,
  whiten: true,
  estimate: ({ rewards }, { config }) => rewards.map((row) => rewardToGo(row, config.gamma)),
};

/** R_i − μ on each of the episode's tokens, whitened over the batch (Hu 2025, arXiv:2501.03262). */
export const reinforcePlusPlusBaseline: Advantage = {
  name: "reinforce++-baseline",
  title: "REINFORCE++ with baseline",
  summary: "Subtracts the group's mean, then standardises over the batch.",
  whiten: true,
  estimate: ({ scores }) => groupAdvantages(scores, "dr-grpo"),
};
