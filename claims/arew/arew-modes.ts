import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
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
    {
      says: "AS and BT end with more success than outcome only",
      value: final("AS and BT", SUCCESS),
      against: final("Outcome only", SUCCESS),
      expect: "above",
      margin: 0.02,
    },
    {
      says: "So does AS only",
      value: final("AS only", SUCCESS),
      against: final("Outcome only", SUCCESS),
      expect: "above",
      margin: 0.02,
    },
    {
      says: "AS and BT end with more than AS only",
      value: final("AS and BT", SUCCESS),
      against: final("AS only", SUCCESS),
      expect: "above",
      margin: 0.02,
    },
  ],

  figure: [{ metric: SUCCESS }],
  differs: LOCKING_DIFFERS,
} satisfies Claim;
