import type { Claim } from "../../src/analysis/claims/claim";
import { below } from "../../src/analysis/claims/comparisons";
import { final, trend } from "../../src/analysis/claims/statistics";
import { MI, PAPER_DIFFERS, PAPER_SHORT, SUCCESS } from "../setups";

const QUARTILES = ["Highest", "Second", "Third", "Lowest"];

export default {
  id: "variance-quartiles",
  paper: "RAGEN-2",
  source: "Table 6",
  title: "Training on prompts of lower reward variance gives lower success and lower MI",
  reported:
    "Trained on one quartile of reward variance alone, success and MI decline from the highest quartile to the lowest, though success not strictly.",
  numbers: [
    ["Quartile", "Success, %", "MI", "Reward variance"],
    ["Highest", "21.1", "0.95", "4.4–5.6"],
    ["Second", "19.5", "0.93", "1.5–4.2"],
    ["Third", "10.7", "0.81", "0–0.2"],
    ["Lowest", "11.0", "0.73", "0–0.1"],
  ],
  setup: PAPER_SHORT,
  arms: Object.fromEntries(
    QUARTILES.map((name, i) => [
      name,
      { "filter.enabled": true, "filter.strategy": "quartile", "filter.value": i + 1 },
    ]),
  ),
  test: [
    below(
      "Final success trends down from the highest quartile to the lowest",
      trend(QUARTILES.map((arm) => final(arm, SUCCESS))),
      0,
    ),
    below("So does final MI", trend(QUARTILES.map((arm) => final(arm, MI))), 0),
  ],
  figure: [{ metric: SUCCESS }, { metric: MI }],
  differs: PAPER_DIFFERS,
} satisfies Claim;
