import type { Claim } from "../../src/analysis/claims/claim";
import { average, peak } from "../../src/analysis/claims/statistics";
import { crossed } from "../crossed";
import { FOUR_TASKS, FOUR_TASKS_DIFFERS, ON_FOUR_TASKS, SUCCESS, TOP_P } from "../setups";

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
  setup: ON_FOUR_TASKS,
  arms: crossed(FOUR_TASKS, { "no filter": {}, "top-p": TOP_P }),
  test: [
    {
      says: "Filtering raises peak success, averaged over tasks",
      value: average(filtered),
      against: average(plain),
      expect: "above",
      margin: 0.02,
    },
    { says: "It does so on Sokoban", value: filtered[0], against: plain[0], expect: "above", margin: 0.02 },
    {
      says: "It does so on FrozenLake",
      value: filtered[1],
      against: plain[1],
      expect: "above",
      margin: 0.02,
    },
    { says: "Its gain on math", value: filtered[2], against: plain[2] },
    { says: "Its gain on Countdown", value: filtered[3], against: plain[3] },
  ],

  figure: TASKS.map((task, i) => ({
    title: `Peak success on ${task}`,
    rows: { "No filter": plain[i], "Top-p": filtered[i] },
    cover: [1],
  })),
  differs: FOUR_TASKS_DIFFERS,
} satisfies Claim;
