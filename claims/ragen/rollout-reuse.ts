import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { final, overall, start } from "../../src/sweeps/claims/statistics";
import { curvesOfMetric } from "../paperCurves";
import { GAE, RAGEN, SUCCESS, THREE_TASKS } from "../setups";

const ARMS = Object.fromEntries(
  [1, 2, 5, 10].map((rolloutReuse) => [`Online-${rolloutReuse}`, { rolloutReuse }]),
);

export default {
  id: "rollout-reuse",
  paper: "RAGEN",
  source: "Fig. 10",
  title: "Fresh rollouts learn faster than reused ones",
  reported:
    "Online-1, which uses each rollout once, learns faster than Online-5 and Online-10. In the figure every run learns, and on Sokoban they end within 0.03 of each other. So we compare whole runs, and ask that no arm break.",
  paperFigure: {
    id: "ragen-rollout-reuse",
    curves: curvesOfMetric(
      SUCCESS,
      Object.fromEntries(Object.keys(ARMS).map((arm) => [arm, ["Sokoban", arm]])),
    ),
  },
  setup: { ...RAGEN, set: { ...THREE_TASKS.Sokoban, algorithm: "starpo-s", ...GAE, learningRate: 0.0004 } },
  arms: ARMS,
  test: [
    above(
      "Even Online-10 learns: its success ends above its start",
      final("Online-10", SUCCESS),
      start("Online-10", SUCCESS),
    ),
    ...["Online-5", "Online-10"].map((arm) =>
      above(
        `Over the run, success is higher with Online-1 than with ${arm}`,
        overall("Online-1", SUCCESS),
        overall(arm, SUCCESS),
      ),
    ),
    shown("At the end, Online-1 against Online-10", final("Online-1", SUCCESS), final("Online-10", SUCCESS)),
  ],
  figure: [{ metric: SUCCESS }],
  differs:
    "We train StarPO-S, since the figure's Online-1 is the StarPO-S run of Fig. 9. At our rate of 0.0004, ten uses of a rollout move the weights as far as one usual step does (four updates at 0.001). As in the paper, the arms make equally many updates, so Online-10 sees a tenth of the rollouts. The paper also tests other tasks, which our policy cannot play.",
} satisfies Claim;
