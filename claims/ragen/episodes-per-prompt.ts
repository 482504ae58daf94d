import type { Claim } from "../../src/sweeps/claims/claim";
import { near } from "../../src/sweeps/claims/comparisons";
import { average, final } from "../../src/sweeps/claims/statistics";
import { GAE, RAGEN, SUCCESS, THREE_TASKS } from "../setups";

const SIZES = [1, 2, 4, 8, 16, 32];
const success = SIZES.map((size) => final(`${size} a prompt`, SUCCESS));

export default {
  id: "episodes-per-prompt",
  paper: "RAGEN",
  source: "Table 2",
  title: "At a fixed batch size, the number of episodes a prompt hardly changes success on the trained task",
  reported:
    "Trained on Sokoban, four episodes a prompt do best on the two transfer tasks. Our policy cannot play those, so we test the first column, where the sizes differ little and four is not the best. Success in %:",
  numbers: [
    ["Episodes", "Sokoban", "New vocabulary", "FrozenLake"],
    ["1", "19.53", "22.27", "12.50"],
    ["2", "19.92", "25.00", "12.50"],
    ["4", "20.70", "25.39", "21.48"],
    ["8", "20.31", "19.53", "17.19"],
    ["16", "20.31", "21.48", "19.53"],
    ["32", "21.09", "20.22", "17.97"],
  ],
  setup: { ...RAGEN, set: { ...THREE_TASKS.Sokoban, ...GAE }, steps: 100 },
  arms: Object.fromEntries(
    SIZES.map((size) => [`${size} a prompt`, { groupSize: size, groups: 128 / size }]),
  ),
  test: [
    near("Success ends about the same with 4 as with 1 or 2", success[2], average(success.slice(0, 2))),
    near("It ends about the same with 4 as with 8, 16 or 32", success[2], average(success.slice(3))),
  ],
  figure: [
    {
      title: "Final success",
      rows: Object.fromEntries(SIZES.map((size, i) => [`${size} a prompt`, success[i]])),
    },
  ],
  differs:
    "Success is on held-out rooms, after 100 steps, by which it has levelled off. We use PPO without a filter, which works with one episode a prompt.",
} satisfies Claim;
