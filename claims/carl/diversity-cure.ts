import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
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
    below(
      "Fewer groups end identical with diversity",
      final("With diversity", IDENTICAL),
      final("Coherence", IDENTICAL),
    ),
    above("Success ends higher", final("With diversity", SUCCESS), final("Coherence", SUCCESS)),
  ],
  figure: [{ metric: IDENTICAL }, { metric: SUCCESS }],
  differs: `${TRAP_DIFFERS} The paper's term is one number for a group, which cancels in a group-relative advantage, so we credit each completion for its own distance from the rest.`,
} satisfies Claim;
