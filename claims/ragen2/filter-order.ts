import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { average, final, type Statistic } from "../../src/sweeps/claims/statistics";
import { crossed, curvesByTask, panelsByTask } from "../crossed";
import { RAGEN2, SUCCESS, TASKS_DIFFER, TOP_K, TOP_P } from "../setups";

/** Under the names of the paper's tasks, for which ours stand in. */
const TASKS = {
  Sokoban: {},
  SearchQA: { env: "search", stepCost: 0, outOfReach: 0 },
  WebShop: { env: "shop", stepCost: 0, outOfReach: 0 },
  DeepCoder: { env: "code", stepCost: 0 },
} as const;
const FILTERS = { "No filter": {}, "Top-p": TOP_P, "Top-k": TOP_K };
const [tasks, filters] = [Object.keys(TASKS), Object.keys(FILTERS)];
const success = (filter: string): Statistic =>
  average(tasks.map((task) => final(`${task}, ${filter}`, SUCCESS)));

export default {
  id: "filter-order",
  paper: "RAGEN-2",
  source: "Fig. 6",
  title: "Over four tasks, top-p does better than top-k and than no filter",
  reported:
    "On Sokoban, SearchQA, WebShop and DeepCoder, success ends highest with top-p. The text also puts top-k above no filter, but in the figure it ends below on the last three tasks, so we do not judge that.",
  paperFigure: { id: "ragen2-four-tasks", curves: curvesByTask(tasks, filters) },
  setup: RAGEN2,
  arms: crossed(TASKS, FILTERS),
  test: [
    above(
      "Averaged over tasks, success ends higher with top-p than with top-k",
      success("Top-p"),
      success("Top-k"),
    ),
    above("It ends higher with top-p than unfiltered", success("Top-p"), success("No filter")),
    shown("Top-k, against no filter", success("Top-k"), success("No filter")),
  ],
  figure: panelsByTask(tasks, filters),
  differs: `${TASKS_DIFFER} Half of the training prompts are out of reach in Sokoban and the coding task; the search and the shop have none such. Top-k keeps a quarter of the groups.`,
} satisfies Claim;
