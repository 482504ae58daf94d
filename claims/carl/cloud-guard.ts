import type { Claim } from "../../src/sweeps/claims/claim";
import { below, over } from "../../src/sweeps/claims/comparisons";
import { final, overall } from "../../src/sweeps/claims/statistics";
import { IDENTICAL, SUCCESS, TRAP, TRAP_DIFFERS } from "../setups";

export default {
  id: "cloud-guard",
  paper: "CARL",
  source: "§3.2",
  title: "Cloud quality is a partial guard against the trap",
  reported:
    "Distinct completions get distinct cloud scores, so keeping that term gives some protection, though not enough. This is argued, not measured.",
  setup: TRAP,
  arms: { "With cloud": {}, "Without cloud": { "carl.cloudWeight": 0 } },
  test: [
    below(
      "Over the run, fewer groups are identical with the cloud term",
      overall("With cloud", IDENTICAL),
      overall("Without cloud", IDENTICAL),
    ),
    over("Even so, over half end identical", final("With cloud", IDENTICAL), 0.5),
  ],
  figure: [{ metric: IDENTICAL }, { metric: SUCCESS }],
  differs: `${TRAP_DIFFERS} Without cloud quality, the other two terms keep their weights, so coherence also pays less in all.`,
} satisfies Claim;
