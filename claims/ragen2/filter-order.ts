import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { average, final, type Statistic } from "../../src/analysis/claims/statistics";
import { crossed } from "../crossed";
import { FOUR_TASKS, FOUR_TASKS_DIFFERS, ON_FOUR_TASKS, SUCCESS, TOP_K, TOP_P } from "../setups";

const TASKS = Object.keys(FOUR_TASKS);
const FILTERS = { "no filter": {}, "top-p": TOP_P, "top-k": TOP_K };
const success = (filter: string): Statistic[] => TASKS.map((task) => final(`${task}, ${filter}`, SUCCESS));

export default {
  id: "filter-order",
  paper: "RAGEN-2",
  source: "Fig. 6",
  title: "Over four tasks, top-p beats top-k, which beats no filter",
  reported:
    "On Sokoban, FrozenLake, MetaMathQA and Countdown, success is highest with top-p, then with top-k, and lowest without a filter.",
  setup: ON_FOUR_TASKS,
  arms: crossed(FOUR_TASKS, FILTERS),
  test: [
    above(
      "Averaged over tasks, success ends higher with top-p than with top-k",
      average(success("top-p")),
      average(success("top-k")),
    ),
    above(
      "Averaged over tasks, success ends higher with top-k than unfiltered",
      average(success("top-k")),
      average(success("no filter")),
    ),
  ],
  figure: TASKS.map((task, i) => ({
    title: `Final success on ${task}`,
    rows: {
      "No filter": success("no filter")[i],
      "Top-p": success("top-p")[i],
      "Top-k": success("top-k")[i],
    },
    cover: [1],
  })),
  differs: `${FOUR_TASKS_DIFFERS} Top-k keeps a quarter of the groups.`,
} satisfies Claim;
