import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { fall, type Statistic } from "../../src/analysis/claims/statistics";
import { GAE, SUCCESS, THREE_TASKS, TOP_K, UNSTABLE, UNSTABLE_DIFFERS } from "../setups";

const halves = (arm: string): Statistic => fall(arm, SUCCESS, 0.5);

export default {
  id: "keeping-fewer-delays",
  paper: "RAGEN",
  source: "Fig. 7",
  title: "Keeping only the groups that vary most delays the collapse",
  reported: "Under PPO on FrozenLake, the fewer groups are kept, the later the collapse comes.",
  numbers: [
    ["Groups kept", "Collapse at iteration"],
    ["100%", "100"],
    ["75%", "140"],
    ["50%", "never"],
  ],
  setup: { ...UNSTABLE, set: { ...UNSTABLE.set, ...THREE_TASKS.FrozenLake, ...GAE } },
  arms: {
    "Keep all": {},
    "Keep 75%": { ...TOP_K, "filter.value": 0.75 },
    "Keep 50%": { ...TOP_K, "filter.value": 0.5 },
  },
  test: [
    above("Keeping 75%, success takes more steps to halve", halves("Keep 75%"), halves("Keep all")),
    above("Keeping 50% too", halves("Keep 50%"), halves("Keep all")),
  ],
  figure: [{ metric: SUCCESS }],
  differs: `${UNSTABLE_DIFFERS} A run that never halves counts as 150.`,
} satisfies Claim;
