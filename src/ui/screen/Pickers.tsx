import type { ReactElement } from "react";
import { ENVIRONMENTS, type EnvironmentName } from "../../../envs/registry";
import { ALGORITHMS, type AlgorithmName } from "../../schema/algorithms";
import { differences, type Config, type Path } from "../../schema/config";
import { PRESET_NAMES, PRESETS, presetConfig, suitedPreset, type PresetName } from "../../schema/presets";
import { SETTINGS } from "../../schema/settings";
import { Select, type Option } from "../kit";
import { lab, useConfig, useLab, useLocked } from "../lab";
import { showValue } from "../settings/words";
import { useScreen } from "./view";

const MOST_NAMED = 5;

const optionsOf = <Name extends string>(
  names: Name[],
  table: Record<Name, { title: string; summary: string }>,
): Option<Name>[] =>
  names.map((value) => ({ value, label: table[value].title, description: table[value].summary }));

const PRESET_OPTIONS = optionsOf(PRESET_NAMES, PRESETS);
const ALGORITHM_OPTIONS = optionsOf(Object.keys(ALGORITHMS) as AlgorithmName[], ALGORITHMS);
const POLICY_OPTIONS: Option<Config["policy"]>[] = [
  {
    value: "compact",
    label: "Compact",
    description: "A small, quick network that reads only the current turn.",
  },
  {
    value: "transformer",
    label: "Transformer",
    description:
      "A causal transformer, which can read its own transcript. A step takes several times as long.",
  },
];

/** What the user has chosen of the network, over and above the preset. It outlasts a change of task or algorithm. */
function chosenNetwork(preset: PresetName, config: Config): Partial<Config> {
  const chosen = differences(presetConfig(preset), config).filter((path) =>
    /^(policy$|transformer\.|context\.)/.test(path),
  );
  if (chosen.length === 0) return {};
  return Object.fromEntries(
    [...chosen, "policy", "context.mode"].map((path) => [path, config[path as Path]]),
  );
}

/** Loads a preset, and says which settings came with it. */
function load(before: Config, preset: PresetName, overrides?: Partial<Config>): void {
  const stale = lab.store.getState().messages;
  if (!lab.loadPreset(preset, { overrides })) return;
  stale.forEach(({ id }) => lab.dismiss(id));
  const after = lab.store.getState().experiment.config;
  const changed = differences(before, after)
    .filter((path) => path !== "env" && path !== "algorithm" && !path.startsWith("metrics."))
    .filter((path) => path in before && path in after)
    .map((path) => `${SETTINGS[path].label}: ${showValue(after[path])} (was ${showValue(before[path])}).`);
  const rest = changed.length > MOST_NAMED ? [`And ${changed.length - MOST_NAMED} more.`] : [];
  lab.say([`Loaded “${PRESETS[preset].title}”.`, ...changed.slice(0, MOST_NAMED), ...rest].join(" "));
}

export function Pickers(): ReactElement {
  const preset = useLab((state) => state.experiment.preset);
  const config = useConfig();
  const unnamed = useScreen((state) => state.unnamed);
  const disabled = useLocked("task");
  const loadSuited = (env: EnvironmentName, algorithm: AlgorithmName): void => {
    const suited = suitedPreset(env, algorithm);
    load(config, suited.preset, { ...suited.overrides, ...chosenNetwork(preset, config) });
  };
  return (
    <div className="pickers">
      <Select
        label="Experiment"
        showLabel
        disabled={disabled}
        placeholder="Unnamed"
        value={unnamed ? undefined : preset}
        options={PRESET_OPTIONS}
        onValueChange={(name) => load(config, name)}
      />
      <Select
        label="Environment"
        showLabel
        disabled={disabled}
        value={config.env}
        options={optionsOf(Object.keys(ENVIRONMENTS) as EnvironmentName[], ENVIRONMENTS)}
        onValueChange={(env) => loadSuited(env, config.algorithm)}
      />
      <Select
        label="Algorithm"
        showLabel
        disabled={disabled}
        value={config.algorithm}
        options={ALGORITHM_OPTIONS}
        onValueChange={(algorithm) => loadSuited(config.env, algorithm)}
      />
      <Select
        label="Policy"
        showLabel
        disabled={disabled}
        value={config.policy}
        options={POLICY_OPTIONS}
        onValueChange={(policy) => lab.set({ policy })}
      />
    </div>
  );
}
