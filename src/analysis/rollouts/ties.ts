// What the rewards of a step leave to learn from.
import { groupScore, selectGroups, type Selection } from "../../rl/filters";
import { stream } from "../../rl/random";
import { DEFAULTS } from "../../config";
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

/** Rewards that lie within this share of the reward's scale differ by a small penalty. */
export const SMALL = 0.1001;

/** How far apart the rewards of a run lie, or 1 if that is less: a run that earns nothing does not show its scale. */
export function scaleOf(steps: readonly StoredStep[]): number {
  let [low, high] = [Infinity, -Infinity];
  for (const { signals } of steps) {
    for (let at = 2; at < signals.length; at += 3) {
      if (signals[at] < low) low = signals[at];
      if (signals[at] > high) high = signals[at];
    }
  }
  return Math.max(1, high - low);
}

/** How many groups the step has, the shares of them that tie or nearly do, and how many the filter would keep. */
export function tiesOf({ signals }: StoredStep, scale: number): RolloutValues {
  const byPrompt = new Map<number, { signals: number[]; low: number; high: number }>();
  for (let at = 0; at < signals.length; at += 3) {
    const group = byPrompt.get(signals[at]) ?? { signals: [], low: Infinity, high: -Infinity };
    byPrompt.set(signals[at], group);
    group.signals.push(signals[at + 1]);
    group.low = Math.min(group.low, signals[at + 2]);
    group.high = Math.max(group.high, signals[at + 2]);
  }
  const groups = [...byPrompt.values()].filter((group) => group.signals.length > 1);
  if (groups.length === 0 || groups.length < byPrompt.size / 4) return {};
  const spreads = groups.map((group) =>
    groupScore(group.signals, "reward-variance", DEFAULTS["filter.spread"]),
  );
  const nearlyTied = groups.filter(({ low, high }, at) => spreads[at] > 0 && high - low <= SMALL * scale);
  return {
    "groups/count": groups.length,
    "groups/tied_share": spreads.filter((spread) => spread === 0).length / groups.length,
    "groups/noise_only_share": nearlyTied.length / groups.length,
    "groups/would_keep": selectGroups(spreads, FILTER, NO_CHANCE).length,
  };
}
