import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { crossed } from "../crossed";
import { AREW_MODES, LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";

const ALGORITHMS = ["GRPO", "GSPO"];

export default {
  id: "arew-algorithms",
  paper: "AReW",
  source: "Fig. 5",
  title: "AReW also works under GRPO and GSPO",
  reported: "The gain from critiques does not depend on PPO's critic.",
  setup: LOCKING,
  arms: crossed(
    { GRPO: { algorithm: "grpo" }, GSPO: { algorithm: "gspo" } },
    { "outcome only": {}, AReW: AREW_MODES["AS and BT"] },
  ),
  test: ALGORITHMS.map((name) => ({
    says: `Under ${name}, success ends higher with AReW`,
    value: final(`${name}, AReW`, SUCCESS),
    against: final(`${name}, outcome only`, SUCCESS),
    expect: "above",
    margin: 0.02,
  })),
  figure: ALGORITHMS.map((name) => ({
    title: `Success under ${name}`,
    metric: SUCCESS,
    lines: { "Outcome only": `${name}, outcome only`, AReW: `${name}, AReW` },
  })),
  differs: `${LOCKING_DIFFERS} With one update a step and replies of one length, GSPO’s gradient is GRPO’s, so the two are really one test.`,
} satisfies Claim;
