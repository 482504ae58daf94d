import type { Claim } from "../../src/analysis/claims/claim";
import { below } from "../../src/analysis/claims/comparisons";
import { final, start } from "../../src/analysis/claims/statistics";
import { PAPER, PAPER_DIFFERS, SUCCESS } from "../setups";

const LENGTH = "train/reasoning_length";

export default {
  id: "reasoning-shortens",
  paper: "RAGEN-2",
  source: "Fig. 7",
  title: "Reasoning gets shorter over training",
  reported: "Reasoning shortens in all eight environments examined. RAGEN's Fig. 11 shows the same.",
  setup: { ...PAPER, set: { "reply.earlyEnd": true }, every: 20, measure: ["validate"] },
  arms: { "No filter": {} },
  test: [
    below(
      "Reasoning ends shorter than it starts, in phrases a turn",
      final("No filter", LENGTH),
      start("No filter", LENGTH),
    ),
  ],
  figure: [{ metric: LENGTH }, { metric: SUCCESS }],
  differs: `${PAPER_DIFFERS} We try Sokoban alone, where the policy may stop after any phrase and has five at most.`,
} satisfies Claim;
