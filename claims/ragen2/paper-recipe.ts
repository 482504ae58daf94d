import type { Claim } from "../../src/sweeps/claims/claim";
import { over, shown, under } from "../../src/sweeps/claims/comparisons";
import { during, gap, start } from "../../src/sweeps/claims/statistics";
import { fig5 } from "../paperCurves";
import { AT_RANDOM, ENTROPY, FIG_5_PANELS, RETRIEVAL, SUCCESS, TOP_P } from "../setups";

const { level: late, kept } = during(751);

export default {
  id: "paper-recipe",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title: "Under the paper's whole recipe, retrieval tends to fall without the filter, and top-p keeps it",
  reported:
    "Without a filter, retrieval accuracy loses about 60% and success does not rise. With top-p, retrieval accuracy keeps 85%, and success ends 0.15 higher. The bounds of this test are our own aims, and it reads steps 751 to 1,000.",
  paperFigure: fig5(["No filter", "Top-p"]),
  setup: { preset: "paper-recipe", steps: 1000, every: 50, measure: ["probe", "validate"] },
  arms: { "No filter": {}, "Top-p": TOP_P, "At random": AT_RANDOM },
  test: [
    under("Unfiltered, retrieval accuracy keeps less than two thirds", kept("No filter", RETRIEVAL), 2 / 3),
    under(
      "Unfiltered, success gains less than 0.02",
      gap(late("No filter", SUCCESS), start("No filter", SUCCESS)),
      0.02,
    ),
    over("With top-p, retrieval accuracy keeps more than 85%", kept("Top-p", RETRIEVAL), 0.85),
    over(
      "With top-p, success is more than 0.1 higher than unfiltered",
      gap(late("Top-p", SUCCESS), late("No filter", SUCCESS)),
      0.1,
    ),
    under(
      "As many groups at random gain less than 0.02 of success on no filter",
      gap(late("At random", SUCCESS), late("No filter", SUCCESS)),
      0.02,
    ),
    shown(
      "Unfiltered, retrieval accuracy against its start",
      late("No filter", RETRIEVAL),
      start("No filter", RETRIEVAL),
    ),
    shown(
      "Retrieval accuracy with top-p, against unfiltered",
      late("Top-p", RETRIEVAL),
      late("No filter", RETRIEVAL),
    ),
    shown(
      "Retrieval accuracy at random, against unfiltered",
      late("At random", RETRIEVAL),
      late("No filter", RETRIEVAL),
    ),
    shown("Unfiltered, entropy against its start", late("No filter", ENTROPY), start("No filter", ENTROPY)),
  ],
  figure: FIG_5_PANELS,
  differs:
    "The algorithm, the batch and every coefficient that can be are the paper's. The two learning rates and the share of boards that cannot be solved are ours, and unlike in other claims they were tuned for this result, on other seeds. We train five times as long, and our entropy falls where the paper's ends high. Our fall in retrieval accuracy is smaller than the paper's, and many seeds show next to none.",
} satisfies Claim;
