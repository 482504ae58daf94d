import { groupAdvantages } from "../../rl/advantages";
import type { Advantage } from "../contract";

export const grpo: Advantage = {
  name: "grpo",
  title: "GRPO",
  summary: "Judges an episode against its group, in units of the group's spread.",
  estimate: ({ scores }) => groupAdvantages(scores, "grpo"),
};

export const drGrpo: Advantage = {
  name: "dr-grpo",
  title: "Dr. GRPO",
  summary: "GRPO without the division by the group's spread.",
  estimate: ({ scores }) => groupAdvantages(scores, "dr-grpo"),
};

export const rloo: Advantage = {
  name: "rloo",
  title: "RLOO",
  summary: "Judges an episode against the mean of the rest of its group.",
  estimate: ({ scores }) => groupAdvantages(scores, "rloo"),
};
