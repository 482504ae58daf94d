import type { Claim } from "../../src/sweeps/claims/claim";
import { above, over, shown } from "../../src/sweeps/claims/comparisons";
import { final, lasts, lowest, ratio, start } from "../../src/sweeps/claims/statistics";
import { FIG_5_UNFILTERED } from "../paperCurves";
import { PAPER, PAPER_DIFFERS, RETRIEVAL, SUCCESS } from "../setups";

const ARM = "No filter";

export default {
  id: "success-holds-first",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title: "Unfiltered, success holds while retrieval accuracy begins to fall (paper's coefficients)",
  reported:
    "For 80 steps the unfiltered run's success stays near its start, while retrieval accuracy halves. In the figure, success then drops to 0 for two points and comes back, which the text does not mention.",
  paperFigure: FIG_5_UNFILTERED,
  setup: PAPER,
  arms: { [ARM]: {} },
  test: [
    over(
      "Success does not crash: for 80 steps it keeps over half of its start",
      ratio(lowest(ARM, SUCCESS, 80), start(ARM, SUCCESS)),
      0.5,
    ),
    above(
      "Success lasts more steps than retrieval accuracy before it falls",
      lasts(ARM, SUCCESS),
      lasts(ARM, RETRIEVAL),
    ),
    shown(
      "Success at the end, against the lowest of those 80 steps",
      final(ARM, SUCCESS),
      lowest(ARM, SUCCESS, 80),
    ),
  ],
  figure: [{ metric: SUCCESS }, { metric: RETRIEVAL }],
  differs: `${PAPER_DIFFERS} We added this test knowing that earlier runs of this preset crash near step 50 and recover, which a test of the ends cannot see.`,
} satisfies Claim;
