import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { kept, spread, trend, type Statistic } from "../../src/sweeps/claims/statistics";
import { fig13 } from "../paperCurves";
import { ENTROPY, KL_SWEEP, MI, RAGEN2_DIFFERS, RAGEN2_PROBED, SUCCESS } from "../setups";

const shares = (metric: string): Statistic[] => Object.keys(KL_SWEEP).map((arm) => kept(arm, metric));

export default {
  id: "kl-sweep",
  paper: "RAGEN-2",
  source: "Fig. 13",
  title: "The KL coefficient moves entropy more than MI",
  reported:
    "The text says that sweeping the KL coefficient from 0 to 0.1 shifts runs mostly along the entropy axis. The version of the figure that we could read would fail our test: at their peaks its runs' entropies lie between 1.9 and 2.3, and their MI between 0.28 and 0.73. We test the text.",
  paperFigure: {
    ...fig13("KL"),
    fails: ["As shares of their start, entropy differs more between the arms than MI"],
  },
  setup: RAGEN2_PROBED,
  arms: KL_SWEEP,
  test: [
    above(
      "As shares of their start, entropy differs more between the arms than MI",
      spread(shares(ENTROPY)),
      spread(shares(MI)),
    ),
    shown("The trend of MI over the sweep, as a share of its start", trend(shares(MI)), 0),
  ],
  figure: [{ metric: ENTROPY }, { metric: MI }, { metric: SUCCESS }],
  differs: `${RAGEN2_DIFFERS} As in the paper's scripts, this sweep has no entropy bonus. They put k1 in the loss, whose expected gradient is zero; we use k3, which does pull towards the base policy.`,
} satisfies Claim;
