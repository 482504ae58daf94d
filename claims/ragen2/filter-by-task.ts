import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { average, peak } from "../../src/sweeps/claims/statistics";
import { crossed } from "../crossed";
import { RAGEN2, SUCCESS, TASKS_DIFFER, TOP_P } from "../setups";

const FOUR_TASKS = {
  Sokoban: {},
  FrozenLake: { env: "frozen-lake", stepCost: 0 },
  Math: { env: "math", stepCost: 0 },
  Countdown: { env: "countdown", stepCost: 0 },
} as const;
const TASKS = Object.keys(FOUR_TASKS);
const plain = TASKS.map((task) => peak(`${task}, no filter`, SUCCESS));
const filtered = TASKS.map((task) => peak(`${task}, top-p`, SUCCESS));

export default {
  id: "filter-by-task",
  paper: "RAGEN-2",
  source: "Table 4",
  title: "Filtering raises peak success across tasks, most of all on Sokoban and FrozenLake",
  reported:
    "Under PPO, filtering adds 6.9 points of peak success on average. The two tasks that are nearly solved without it gain little or nothing.",
  numbers: [
    ["PPO", "Unfiltered, %", "With the filter"],
    ["Sokoban", "12.9", "+16.0"],
    ["FrozenLake", "67.0", "+10.9"],
    ["MetaMathQA", "92.6", "+0.6"],
    ["Countdown", "97.9", "0.0"],
  ],
  setup: RAGEN2,
  arms: crossed(FOUR_TASKS, { "no filter": {}, "top-p": TOP_P }),
  test: [
    above("Filtering raises peak success, averaged over tasks", average(filtered), average(plain)),
    above("It does so on Sokoban", filtered[0], plain[0]),
    above("It does so on FrozenLake", filtered[1], plain[1]),
    shown("Its gain on math", filtered[2], plain[2]),
    shown("Its gain on Countdown", filtered[3], plain[3]),
  ],
  figure: TASKS.map((task, i) => ({
    title: `Peak success on ${task}`,
    rows: { "No filter": plain[i], "Top-p": filtered[i] },
    cover: [1],
  })),
  differs: `${TASKS_DIFFER} Half of the training prompts are out of reach.`,
} satisfies Claim;
