import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { fall, type Statistic } from "../../src/analysis/claims/statistics";
import { DEMO, DEMO_DIFFERS, MI, RETRIEVAL, SUCCESS } from "../setups";

const falls = (metric: string): Statistic => fall("No filter", metric, 0.2);

export default {
  id: "mi-falls-first",
  paper: "RAGEN-2",
  source: "Figs. 5, 14",
  title: "MI falls before success does",
  reported:
    "In unfiltered runs MI, and retrieval accuracy with it, declines before success, so it is an early warning.",
  setup: { ...DEMO, set: { "metrics.validationSize": 1024 }, steps: 80, every: 1 },
  arms: { "No filter": {} },
  test: [
    above("Success takes more steps than MI to lose a fifth", falls(SUCCESS), falls(MI)),
    above(
      "Success takes more steps than retrieval accuracy to lose a fifth",
      falls(SUCCESS),
      falls(RETRIEVAL),
    ),
  ],
  figure: [{ metric: SUCCESS }, { metric: MI }, { metric: RETRIEVAL }],
  differs: `${DEMO_DIFFERS} Both are measured at every step, success on 1,024 boards. Our success hardly rises before it falls.`,
} satisfies Claim;
