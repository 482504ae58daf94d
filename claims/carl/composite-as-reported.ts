import type { Claim } from "../../src/sweeps/claims/claim";
import { near } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { TRAP, TRAP_DIFFERS } from "../setups";

export default {
  id: "composite-as-reported",
  paper: "CARL",
  source: "§1",
  title: "A trapped policy's coherence composite is about 0.55",
  reported:
    "All three trapped runs log a composite near 0.55, at Φ = 0.9998. The paper's own formulas give 0.9 there.",
  setup: TRAP,
  arms: { Coherence: {} },
  test: [near("The composite ends near 0.55", final("Coherence", "carl/composite"), 0.55)],
  figure: [{ metric: "carl/composite" }, { metric: "carl/phi" }],
  differs: `${TRAP_DIFFERS} We score each token under the distribution that it was drawn from. The paper's training code pairs it with the next position's, which may explain its figure.`,
} satisfies Claim;
