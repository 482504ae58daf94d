import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { average, final, type Statistic } from "../../src/sweeps/claims/statistics";
import { MI, RAGEN2, RAGEN2_DIFFERS, SUCCESS } from "../setups";

const QUARTILES = ["Highest", "Second", "Third", "Lowest"];
const lowerHalf = (metric: string): Statistic => average([final("Third", metric), final("Lowest", metric)]);

export default {
  id: "variance-quartiles",
  paper: "RAGEN-2",
  source: "Table 6",
  title: "Training on the prompts of low reward variance gives lower success and lower MI",
  reported:
    "Each run trains on one quartile of reward variance alone. The text speaks of a decline, but the numbers are a step: the upper two quartiles do about equally well, and so do the lower two.",
  numbers: [
    ["Quartile", "Success, %", "MI", "Reward variance"],
    ["Highest", "21.1", "0.95", "4.4–5.6"],
    ["Second", "19.5", "0.93", "1.5–4.2"],
    ["Third", "10.7", "0.81", "0–0.2"],
    ["Lowest", "11.0", "0.73", "0–0.1"],
  ],
  setup: { ...RAGEN2, measure: ["probe", "validate"] },
  arms: Object.fromEntries(
    QUARTILES.map((name, i) => [
      name,
      { "filter.enabled": true, "filter.strategy": "quartile", "filter.value": i + 1 },
    ]),
  ),
  test: [
    above(
      "Success ends higher on the highest quartile than on the lower two",
      final("Highest", SUCCESS),
      lowerHalf(SUCCESS),
    ),
    above("It does on the second quartile too", final("Second", SUCCESS), lowerHalf(SUCCESS)),
    above(
      "MI ends higher on the highest quartile than on the lower two",
      final("Highest", MI),
      lowerHalf(MI),
    ),
    above("So it does on the second quartile", final("Second", MI), lowerHalf(MI)),
    shown(
      "Success on the highest quartile, against the second",
      final("Highest", SUCCESS),
      final("Second", SUCCESS),
    ),
    shown(
      "Success on the third quartile, against the lowest",
      final("Third", SUCCESS),
      final("Lowest", SUCCESS),
    ),
  ],
  figure: [{ metric: SUCCESS }, { metric: MI }],
  differs: RAGEN2_DIFFERS,
} satisfies Claim;
