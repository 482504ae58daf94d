/** Why the filter keeps or drops each group. The order, the sums and the cut are the filter's own. */
import { sum } from "simple-statistics";
import { selectionOf } from "../../../../methods/filters/ranking";
import { candidatesOf, cutOf, ranked, type Cut } from "../../../../rl/filters";
import type { Config } from "../../../../config";
import type { GroupSummary } from "../../../../messages/views";
import { registryOf } from "../../../../config/registry";
import { cleaned } from "../../../kit/format";
import { raw, type Subject, type Working } from "./sums";

export interface Ranking extends Cut {
  /** The groups that the rule chooses among, most wanted first. */
  readonly order: readonly number[];
}

/** Four figures, since a sum may miss its threshold by little. */
export const fine = (value: number): string =>
  cleaned(value).toLocaleString("en", {
    maximumSignificantDigits: 4,
    useGrouping: false,
    signDisplay: "negative",
  });
const counted = (count: number): string => `${count} ${count === 1 ? "group" : "groups"}`;

export function scoreName(config: Config): string {
  const spread = config["filter.spread"] === "std" ? "spread" : "variance";
  return config["filter.metric"].replace("variance", spread).replace("-", " ");
}

/** Undefined for a filter that cuts no ranking, as `best-worst` and a plugin's do not. */
export function rankingOf(config: Config, groups: readonly GroupSummary[]): Ranking | undefined {
  const selection = selectionOf(config);
  if (!selection) return undefined;
  const scores = groups.map(({ rank }) => rank);
  const count = groups.filter(({ passesFilter }) => passesFilter).length;
  if (selection.strategy === "quartile") return { order: ranked(scores, "largest"), count };
  const order = candidatesOf(scores, selection);
  if (order.length === 0) return { order, count };
  const wanted = order.map((p) => scores[p]);
  return { order, ...cutOf(wanted, groups.length, selection), count };
}

function ruleLines(config: Config, groups: readonly GroupSummary[], ranking: Ranking): Working["lines"] {
  const { order, count, threshold, sums } = ranking;
  if (threshold === undefined) return [];
  const [p, scores] = [fine(config["filter.value"]), order.map((group) => groups[group].rank)];
  if (!sums) {
    const bound =
      config["filter.order"] === "largest"
        ? raw`s \ge p \cdot s_\text{best} = ${p} \cdot ${fine(scores[0])}`
        : raw`s \le s_\text{best} / p = ${fine(scores[0])} / ${p}`;
    return [["Threshold", `${bound} = ${fine(threshold)}`]];
  }
  const linear = config["filter.topPMode"] === "linear";
  const goal = linear
    ? raw`p \textstyle\sum s - \varepsilon = ${p} \cdot ${fine(sum(scores))} - ${fine(config["filter.epsilon"])}`
    : "p";
  const sumOf = (first: number): string =>
    raw`\textstyle\sum_{i \le ${first}} ${linear ? "s_i" : raw`\operatorname{softmax}_i`} = ${fine(sums[first - 1])}`;
  const short = count > 1 ? raw`${sumOf(count - 1)} \text{ falls short}, \quad ` : "";
  return [
    ["Threshold", `${goal} = ${fine(threshold)}`],
    ...(count > 0 ? [["Running sum", raw`${short}${sumOf(count)} \text{ reaches it}`] as const] : []),
  ];
}

function rule(config: Config, { order, count, threshold }: Ranking): string {
  const [strategy, value] = [config["filter.strategy"], config["filter.value"]];
  if (order.length === 0) return "Every group scores 0, and such a group is never kept.";
  if (strategy === "quartile") return `This control keeps quarter ${value} of the ranking.`;
  if (strategy === "random")
    return `Top-p would keep ${counted(count)}, so this control draws as many by chance from all of them.`;
  if (strategy === "min-p") return "Min-p keeps every group that meets the threshold.";
  if (strategy !== "top-p") return `The rule keeps the first ${counted(count)}, whatever they score.`;
  if (threshold === undefined) return "With p at 1 or more, top-p keeps every ranked group.";
  if (count > 0) return "Top-p adds up groups in order, and stops as soon as the sum reaches the threshold.";
  return threshold <= 0
    ? "The threshold is met before any group is added, so top-p keeps none."
    : "Top-p stops at the first score that is not positive, short of the threshold, so it keeps none.";
}

/** Explains a cut that parts groups which show the same score. */
function tie(groups: readonly GroupSummary[], { order }: Ranking): string {
  const scoreOf = (p: number): number => groups[p].rank;
  const passes = (p: number): boolean => groups[p].passesFilter;
  const parted = order.find(
    (p, i) => i > 0 && passes(p) !== passes(order[i - 1]) && fine(scoreOf(p)) === fine(scoreOf(order[i - 1])),
  );
  if (parted === undefined) return "Of two equal scores, the lower group number goes first.";
  const alike = order.filter((p) => fine(scoreOf(p)) === fine(scoreOf(parted)));
  const facts = `${alike.length} groups tie at ${fine(scoreOf(parted))}, with room for ${alike.filter(passes).length}.`;
  return new Set(alike.map(scoreOf)).size === 1
    ? `${facts} The lower group numbers go first.`
    : `${facts} Digits too small to show order them first, and then the lower group number.`;
}

export function filter({ config, groups, group }: Subject): Working {
  const ranking = rankingOf(config, groups);
  const { kept, passesFilter, rank } = group;
  const outcome = config["filter.enabled"]
    ? `The filter ${kept ? "keeps" : "drops"} this group.`
    : `The filter is off, so this group is kept. Switched on, it would ${passesFilter ? "keep" : "drop"} it.`;
  if (!ranking)
    return {
      lines: [],
      note: `${registryOf(config).methods.filter.get(config["filter.strategy"])?.summary} ${outcome}`,
    };
  const place = ranking.order.indexOf(groups.indexOf(group));
  const standing = place < 0 ? "and so not ranked" : `number ${place + 1} of ${ranking.order.length} ranked`;
  const hasTieRule = ranking.order.length > 1 && config["filter.strategy"] !== "random";
  return {
    lines: [
      ["This group", raw`s = \text{${scoreName(config)}} = ${fine(rank)}, \text{ ${standing}}`],
      ...ruleLines(config, groups, ranking),
    ],
    note: [rule(config, ranking), ...(hasTieRule ? [tie(groups, ranking)] : []), outcome].join(" "),
  };
}
