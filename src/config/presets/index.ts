import type { EnvironmentName } from "../../../envs/registry";
import { usesCritic, type AlgorithmName } from "../algorithms";
import { configure, DEFAULTS, type Config, type Overrides } from "..";
import { ENVIRONMENT_PRESETS } from "./environmentPresets";
import { FAILURE_PRESETS } from "./failurePresets";
import { LANGUAGE_PRESETS } from "./languagePresets";
import { COLLAPSE_CAUSES, FILTER_REMEDY, type Preset } from "./preset";
import { parseChoice } from "../values";
import { BUILT_IN_REGISTRY, withRegistry, type Registry } from "../registry";

const SOKOBAN = { env: "sokoban", outOfReach: 0.7, entropyCoef: 0.025, "adam.beta2": 0.95 } as const;
const WITH_FILTER = { remedy: FILTER_REMEDY, causes: COLLAPSE_CAUSES };

const ALL = {
  "template-collapse": {
    title: "Template collapse",
    summary:
      "On Sokoban, the reasoning stays varied but stops depending on the board. Staged to take seconds: the entropy bonus is far above the paper's, and most boards are out of reach.",
    settings: { ...SOKOBAN, learningRate: 0.0007, "adam.beta1": 0.5 },
    ...WITH_FILTER,
  },
  "hidden-collapse": {
    title: "Hidden collapse",
    summary:
      "With a smaller entropy bonus, success rises and entropy holds while much of the reasoning turns generic.",
    settings: { ...SOKOBAN, entropyCoef: 0.0125 },
    ...WITH_FILTER,
  },
  "template-collapse-ppo": {
    title: "Template collapse under PPO",
    summary:
      "The same collapse with a critic. Its advantages are rescaled over the batch, so it takes a larger entropy bonus.",
    settings: { ...SOKOBAN, algorithm: "ppo", entropyCoef: 0.08 },
    ...WITH_FILTER,
  },
  "math-collapse": {
    title: "Template collapse in math",
    summary:
      "The working stops depending on the sum. Once no answer is ever right, no group varies and the filter comes too late.",
    settings: { env: "math", groups: 16, groupSize: 8, outOfReach: 0.7, entropyCoef: 0.1 },
    ...WITH_FILTER,
  },
  "bandit-lock-in": {
    title: "Bandit lock-in",
    summary:
      "In small groups GRPO talks itself into the worse arm: dividing by the spread makes a sure 0.1 count like a win.",
    settings: { env: "bandit", minibatchSize: 32, clipHigh: 0.2, klCoef: 0.001 },
    remedy: FILTER_REMEDY,
    causes: [{ path: "entropyCoef", max: 0.15 }],
  },
  "paper-coefficients": {
    title: "The paper's coefficients",
    summary:
      "Sokoban with RAGEN-2's own entropy bonus, step cost and Adam settings. This small policy does not collapse here.",
    settings: { env: "sokoban", outOfReach: 0.7, entropyCoef: 0.001, stepCost: 0.1 },
    ...WITH_FILTER,
  },
  "paper-recipe": {
    title: "The paper's recipe",
    summary:
      "RAGEN-2's whole recipe on Sokoban: PPO on 8 × 16, and its own entropy bonus. Over 1,000 steps entropy falls, and on many seeds the reasoning also loses track of the board.",
    settings: {
      env: "sokoban",
      algorithm: "ppo",
      groups: 8,
      groupSize: 16,
      minibatchSize: 32,
      entropyCoef: 0.001,
      stepCost: 0.1,
      "adam.weightDecay": 0.01,
      "reply.earlyEnd": true,
      "reply.looseFormat": true,
      outOfReach: 0.7,
      learningRate: 0.0015,
      criticLearningRate: 0.1,
    },
    ...WITH_FILTER,
  },
  ...FAILURE_PRESETS,
  ...ENVIRONMENT_PRESETS,
  ...LANGUAGE_PRESETS,
  unstaged: {
    title: "Nothing staged",
    summary:
      "The default settings, with the paper's entropy bonus and no problem out of reach. Your own environment, levels or arms start from it.",
    settings: {},
    ...WITH_FILTER,
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof ALL;
export const PRESETS: Readonly<Record<PresetName, Preset>> = ALL;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
export const DEFAULT_PRESET: PresetName = "template-collapse";
/** Where the user's own environment, levels or arms start. */
export const OWN_PRESET: PresetName = "unstaged";

export function parsePreset(given: unknown): PresetName {
  return parseChoice("preset", given, PRESET_NAMES);
}

export function presetConfig(
  name: PresetName,
  overrides: Overrides = {},
  registry = BUILT_IN_REGISTRY,
): Config {
  return configure(configure(withRegistry(DEFAULTS, registry), PRESETS[name].settings), overrides);
}

/** The preset that suits a choice in the environment and algorithm pickers, and what to set on top of it. */
export function suitedPreset(
  env: EnvironmentName,
  algorithm: AlgorithmName,
  registry: Registry,
): { preset: PresetName; overrides: Partial<Config> } {
  const critic = usesCritic(
    withRegistry({ ...DEFAULTS, ...registry.algorithms[algorithm].settings }, registry),
  );
  const candidates = PRESET_NAMES.filter(
    (name) => PRESETS[name].settings.env === env && !(name in LANGUAGE_PRESETS),
  );
  const preset =
    candidates.find((name) => usesCritic(presetConfig(name)) === critic) ?? candidates[0] ?? OWN_PRESET;
  const config = presetConfig(preset);
  return {
    preset,
    overrides: { ...(config.env !== env && { env }), ...(config.algorithm !== algorithm && { algorithm }) },
  };
}
