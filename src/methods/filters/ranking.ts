import { bestAndWorst, FILTER_STRATEGIES, selectGroups, type Selection } from "../../rl/filters";
import type { Filter, SettingsByPath } from "../contract";

/** The rule that the `filter.` settings describe, if their strategy is one that cuts a ranking of the groups. */
export function selectionOf(config: SettingsByPath): Selection | undefined {
  const strategy = FILTER_STRATEGIES.find((name) => name === config["filter.strategy"]);
  return (
    strategy && {
      strategy,
      value: config["filter.value"],
      order: config["filter.order"],
      includeZero: config["filter.includeZero"],
      topPMode: config["filter.topPMode"],
      epsilon: config["filter.epsilon"],
    }
  );
}

/** RAGEN-2's filter and its controls: rank the groups after sampling, and keep the first of them. */
export const ranking: readonly Filter[] = FILTER_STRATEGIES.map((name) => ({
  name,
  keep: (groups, { config, random }) =>
    selectGroups(
      groups.map(({ rank }) => rank),
      selectionOf(config)!,
      random,
    ),
}));

export const bestWorst: Filter = {
  name: "best-worst",
  summary: "This control keeps the best and the worst episodes of every group, half in all.",
  keep: (groups) => groups.map(({ quantities }, group) => ({ group, episodes: bestAndWorst(quantities) })),
};
