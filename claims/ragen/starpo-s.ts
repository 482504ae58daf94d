import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { crossed, curvesByTask, panelsByTask } from "../crossed";
import { GAE, SUCCESS, UNSTABLE, UNSTABLE_DIFFERS, UNSTABLE_TASKS } from "../setups";

const TASKS = Object.keys(UNSTABLE_TASKS);
const RECIPES = { StarPO: GAE, "StarPO-S": { algorithm: "starpo-s", ...GAE } } as const;

export default {
  id: "starpo-s",
  paper: "RAGEN",
  source: "Fig. 9",
  title: "StarPO-S ends above StarPO on all three tasks",
  reported:
    "Keeping the quarter of groups that vary most, dropping the KL term and raising the upper clip avoids the collapse. In the figure plain StarPO peaks higher on FrozenLake, so we compare the ends and not the peaks.",
  paperFigure: { id: "ragen-starpo-s", curves: curvesByTask(TASKS, Object.keys(RECIPES)) },
  setup: UNSTABLE,
  arms: crossed(UNSTABLE_TASKS, RECIPES),
  test: TASKS.map((task) =>
    above(
      `On ${task}, success ends higher with StarPO-S`,
      final(`${task}, StarPO-S`, SUCCESS),
      final(`${task}, StarPO`, SUCCESS),
    ),
  ),
  figure: panelsByTask(TASKS, Object.keys(RECIPES)),
  differs: UNSTABLE_DIFFERS,
} satisfies Claim;
