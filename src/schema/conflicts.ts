import { isGroupRelative } from "./algorithms";
import { definitionOf, environmentOf } from "./environment";
import { MAX_EPISODES, type Config } from "./settings";
import { MAX_MODEL_BYTES, transformerCost } from "./transformer";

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
      "carl.diversityWeight needs a groupSize of at least 3: two episodes are equally far from each other, so the term cancels.",
    ],
  ];
}

function filterRules(config: Config): Rule[] {
  const { "filter.strategy": strategy, "filter.value": value } = config;
  if (!config["filter.enabled"]) return [];
  const isShare = ["top-p", "top-k", "min-p", "random"].includes(strategy);
  const linear =
    ["top-p", "random"].includes(strategy) && config["filter.topPMode"] === "linear" && value < 1;
  return [
    [
      isShare && !(value > 0 && value <= 1),
      `filter.value is a share for filter.strategy=${strategy}, so it must be above 0 and at most 1; got ${value}.`,
    ],
    [
      strategy === "top-k-abs" && !(Number.isInteger(value) && value >= 1),
      `filter.value counts groups for filter.strategy=top-k-abs, so it must be a whole number from 1; got ${value}.`,
    ],
    [
      strategy === "quartile" && ![1, 2, 3, 4].includes(value),
      `filter.value must be 1, 2, 3 or 4 for filter.strategy=quartile; got ${value}.`,
    ],
    [strategy === "quartile" && config.groups < 4, "filter.strategy=quartile needs groups to be at least 4."],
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
        strategy !== "best-worst" &&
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
      `AReW needs critiques of queries and beliefs, which ${title} does not give; set arew.mode=off or use the self-locking preset.`,
    ],
    [
      (config["reply.earlyEnd"] || config["reply.looseFormat"]) && env.inquiry !== undefined,
      `In ${title} the reply is also the agent's memory, so reply.earlyEnd and reply.looseFormat must be false.`,
    ],
  ];
}

function policyRules(config: Config): Rule[] {
  const { "transformer.width": width, "transformer.heads": heads, "context.mode": mode } = config;
  if (config.policy === "compact") {
    const reason = `The compact policy reads only the current turn, so context.mode=${mode} needs policy=transformer.`;
    return [[mode !== "current", reason]];
  }
  const { weights, tokens, bytes } = transformerCost(config, environmentOf(config));
  const gigabytes = (count: number): string =>
    `${(Math.ceil((10 * count) / 2 ** 30) / 10).toLocaleString("en")} GB`;
  return [
    [width % 8 !== 0, `transformer.width must be a multiple of 8; got ${width}.`],
    [
      width % (4 * heads) !== 0,
      `transformer.heads must cut the width into multiples of 4, and ${heads} heads do not do that to ${width}.`,
    ],
    [
      bytes > MAX_MODEL_BYTES,
      `This transformer is too large for memory: with about ${Number(weights.toPrecision(2)).toLocaleString("en")} weights and a context of ${tokens.toLocaleString("en")} tokens, a run needs ${gigabytes(bytes)}, and the limit is ${gigabytes(MAX_MODEL_BYTES)}. Lower transformer.width or transformer.depth, or shorten the context.`,
    ],
  ];
}

/** Why these settings cannot work together, if they cannot. */
export function findConflict(config: Config): string | undefined {
  for (const rules of [sizeRules, filterRules, creditRules, environmentRules, policyRules]) {
    const broken = rules(config).find(([isBroken]) => isBroken);
    if (broken) return broken[1];
  }
  return undefined;
}
