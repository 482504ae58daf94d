import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { lasts, type Statistic } from "../../src/sweeps/claims/statistics";
import { curvesOfMetric } from "../paperCurves";
import { GAE, SUCCESS, TOP_K, UNSTABLE, UNSTABLE_DIFFERS, UNSTABLE_TASKS } from "../setups";

const ARMS = {
  "Keep all": {},
  "Keep 75%": { ...TOP_K, "filter.value": 0.75 },
  "Keep 50%": { ...TOP_K, "filter.value": 0.5 },
};
const holds = (arm: string): Statistic => lasts(arm, SUCCESS);

export default {
  id: "keeping-fewer-delays",
  paper: "RAGEN",
  source: "Fig. 7",
  title: "Keeping only the groups that vary most delays the collapse",
  reported:
    "Under PPO on FrozenLake, the fewer groups are kept, the later the collapse comes. Text and figure agree on the order, though not on the iterations.",
  numbers: [
    ["Groups kept", "Collapse, by the text", "In the figure"],
    ["100%", "100", "about 70"],
    ["75%", "140", "about 190"],
    ["50%", "never", "never"],
  ],
  paperFigure: {
    id: "ragen-filtering",
    curves: curvesOfMetric(
      SUCCESS,
      Object.fromEntries(Object.keys(ARMS).map((arm) => [arm, ["FrozenLake PPO", arm]])),
    ),
  },
  setup: { ...UNSTABLE, set: { ...UNSTABLE_TASKS.FrozenLake, ...GAE } },
  seeds: firstSeeds(30),
  arms: ARMS,
  test: [
    above("Keeping 75%, success lasts more steps before it falls", holds("Keep 75%"), holds("Keep all")),
    above("Keeping 50% too", holds("Keep 50%"), holds("Keep all")),
  ],
  figure: [{ metric: SUCCESS }],
  differs: `${UNSTABLE_DIFFERS} A run that never falls lasts all 200 steps, so two such runs tie.`,
} satisfies Claim;
