import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below, over, shown } from "../../src/sweeps/claims/comparisons";
import { final, kept, lowest, start } from "../../src/sweeps/claims/statistics";
import { FIG_5 } from "../paperCurves";
import { DEMO, DEMO_DIFFERS, ENTROPY, FIG_5_PANELS, fourRuns, RETRIEVAL, SUCCESS } from "../setups";

export default {
  id: "headline-demo",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title:
    "Unfiltered, reasoning stops tracking the input while entropy ends high; filtering prevents it (demo settings)",
  reported:
    "Without a filter, retrieval accuracy falls, and success after it. Top-p keeps both up, and neither a larger entropy bonus nor a KL term does. The text says that entropy stays high, but in the figure it falls to a fifth by step 80 and then rises fivefold past its start. So we test only where it ends.",
  numbers: [
    ["Read from the figure", "Success", "Retrieval"],
    ["At the start", "0.10", "0.73"],
    ["No filter, at its end", "0.06", "0.30"],
    ["Top-p 0.9", "0.21", "0.62"],
    ["Entropy bonus 0.003", "0.00", "0.27"],
    ["KL 0.0003", "0.09", "0.16"],
  ],
  paperFigure: FIG_5,
  setup: DEMO,
  arms: fourRuns(25),
  test: [
    below(
      "Unfiltered, retrieval accuracy ends below its start",
      final("No filter", RETRIEVAL),
      start("No filter", RETRIEVAL),
    ),
    below(
      "Unfiltered, success ends below its start",
      final("No filter", SUCCESS),
      start("No filter", SUCCESS),
    ),
    over("Unfiltered, entropy ends above 75% of its start", kept("No filter", ENTROPY), 0.75),
    above(
      "Success ends higher with top-p than unfiltered",
      final("Top-p", SUCCESS),
      final("No filter", SUCCESS),
    ),
    above(
      "Retrieval accuracy ends higher with top-p than unfiltered",
      final("Top-p", RETRIEVAL),
      final("No filter", RETRIEVAL),
    ),
    above(
      "It ends higher with top-p than with more entropy bonus",
      final("Top-p", RETRIEVAL),
      final("More entropy bonus", RETRIEVAL),
    ),
    above("It ends higher with top-p than with a KL term", final("Top-p", RETRIEVAL), final("KL", RETRIEVAL)),
    shown(
      "Unfiltered, the lowest success of the first 80 steps, against its start",
      lowest("No filter", SUCCESS, 80),
      start("No filter", SUCCESS),
    ),
  ],
  figure: FIG_5_PANELS,
  differs: `${DEMO_DIFFERS} The larger bonus and the KL term are 25 times the paper's too, and the KL term is k3. Retrieval is among 32 held-out prompts. Our entropy is per token, and the figure's seems to be per reply.`,
} satisfies Claim;
