import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { AREW_MODES, LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";
import { crossed } from "../crossed";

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
    arms: [`${name}, outcome only`, `${name}, AReW`],
  })),
  differs: `${LOCKING_DIFFERS} With one update a step, GSPO's clip never binds.`,
} satisfies Claim;
