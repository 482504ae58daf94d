import type { Claim } from "../../src/sweeps/claims/claim";
import { over, under } from "../../src/sweeps/claims/comparisons";
import { final, kept } from "../../src/sweeps/claims/statistics";
import { DEMO, DEMO_DIFFERS, MI } from "../setups";

export default {
  id: "valid-but-collapsed",
  paper: "RAGEN-2",
  source: "Figs. 10–12",
  title: "Replies can be well formed while MI is low",
  reported:
    "Format validity can be near 100% in a run whose MI is low, so it cannot stand in for MI. This is a claim that such runs exist: on average, the figure's MI is higher where more replies are valid.",
  paperFigure: {
    id: "ragen2-format-validity",
    curves: {},
    planes: [{ panel: "MI", x: "train/format_valid", y: MI }],
  },
  setup: { ...DEMO, set: { "reply.looseFormat": true }, every: 20, measure: ["probe"] },
  arms: { "No filter": {} },
  test: [
    over("Over 95% of turns end up well formed", final("No filter", "train/format_valid"), 0.95),
    under("MI keeps under half of its start", kept("No filter", MI), 0.5),
  ],
  figure: [{ metric: "train/format_valid" }, { metric: MI }],
  differs: `${DEMO_DIFFERS} The policy can break the format in three fixed ways, at the paper's penalty of 0.1.`,
} satisfies Claim;
