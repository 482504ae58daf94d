import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { crossed } from "../crossed";
import { GAE, SUCCESS, THREE_TASKS, UNSTABLE, UNSTABLE_DIFFERS } from "../setups";

const TASKS = Object.keys(THREE_TASKS);

export default {
  id: "starpo-s",
  paper: "RAGEN",
  source: "Figs. 8, 9",
  title: "StarPO-S beats StarPO on all three tasks",
  reported:
    "Keeping the quarter of groups that vary most, dropping the KL term and raising the upper clip lifts success and delays collapse.",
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
    lines: { StarPO: `${task}, StarPO`, "StarPO-S": `${task}, StarPO-S` },
  })),
  differs: `${UNSTABLE_DIFFERS} At our usual rate, StarPO-S does lessen repetition on the bandit.`,
} satisfies Claim;
