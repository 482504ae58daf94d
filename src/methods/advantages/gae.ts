import { episodeBilevelGae, episodeGae } from "../../rl/advantages";
import type { Advantage } from "../contract";

export const gae: Advantage = {
  name: "gae",
  summary: "Judges each token against a learned critic.",
  critic: true,
  whiten: true,
  estimate: ({ rewards, values }, { config }) => rewards.map((row, i) => episodeGae(row, values[i], config)),
};

export const bilevelGae: Advantage = {
  name: "bilevel-gae",
  summary: "Judges each turn against the critic, and then each token within its turn.",
  critic: true,
  whiten: true,
  estimate: ({ rewards, values }, { config }) =>
    rewards.map((row, i) => episodeBilevelGae(row, values[i], config)),
};
