import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { IDENTICAL, SUCCESS, TRAP, TRAP_DIFFERS } from "../setups";

export default {
  id: "diversity-cure",
  paper: "CARL",
  source: "§3.1",
  title: "A reward for diversity across completions prevents the trap",
  reported:
    "One less the mean cosine between a group's completions should oppose the collapse. This is proposed, not tested.",
  setup: TRAP,
  arms: { Coherence: {}, "With diversity": { "carl.diversityWeight": 1 } },
  test: [
    {
      says: "Fewer groups end identical with diversity",
      value: final("With diversity", IDENTICAL),
      against: final("Coherence", IDENTICAL),
      expect: "below",
      margin: 0.3,
    },
    {
      says: "Success ends higher",
      value: final("With diversity", SUCCESS),
      against: final("Coherence", SUCCESS),
      expect: "above",
      margin: 0.1,
    },
  ],

  figure: [{ metric: IDENTICAL }, { metric: SUCCESS }],
  differs: `${TRAP_DIFFERS} The paper's term is one number for a group, which cancels in a group-relative advantage, so we credit each completion for its own distance from the rest.`,
} satisfies Claim;
