import { FILTER_STRATEGIES } from "../rl/filters";
import { isGroupRelative } from "./algorithms";
import { definitionOf, environmentOf, policyOf, setupOf } from "./environment";
import { weightsFault } from "./rewards";
import { MAX_EPISODES, type Config } from "./settings";

type Rule = readonly [broken: boolean, reason: string];

function sizeRules(config: Config): Rule[] {
  const episodes = config.groups * config.groupSize;
  const alone = config.groupSize === 1;
  return [
    [
      episodes > MAX_EPISODES,
      `groups × groupSize is ${episodes.toLocaleString("en")} episodes a step; the limit is ${MAX_EPISODES.toLocaleString("en")}.`,
    ],
    [
      alone && isGroupRelative(config),
      `The ${config.advantage} advantage compares the episodes of a group, so groupSize must be at least 2; ppo and reinforce++ work with 1.`,
    ],
    [
      alone && config["filter.enabled"] && config["filter.metric"].endsWith("variance"),
      `The filter ranks groups by ${config["filter.metric"]}, which one episode does not have, so groupSize must be at least 2.`,
    ],
    [
      config.groupSize < 3 && config["carl.diversityWeight"] > 0,
      "With carl.diversityWeight above 0, groupSize must be at least 3: two episodes are equally far from each other, so the term cancels.",
    ],
  ];
}

/** A value that suits each rule. */
export const USUAL_FILTER_VALUES: Record<Config["filter.strategy"], number> = {
  "top-p": 0.9,
  "top-k": 0.25,
  "top-k-abs": 4,
  "min-p": 0.9,
  random: 0.9,
  quartile: 1,
};

/** Why the filter's value does not suit its rule, if it does not. */
export function filterValueFault({
  "filter.strategy": strategy,
  "filter.value": value,
}: Pick<Config, "filter.strategy" | "filter.value">): string | undefined {
  const unless = (suits: boolean, wanted: string): string | undefined =>
    suits ? undefined : `With filter.strategy=${strategy}, filter.value ${wanted}; got ${value}.`;
  // No other filter reads the value.
  if (!FILTER_STRATEGIES.some((name) => name === strategy)) return undefined;
  if (strategy === "quartile") return unless([1, 2, 3, 4].includes(value), "must be 1, 2, 3 or 4");
  if (strategy === "top-k-abs")
    return unless(
      Number.isInteger(value) && value >= 1,
      "counts groups, so it must be a whole number from 1",
    );
  return unless(value > 0 && value <= 1, "is a share, so it must be above 0 and at most 1");
}

function filterRules(config: Config): Rule[] {
  const { "filter.strategy": strategy, "filter.value": value } = config;
  if (!config["filter.enabled"]) return [];
  const valueFault = filterValueFault(config);
  const linear =
    ["top-p", "random"].includes(strategy) && config["filter.topPMode"] === "linear" && value < 1;
  return [
    [valueFault !== undefined, valueFault ?? ""],
    [
      strategy === "quartile" && config.groups < 4,
      "With filter.strategy=quartile, groups must be at least 4.",
    ],
    [
      strategy === "best-worst" && config.groupSize < 4,
      "filter.strategy=best-worst keeps half of each group, so groupSize must be at least 4.",
    ],
    [
      linear && config["filter.order"] === "smallest" && config["filter.includeZero"],
      "Linear top-p stops at the first zero score, so filter.order=smallest with filter.includeZero=true would keep nothing.",
    ],
    [
      config["filter.metric"] === "reward-variance" &&
        FILTER_STRATEGIES.some((name) => name === strategy) &&
        config["reward.normalization"] === "mean-std" &&
        config["reward.grouping"] === "state" &&
        value !== 1,
      "reward.normalization=mean-std gives every varying group a spread of 1, which leaves the filter nothing to rank; use reward.grouping=batch or another normalisation.",
    ],
  ];
}

function creditRules(config: Config): Rule[] {
  const groupOnly = (["filter.softReweight", "lengthWeighting"] as const).map((path): Rule => [
    config[path] && !isGroupRelative(config),
    `${path} rescales group-relative advantages, so it cannot work with advantage=${config.advantage}.`,
  ]);
  return [
    ...groupOnly,
    [
      config["reward.perTurn"] && config["reward.normalization"] !== "identity",
      "reward.normalization acts on whole episodes' scores, so it must be identity with reward.perTurn=true.",
    ],
  ];
}

function environmentRules(config: Config): Rule[] {
  const env = environmentOf(config);
  const { title } = definitionOf(config);
  return [
    [
      config.outOfReach > 0 && !env.startOutOfReach,
      `${title} has no problems that are out of reach, so outOfReach must be 0.`,
    ],
    [
      config["arew.mode"] !== "off" && !env.inquiry,
      `AReW needs critiques of queries and beliefs, which ${title} does not give; use arew.mode=off, or the self-locking preset.`,
    ],
    [
      (config["reply.earlyEnd"] || config["reply.looseFormat"]) && env.inquiry !== undefined,
      `In ${title} the reply is also the agent's memory, so it needs reply.earlyEnd=false and reply.looseFormat=false.`,
    ],
  ];
}

function policyRules(config: Config): Rule[] {
  const conflict = policyOf(config).conflict?.(setupOf(config));
  return conflict ? [[true, conflict]] : [];
}

/** Why these settings cannot work together, if they cannot. */
export function findConflict(config: Config): string | undefined {
  for (const rules of [sizeRules, filterRules, creditRules, environmentRules, policyRules]) {
    const broken = rules(config).find(([isBroken]) => isBroken);
    if (broken) return broken[1];
  }
  return weightsFault(config);
}
