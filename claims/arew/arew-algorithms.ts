import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { AREW_MODES, LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";

export default {
  id: "arew-algorithms",
  paper: "AReW",
  source: "Fig. 5",
  title: "AReW also works without a critic, under GRPO",
  reported: "The gain from critiques does not depend on PPO's critic. It holds under GRPO and GSPO.",
  setup: { ...LOCKING, set: { algorithm: "grpo" } },
  arms: { "Outcome only": {}, AReW: AREW_MODES["AS and BT"] },
  test: [
    above(
      "Under GRPO, success ends higher with AReW",
      final("AReW", SUCCESS),
      final("Outcome only", SUCCESS),
    ),
  ],
  figure: [{ metric: SUCCESS }],
  differs: `${LOCKING_DIFFERS} We leave GSPO out: with one update a step and replies of one length its gradient is GRPO’s, so it would count one test twice.`,
} satisfies Claim;
