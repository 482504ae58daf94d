import type { Claim } from "../../src/analysis/claims/claim";
import { above, near } from "../../src/analysis/claims/comparisons";
import { kept, spread, trend, type Statistic } from "../../src/analysis/claims/statistics";
import { ENTROPY, KL_SWEEP, MI, PAPER_DIFFERS, PAPER_SHORT, SUCCESS } from "../setups";

const shares = (metric: string): Statistic[] => Object.keys(KL_SWEEP).map((arm) => kept(arm, metric));

export default {
  id: "kl-sweep",
  paper: "RAGEN-2",
  source: "Fig. 13",
  title: "The KL coefficient moves entropy, and hardly MI",
  reported: "Sweeping the KL coefficient from 0 to 0.1 shifts runs mostly along the entropy axis.",
  setup: PAPER_SHORT,
  arms: KL_SWEEP,
  test: [
    above(
      "As shares of their start, entropy differs more between the arms than MI",
      spread(shares(ENTROPY)),
      spread(shares(MI)),
    ),
    near("MI, as a share of its start, has no trend over the sweep", trend(shares(MI)), 0),
  ],
  figure: [{ metric: ENTROPY }, { metric: MI }, { metric: SUCCESS }],
  differs: `${PAPER_DIFFERS} As in the paper's scripts, the entropy bonus is off and the KL term is k1 in the loss, whose expected gradient is zero.`,
} satisfies Claim;
