import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { TRAP, TRAP_DIFFERS } from "../setups";

export default {
  id: "composite-by-formula",
  paper: "CARL",
  source: "§2.4",
  title: "A trapped policy's coherence composite settles at 0.9",
  reported:
    "By the formulas, a policy that is always certain scores 0.5 × 1 + 0.3 × 1 + 0.2 × 0.5, right or wrong, and training is drawn to it.",
  numbers: [
    ["Composite", "Value"],
    ["By formula", "0.9"],
    ["As measured", "about 0.55"],
  ],
  setup: TRAP,
  arms: { Coherence: {} },
  test: [
    {
      says: "The composite ends near 0.9",
      value: final("Coherence", "carl/composite"),
      against: 0.9,
      expect: "near",
      margin: 0.05,
    },
  ],

  figure: [{ metric: "carl/composite" }, { metric: "carl/phi" }],
  differs: TRAP_DIFFERS,
} satisfies Claim;
