import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { DEMO, DEMO_DIFFERS, MI, SUCCESS, TOP_P } from "../setups";

export default {
  id: "groups-not-episodes",
  paper: "RAGEN-2",
  source: "Table 7",
  title: "Filtering whole prompts beats keeping each prompt's best and worst episodes",
  reported:
    "Choosing episodes within every prompt helps success less than choosing prompts, and does not protect MI.",
  numbers: [
    ["Sokoban", "Success, %", "MI"],
    ["No filter", "12.9", "0.83"],
    ["By prompt", "23.6", "1.80"],
    ["By episode", "16.8", "0.20"],
  ],
  setup: DEMO,
  arms: {
    "No filter": {},
    "By prompt": TOP_P,
    "By episode": { "filter.enabled": true, "filter.strategy": "best-worst" },
  },
  test: [
    above(
      "Success ends higher by prompt than by episode",
      final("By prompt", SUCCESS),
      final("By episode", SUCCESS),
    ),
    above("So does MI", final("By prompt", MI), final("By episode", MI)),
    shown("Success by episode, against no filter", final("By episode", SUCCESS), final("No filter", SUCCESS)),
  ],
  figure: [{ metric: SUCCESS }, { metric: MI }],
  differs: `${DEMO_DIFFERS} By episode we keep 2 of 4, not 8 of 16.`,
} satisfies Claim;
