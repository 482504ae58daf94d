import type { ReactElement } from "react";
import { ENVIRONMENTS, type EnvironmentName } from "../../../envs/registry";
import { ALGORITHMS, type AlgorithmName } from "../../schema/algorithms";
import { differences, type Config } from "../../schema/config";
import { PRESET_NAMES, PRESETS, suitedPreset, type PresetName } from "../../schema/presets";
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
    load(config, suited.preset, suited.overrides);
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
    </div>
  );
}
