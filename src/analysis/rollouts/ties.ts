// What the rewards of a step leave to learn from.
import { groupScore, selectGroups, type Selection } from "../../rl/filters";
import { stream } from "../../rl/random";
import { DEFAULTS } from "../../schema/config";
import type { RolloutValues } from "./report";
import type { StoredStep } from "./store";

/** The lab's filter as it comes, which is RAGEN-2's. */
const FILTER: Selection = {
  strategy: "top-p",
  value: DEFAULTS["filter.value"],
  order: DEFAULTS["filter.order"],
  includeZero: DEFAULTS["filter.includeZero"],
  topPMode: DEFAULTS["filter.topPMode"],
  epsilon: DEFAULTS["filter.epsilon"],
};
/** Top-p draws nothing from it. */
const NO_CHANCE = stream(0, "filter");

/** How many groups the step has, the share of them that tie, and how many the filter would keep. */
export function tiesOf({ signals }: StoredStep): RolloutValues {
  const byPrompt = new Map<number, number[]>();
  for (let at = 0; at < signals.length; at += 2) {
    const group = byPrompt.get(signals[at]);
    if (group) group.push(signals[at + 1]);
    else byPrompt.set(signals[at], [signals[at + 1]]);
  }
  const groups = [...byPrompt.values()].filter((group) => group.length > 1);
  if (groups.length === 0 || groups.length < byPrompt.size / 4) return {};
  const spreads = groups.map((group) => groupScore(group, "reward-variance", DEFAULTS["filter.spread"]));
  return {
    "groups/count": groups.length,
    "groups/tied_share": spreads.filter((spread) => spread === 0).length / groups.length,
    "groups/would_keep": selectGroups(spreads, FILTER, NO_CHANCE).length,
  };
}
