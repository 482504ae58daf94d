import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { TRAP_DIFFERS } from "../setups";
import formula from "./composite-by-formula";

export default {
  ...formula,
  id: "composite-as-reported",
  source: "§1",
  title: "A trapped policy's coherence composite is about 0.55",
  reported: "All three trapped runs log a composite near 0.55, at Φ = 0.9998.",
  test: [
    {
      says: "The composite ends near 0.55",
      value: final("Coherence", "carl/composite"),
      against: 0.55,
      expect: "near",
      margin: 0.05,
    },
  ],

  differs: `${TRAP_DIFFERS} We score each token under the distribution that it was drawn from. The paper's training code pairs it with the next position's, which may explain its figure.`,
} satisfies Claim;
