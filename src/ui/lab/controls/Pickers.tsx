import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { EnvironmentName } from "../../../../envs/registry";
import { type AlgorithmName } from "../../../config/algorithms";
import { differences, type Config, type Path } from "../../../config";
import { ownTask, ownTitle, policyOf } from "../../../config/environment";
import {
  OWN_PRESET,
  PRESET_NAMES,
  presetConfig,
  PRESETS,
  suitedPreset,
  type PresetName,
} from "../../../config/presets";
import { registryOf, settingOf, type Registry } from "../../../config/registry";
import { ownEnvironment } from "../../../config/plugins/use";
import { IconButton, Select, type Option } from "../../kit";
import { lab, useAbilities, useConfig, useLab, useLocked, useRegistry } from "../../state";
import { keptTask, usePastedTasks } from "../own/tasks";
import { showValue } from "../../state/names";
import { openDialog, useScreen } from "../../state/screen";
import styles from "./pickers.module.css";

const MOST_NAMED = 5;

const optionsOf = <Name extends string>(
  names: Name[],
  table: Record<Name, { title: string; summary: string }>,
): Option<Name>[] =>
  names.map((value) => ({ value, label: table[value].title, description: table[value].summary }));

const PRESET_OPTIONS = optionsOf(PRESET_NAMES, PRESETS);

/** What the user has chosen of the network, over and above the preset. It outlasts a change of task or algorithm. */
function chosenNetwork(preset: PresetName, config: Config): Partial<Config> {
  const chosen = differences(presetConfig(preset), config).filter(
    (path) => path === "policy" || path in policyOf(config).settings || path.startsWith("context."),
  );
  if (chosen.length === 0) return {};
  return Object.fromEntries(
    [...chosen, "policy", "context.mode"].map((path) => [path, config[path as Path]]),
  );
}

/** Entries of the environment picker that are no environment's name, which has no colon. */
const BRING = ":bring";
const pastedValue = (title: string): string => `:pasted ${title}`;
const BRING_LABEL = "Your own data, levels, arms or code";

function environmentOptions(
  { plugins, environments }: Registry,
  pasted: readonly string[],
  open?: string,
): Option[] {
  const own = plugins.flatMap(({ entries }) =>
    entries.flatMap(({ kind, name }) => (kind === "environment" ? name : [])),
  );
  const names = new Set([...own, ...Object.keys(environments)] as EnvironmentName[]);
  return [
    ...[...new Set(pasted)].map((title) => ({ value: pastedValue(title), label: title })),
    ...optionsOf(
      [...names].filter((name) => name === open || !environments[name].unlisted),
      environments,
    ),
    {
      value: BRING,
      label: "Your own…",
      description: "Open a file of prompts, paste Sokoban levels, or type a bandit's arms.",
    },
  ];
}

/** Loads a preset, on its recorded run if it has one, and says which settings came with it. */
function load(before: Config, preset: PresetName, overrides?: Partial<Config>): void {
  const stale = lab.store.getState().messages;
  const title = lab.attempt(
    () => ownTitle(presetConfig(preset, overrides, registryOf(before))) ?? PRESETS[preset].title,
  );
  if (!title || !lab.loadPreset(preset, overrides && { overrides, title })) return;
  stale.forEach(({ id }) => lab.dismiss(id));
  const after = lab.store.getState().experiment.config;
  const changed = differences(before, after)
    .filter((path) => path !== "env" && path !== "algorithm" && !path.startsWith("metrics."))
    .filter((path) => path in before && path in after && settingOf(after, path).type !== "text")
    .map(
      (path) =>
        `${settingOf(after, path).label}: ${showValue(after[path])} (was ${showValue(before[path])}).`,
    );
  const rest = changed.length > MOST_NAMED ? [`And ${changed.length - MOST_NAMED} more.`] : [];
  lab.say([`Loaded “${title}”.`, ...changed.slice(0, MOST_NAMED), ...rest].join(" "));
}

export function Pickers(): ReactElement {
  const preset = useLab((state) => state.experiment.preset);
  const config = useConfig();
  const can = useAbilities();
  const registry = useRegistry();
  const unnamed = useScreen((state) => state.unnamed);
  const disabled = useLocked("task");
  const loadSuited = (env: EnvironmentName, algorithm: AlgorithmName): void => {
    // The small policies' presets are tuned for them, so a language model does not take those.
    if (!can.replay) {
      const model = { policy: config.policy, "lm.model": config["lm.model"], algorithm };
      const own = env === config.env && PRESETS[preset].settings.policy === config.policy;
      return own ? load(config, preset, model) : load(config, OWN_PRESET, { ...model, env });
    }
    const suited = suitedPreset(env, algorithm, registry);
    load(config, suited.preset, { ...suited.overrides, ...chosenNetwork(preset, config) });
  };
  const choosePolicy = (policy: Config["policy"]): void => {
    if (can.replay) return void lab.set({ policy });
    // A language model's batches and learning rate would not suit a small policy.
    const suited = suitedPreset(config.env, config.algorithm, registry);
    load(config, suited.preset, { ...suited.overrides, policy });
  };
  const own = ownTask(config);
  const pasted = ownEnvironment(config) ? undefined : ownTitle(config);
  const tasks = usePastedTasks();
  const chooseEnvironment = (value: string): void => {
    const task = tasks.find(({ title }) => pastedValue(title) === value);
    if (value === BRING) openDialog("own");
    else if (task) load(config, OWN_PRESET, task.settings);
    else loadSuited(value as EnvironmentName, config.algorithm);
  };
  return (
    <div className={styles.pickers}>
      <Select
        label="Experiment"
        showLabel
        disabled={disabled}
        placeholder="Unnamed"
        value={unnamed ? undefined : preset}
        options={PRESET_OPTIONS}
        onValueChange={(name) => load(config, name, keptTask(config, name))}
      />
      <Select
        label="Environment"
        showLabel
        disabled={disabled}
        value={pasted ? pastedValue(pasted) : config.env}
        options={environmentOptions(
          registry,
          [...(pasted ? [pasted] : []), ...tasks.map(({ title }) => title)],
          pasted ? undefined : config.env,
        )}
        onValueChange={chooseEnvironment}
      />
      <Select
        label="Algorithm"
        showLabel
        disabled={disabled}
        value={config.algorithm}
        options={optionsOf(Object.keys(registry.algorithms), registry.algorithms)}
        onValueChange={(algorithm) =>
          own
            ? load(config, preset, { ...own, ...chosenNetwork(preset, config), algorithm })
            : loadSuited(config.env, algorithm)
        }
      />
      <Select
        label="Policy"
        showLabel
        disabled={disabled}
        value={config.policy}
        options={optionsOf([...registry.policies.keys()], Object.fromEntries(registry.policies))}
        onValueChange={choosePolicy}
      />
      <IconButton icon={Plus} label={BRING_LABEL} disabled={disabled} onClick={() => openDialog("own")} />
    </div>
  );
}
