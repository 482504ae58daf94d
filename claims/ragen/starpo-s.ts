import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { GAE, SUCCESS, THREE_TASKS, UNSTABLE, UNSTABLE_DIFFERS } from "../setups";
import { crossed } from "../crossed";

const TASKS = Object.keys(THREE_TASKS);

export default {
  id: "starpo-s",
  paper: "RAGEN",
  source: "Figs. 8, 9",
  title: "StarPO-S beats StarPO on all three tasks",
  reported:
    "Keeping the quarter of groups that vary most, dropping the KL term and raising the upper clip lifts success and delays collapse. The figures print no numbers.",
  setup: UNSTABLE,
  arms: crossed(THREE_TASKS, { StarPO: GAE, "StarPO-S": { algorithm: "starpo-s", ...GAE } }),
  test: TASKS.map((task) => ({
    says: `On ${task}, success ends higher with StarPO-S`,
    value: final(`${task}, StarPO-S`, SUCCESS),
    against: final(`${task}, StarPO`, SUCCESS),
    expect: "above",
    margin: 0.02,
  })),
  figure: TASKS.map((task) => ({
    title: `Success on ${task}`,
    metric: SUCCESS,
    arms: [`${task}, StarPO`, `${task}, StarPO-S`],
  })),
  differs: `${UNSTABLE_DIFFERS} Both arms use it.`,
} satisfies Claim;
