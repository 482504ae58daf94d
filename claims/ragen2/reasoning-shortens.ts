import type { Claim } from "../../src/sweeps/claims/claim";
import { below } from "../../src/sweeps/claims/comparisons";
import { final, start } from "../../src/sweeps/claims/statistics";
import { RAGEN2, RAGEN2_DIFFERS, SUCCESS } from "../setups";

const LENGTH = "train/reasoning_length";

export default {
  id: "reasoning-shortens",
  paper: "RAGEN-2",
  source: "Fig. 7",
  title: "Reasoning gets shorter over training",
  reported:
    "Reasoning shortens in all eight environments examined, though in the figure Sokoban's loses only about a sixth. RAGEN's Fig. 11 shows the same.",
  paperFigure: {
    id: "ragen2-reasoning-length",
    curves: { "No filter": { [LENGTH]: ["Sokoban no filter 3B", "Smoothed"] } },
  },
  setup: { ...RAGEN2, set: { ...RAGEN2.set, "reply.earlyEnd": true } },
  arms: { "No filter": {} },
  test: [
    below(
      "Reasoning ends shorter than it starts, in phrases a turn",
      final("No filter", LENGTH),
      start("No filter", LENGTH),
    ),
  ],
  figure: [{ metric: LENGTH }, { metric: SUCCESS }],
  differs: `${RAGEN2_DIFFERS} We try Sokoban alone, where the policy may stop after any phrase and has five at most.`,
} satisfies Claim;
