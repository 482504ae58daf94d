import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { fall, lasts } from "../../src/sweeps/claims/statistics";
import { FIG_5_UNFILTERED } from "../paperCurves";
import { DEMO, DEMO_DIFFERS, MI, RETRIEVAL, SUCCESS } from "../setups";

const ARM = "No filter";

export default {
  id: "mi-falls-first",
  paper: "RAGEN-2",
  source: "Figs. 5, 14",
  title: "MI falls before success does",
  reported:
    "In unfiltered runs MI declines before success, so it is an early warning. Fig. 5 shows this for retrieval accuracy.",
  paperFigure: FIG_5_UNFILTERED,
  setup: { ...DEMO, set: { "metrics.validationSize": 1024 }, steps: 80, every: 2 },
  arms: { [ARM]: {} },
  test: [
    above("Success falls more steps into the run than MI", fall(ARM, SUCCESS), lasts(ARM, MI)),
    above("It falls later than retrieval accuracy too", fall(ARM, SUCCESS), lasts(ARM, RETRIEVAL)),
  ],
  figure: [{ metric: SUCCESS }, { metric: RETRIEVAL }, { metric: MI }],
  differs: `${DEMO_DIFFERS} We measure at every second step, and success on 1,024 boards. A seed whose success never falls is left out.`,
} satisfies Claim;
