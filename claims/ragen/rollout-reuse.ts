import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { final, overall } from "../../src/analysis/claims/statistics";
import { RAGEN_SOKOBAN, SUCCESS } from "../setups";

export default {
  id: "rollout-reuse",
  paper: "RAGEN",
  source: "Fig. 10",
  title: "Fresh rollouts learn faster and generalise better than reused ones",
  reported: "Online-1, which uses each rollout once, beats Online-5 and Online-10.",
  setup: RAGEN_SOKOBAN,
  arms: { "Online-1": {}, "Online-5": { rolloutReuse: 5 }, "Online-10": { rolloutReuse: 10 } },
  test: ["Online-5", "Online-10"].flatMap((arm) => [
    above(
      `Over the run, success is higher with Online-1 than with ${arm}`,
      overall("Online-1", SUCCESS),
      overall(arm, SUCCESS),
    ),
    above(
      `At the end, it is higher with Online-1 than with ${arm}`,
      final("Online-1", SUCCESS),
      final(arm, SUCCESS),
    ),
  ]),
  figure: [{ metric: SUCCESS }],
  differs:
    "Generalisation is success on held-out Sokoban rooms, not on other tasks. As in the paper, the arms make equally many updates, so Online-10 sees a tenth of the rollouts.",
} satisfies Claim;
