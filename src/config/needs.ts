/** What each setting needs of the others before it can act. A setting that is not listed here always acts. */
import { listsActions } from "../agents/language/prompt";
import { isWarmStarted } from "../agents/language/settings";
import { KINDS } from "../methods/kinds";
import { usesCritic } from "./algorithms";
import { environmentOf, policyOf } from "./environment";
import { isInUse } from "./methods";
import { type Config, type Path } from "./settings";
import type { Registry } from "./registry";
import { ownEnvironment, pluginOf } from "./plugins/use";

export interface Need {
  readonly met: (config: Config) => boolean;
  /** Finishes "… has no effect, because". It names no path, so it suits the page and the terminal alike. */
  readonly otherwise: string;
}

const need = (met: Need["met"], otherwise: string): Need => ({ met, otherwise });

const oneOf = <P extends Path>(path: P, values: readonly Config[P][], otherwise: string): Need =>
  need((config) => values.includes(config[path]), otherwise);

const noneOf = <P extends Path>(path: P, values: readonly Config[P][], otherwise: string): Need =>
  need((config) => !values.includes(config[path]), otherwise);

const hasTurns = (config: Config): boolean => environmentOf(config).horizon.turns > 1;
const isPretrained = (config: Config): boolean => policyOf(config).pretrained === true;
const writesAnswer = (config: Config): boolean =>
  ["written", "number"].includes(config["lm.action"]) || !listsActions(environmentOf(config));
const canBeMalformed = (config: Config): boolean =>
  ownEnvironment(config) !== undefined ||
  (isPretrained(config)
    ? config["lm.action"] !== "drawn" || config["lm.minWords"] > 0 || writesAnswer(config)
    : config["reply.looseFormat"]);

const TRANSFORMER = oneOf("policy", ["transformer"], "the policy is not the transformer");
const LANGUAGE_MODEL = need(isPretrained, "the policy is not a language model");
const PHRASES = need((config) => policyOf(config).can.writePhrases, "a language model has no grammar");
const OWN_SHAPE = [LANGUAGE_MODEL, oneOf("lm.adapter", [""], "the adapter to start from brings its own")];
const READS_CONTEXT = need(
  (config) => policyOf(config).can.readEarlierTurns,
  "the policy is not the transformer",
);
const TURNS = need(hasTurns, "an episode of this environment has only one turn");
const BUILT_IN_ARMS = oneOf("bandit.arms", [""], "your own arms replace the built-in ones");

const CRITIC = need(usesCritic, "this advantage uses no critic");
const TASK = oneOf("zeroTaskAdvantage", [false], "the task is switched off");
const KL = noneOf("klCoef", [0], "the KL penalty is 0");
const SECOND_UPDATE = need(
  ({ epochs, minibatchSize, groups, groupSize }) =>
    epochs > 1 || (minibatchSize > 0 && minibatchSize < groups * groupSize),
  "nothing is clipped while a rollout gets only one update; use minibatches or more epochs",
);
const CLIPS = [noneOf("loss", ["kl-cov"], "KL-Cov clips nothing"), SECOND_UPDATE];

const FILTER = oneOf("filter.enabled", [true], "the filter is off");
const DROPS_GROUPS = noneOf("filter.strategy", ["best-worst"], "the best-worst rule keeps every group");
const RANKS = [
  FILTER,
  DROPS_GROUPS,
  noneOf("filter.strategy", ["quartile"], "the quartile rule ranks all groups from the highest down"),
];
const TOP_P = [
  FILTER,
  oneOf("filter.strategy", ["top-p", "random"], "the filter rule is not top-p"),
  need((config) => config["filter.value"] < 1, "top-p at 1 keeps every eligible group"),
];

const AREW = [noneOf("arew.mode", ["off"], "AReW is off"), TASK];
const COHERENCE = noneOf("carl.weight", [0], "the coherence reward is 0");
const FIXED_WEIGHTS = [COHERENCE, oneOf("carl.phaseAdaptive", [false], "phase-adaptive weights replace it")];

const NEEDS: Partial<Record<Path, readonly Need[]>> = {
  formatPenalty: [
    need(
      (config) => canBeMalformed(config) || !isPretrained(config),
      "an action that is drawn is always legal",
    ),
    need(canBeMalformed, "the policy writes no malformed answers unless loose format is on"),
  ],
  "reply.earlyEnd": [PHRASES],
  "reply.looseFormat": [PHRASES],
  "bandit.jackpotChance": [BUILT_IN_ARMS],
  "bandit.mixed": [BUILT_IN_ARMS],
  "bandit.reversed": [BUILT_IN_ARMS],
  "bandit.safePay": [BUILT_IN_ARMS],
  "sokoban.briefing": [LANGUAGE_MODEL],
  "math.briefing": [LANGUAGE_MODEL],
  "preference.focus": [oneOf("preference.variant", ["pe-g"], "a PE-F question compares all attributes")],

  "transformer.depth": [TRANSFORMER],
  "transformer.width": [TRANSFORMER],
  "transformer.heads": [TRANSFORMER],
  "transformer.warmStartSteps": [TRANSFORMER],
  "lm.model": [LANGUAGE_MODEL],
  "lm.adapter": [LANGUAGE_MODEL],
  "lm.trainedBlocks": OWN_SHAPE,
  "lm.rank": OWN_SHAPE,
  "lm.warmStartSteps": [
    LANGUAGE_MODEL,
    oneOf("lm.adapter", [""], "the adapter to start from takes its place"),
  ],
  "lm.warmStartRate": [LANGUAGE_MODEL, need(isWarmStarted, "there is no warm start")],
  "lm.maxTokens": [LANGUAGE_MODEL],
  "lm.cutOffPenalty": [LANGUAGE_MODEL],
  "lm.minWords": [LANGUAGE_MODEL],
  "lm.action": [LANGUAGE_MODEL],
  "lm.maxAnswerTokens": [
    LANGUAGE_MODEL,
    noneOf("lm.action", ["free"], "a free reply has one limit for all of it"),
    need(writesAnswer, "the action is not written"),
  ],
  "lm.instruction": [LANGUAGE_MODEL],
  "lm.examples": [LANGUAGE_MODEL],
  "context.mode": [READS_CONTEXT, TURNS],
  "context.turns": [READS_CONTEXT, TURNS, oneOf("context.mode", ["last-k"], "the context is not last-k")],

  "reward.grouping": [noneOf("reward.normalization", ["identity"], "rewards are not normalised")],
  "reward.perTurn": [need((config) => hasTurns(config) || canBeMalformed(config), TURNS.otherwise)],

  clipLow: CLIPS,
  clipHigh: CLIPS,
  dualClip: [oneOf("loss", ["ppo"], "only PPO's loss has a dual clip"), SECOND_UPDATE],
  gamma: [
    need(
      (config) => usesCritic(config) || config.advantage === "reinforce++",
      "only GAE and REINFORCE++ discount",
    ),
  ],
  lambda: [CRITIC],
  turnGamma: [
    oneOf("advantage", ["bilevel-gae"], "the advantage is not bi-level GAE"),
    need(
      (config) => config["reward.perTurn"] || (config.klCoef > 0 && config.klIn === "reward"),
      "all of the reward comes at the end unless each turn is rewarded",
    ),
  ],
  valueClip: [CRITIC, SECOND_UPDATE],
  criticLearningRate: [CRITIC],
  lengthWeighting: [TASK],
  klType: [KL],
  klIn: [KL],

  "filter.strategy": [FILTER],
  "filter.metric": [FILTER],
  "filter.value": [FILTER, DROPS_GROUPS],
  "filter.order": RANKS,
  "filter.includeZero": RANKS,
  "filter.spread": [
    FILTER,
    oneOf("filter.metric", ["reward-variance", "entropy-variance"], "groups are not ranked by a spread"),
    oneOf("filter.strategy", ["top-p", "random", "min-p"], "this filter rule looks only at the order"),
  ],
  "filter.topPMode": TOP_P,
  "filter.epsilon": [...TOP_P, oneOf("filter.topPMode", ["linear"], "softmax top-p has no slack")],
  "filter.lossScaling": [FILTER, DROPS_GROUPS, TASK],
  "filter.softReweight": [TASK],

  "arew.mode": [TASK],
  "arew.weighting": AREW,
  "arew.strength": AREW,
  "arew.noise": AREW,
  "carl.multiscaleWeight": FIXED_WEIGHTS,
  "carl.cloudWeight": FIXED_WEIGHTS,
  "carl.discontinuityWeight": FIXED_WEIGHTS,
  "carl.phaseAdaptive": [COHERENCE],
  "carl.diversity": [noneOf("carl.diversityWeight", [0], "the diversity reward is 0")],

  "metrics.swapReasoning": [noneOf("metrics.validateEvery", [0], "nothing is ever validated")],
  "metrics.validationSize": [noneOf("metrics.validateEvery", [0], "nothing is ever validated")],
};

/** The methods that are handed each of these settings. A plugin's may read it whatever ours do. */
const READERS: readonly (readonly [kind: "advantage" | "loss" | "filter", chooser: Path, paths: RegExp])[] = [
  ["advantage", "advantage", /^(gamma|lambda|turnGamma)$/],
  ["loss", "loss", /^(clipLow|clipHigh|dualClip)$/],
  ["filter", "filter.strategy", /^filter\.(spread|topPMode|epsilon)$/],
];

/** The settings of an environment or a method, a user's included, need that one before anything else. */
function sectionNeeds(path: Path, { sections, methods }: Registry): Need[] {
  const section = sections.find(({ paths }) => paths.includes(path));
  if (section?.env) return [oneOf("env", [section.env], `the environment is not ${section.title}`)];
  if (!section?.method) return [];
  const { kind, name } = section.method;
  if (KINDS[kind].switchOf?.(methods[kind].get(name)!).path === path) return [];
  const inUse = need(
    (config) => isInUse(section, config),
    `the ${KINDS[kind].noun} ${section.title} is not in use`,
  );
  return kind === "filter" ? [inUse, FILTER] : [inUse];
}

export function needsOf(path: Path, registry: Registry): readonly Need[] {
  const [kind, chooser] = READERS.find(([, , paths]) => paths.test(path)) ?? [];
  const readByPlugin = (config: Config): boolean =>
    Boolean(kind && pluginOf(registry, { kind, name: String(config[chooser!]) }));
  const ours = (NEEDS[path] ?? []).map(({ met, otherwise }) =>
    need((config) => met(config) || readByPlugin(config), otherwise),
  );
  return [...sectionNeeds(path, registry), ...ours];
}
