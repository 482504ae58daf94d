import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below, shown } from "../../src/sweeps/claims/comparisons";
import { final, trend } from "../../src/sweeps/claims/statistics";
import { LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";

const NOISES = [0, 0.1, 0.3, 0.5];
const noisy = NOISES.map((noise) => final(`α ${noise}`, SUCCESS));
const plain = final("Outcome only", SUCCESS);

export default {
  id: "critique-noise",
  paper: "AReW",
  source: "Robustness table",
  title: "AReW's gain shrinks, but survives, when critiques are flipped at random",
  reported:
    "With each critique flipped with chance α, success declines unevenly and stays above outcome-only training.",
  numbers: [
    ["α", "PE-G, 3 attributes", "FloDial-Hard"],
    ["0", "80.3", "36.0"],
    ["0.1", "40.0", "30.3"],
    ["0.2", "65.0", "29.0"],
    ["0.3", "31.3", "27.6"],
    ["0.4", "22.3", "30.6"],
    ["0.5", "30.3", "23.3"],
    ["Outcome only", "18.3", "21.3"],
  ],
  setup: LOCKING,
  arms: {
    "Outcome only": {},
    ...Object.fromEntries(
      NOISES.map((noise) => [`α ${noise}`, { "arew.mode": "as+bt", "arew.noise": noise }]),
    ),
  },
  test: [
    below("Final success trends down with α", trend(noisy), 0),
    above("At α 0.1 it is above outcome only", noisy[1], plain),
    above("At α 0.3 too", noisy[2], plain),
    shown("Its gain at α 0.5, where critiques say nothing", noisy[3], plain),
  ],
  figure: [{ metric: SUCCESS }],
  differs: LOCKING_DIFFERS,
} satisfies Claim;
