import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { fall, lasts } from "../../src/sweeps/claims/statistics";
import { GAE, UNSTABLE, UNSTABLE_DIFFERS, UNSTABLE_TASKS } from "../setups";

const SPREAD = "rollout/in_group_reward_std";
const REWARD = "reward/mean";

export default {
  id: "spread-falls-first",
  paper: "RAGEN",
  source: "Fig. 6",
  title: "The spread of rewards in a group falls before the reward does",
  reported:
    "Under PPO on FrozenLake, the in-group standard deviation of reward is an early warning of collapse. The text gives it a lead of 50 iterations. In the figure it is the first to lose a fifth, by 10 iterations, but the last to lose half.",
  numbers: [
    ["FrozenLake, by the text", "Falls at iteration"],
    ["Reward's spread", "40"],
    ["Reward", "90"],
  ],
  paperFigure: {
    id: "ragen-collapse-indicators",
    curves: {
      PPO: {
        [SPREAD]: ["In-group reward std", "FrozenLake PPO"],
        [REWARD]: ["Mean reward", "FrozenLake PPO"],
      },
    },
  },
  setup: UNSTABLE,
  seeds: firstSeeds(30),
  arms: { PPO: { ...UNSTABLE_TASKS.FrozenLake, ...GAE } },
  test: [
    above(
      "Where reward falls, it does so more steps into the run than its spread",
      fall("PPO", REWARD),
      lasts("PPO", SPREAD),
    ),
  ],
  figure: [{ metric: SPREAD }, { metric: REWARD }],
  differs: `${UNSTABLE_DIFFERS} A seed whose reward never falls has nothing to warn of, and is left out. A spread also shrinks when a policy grows sure of a good route, so a lead does not show that it is a useful warning.`,
} satisfies Claim;
