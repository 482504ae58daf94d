import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { AREW_MODES, LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";

export default {
  id: "arew-modes",
  paper: "AReW",
  source: "Main table",
  title: "Critiquing queries raises success, and critiquing beliefs as well raises it more",
  reported:
    "Both modes of AReW beat outcome-only PPO. Adding belief critiques helps in six of the seven tasks.",
  numbers: [
    ["Task", "Outcome only", "AS only", "AS and BT"],
    ["MediQ", "50.50", "57.25", "61.25"],
    ["FloDial-Easy", "37.33", "43.67", "41.00"],
    ["FloDial-Hard", "21.33", "36.00", "42.33"],
  ],
  setup: LOCKING,
  arms: AREW_MODES,
  test: [
    above(
      "AS and BT end with more success than outcome only",
      final("AS and BT", SUCCESS),
      final("Outcome only", SUCCESS),
    ),
    above("So does AS only", final("AS only", SUCCESS), final("Outcome only", SUCCESS)),
    above("AS and BT end with more than AS only", final("AS and BT", SUCCESS), final("AS only", SUCCESS)),
  ],
  figure: [{ metric: SUCCESS }],
  differs: LOCKING_DIFFERS,
} satisfies Claim;
