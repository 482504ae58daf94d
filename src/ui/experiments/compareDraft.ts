import { splitSettings } from "../../sweeps/plan/armText";
import {
  COMPARISON_SEEDS,
  OWN_TASK_STEPS,
  parseComparison,
  presetTask,
  suiteTasks,
  type Comparison,
} from "../../sweeps/plan/comparison";
import type { Experiment } from "../../formats/experiment";
import { SUITE } from "../../sweeps/plan/suite";
import { registryOf, type Registry } from "../../config/registry";
import type { Option } from "../kit";
import { settingsOf } from "./draft";

/** An arm as typed. One without a name is called after its settings. */
export interface DraftArm {
  readonly name: string;
  readonly settings: string;
}

/** The form of a comparison, as typed. The first arm is the baseline. */
export interface CompareDraft {
  readonly arms: readonly DraftArm[];
  /** On the suite's `tasks`, or for `steps` on the run that is open in the lab. */
  readonly on: "suite" | "run";
  readonly tasks: readonly string[];
  readonly seed: string;
  readonly seeds: string;
  readonly steps: string;
}

export const FIRST_COMPARE_DRAFT: CompareDraft = {
  arms: [{ name: "", settings: "" }],
  on: "suite",
  tasks: SUITE.map(({ name }) => name),
  seed: String(COMPARISON_SEEDS.seed),
  seeds: String(COMPARISON_SEEDS.seeds),
  steps: String(OWN_TASK_STEPS),
};

/** What puts a plugin's entry to work. Its advantages and losses are algorithms already. */
const SWITCHES: Partial<Record<string, (name: string) => string>> = {
  filter: (name) => `filter.enabled=true, filter.strategy=${name}`,
  rewardTerm: (name) => `${name}.weight=1`,
  controller: (name) => `${name}.enabled=true`,
};

function pluginArms({ plugins }: Registry): Option[] {
  return plugins.flatMap(({ file, entries }) =>
    entries.flatMap(({ kind, name }) => {
      const value = SWITCHES[kind]?.(name);
      return value ? { value, label: name, description: `From ${file}` } : [];
    }),
  );
}

/** Settings for an arm: the plugins' entries, every algorithm, and each advantage and loss that no algorithm has. */
export function suggestedArms(registry: Registry): Option[] {
  const algorithms = Object.entries(registry.algorithms);
  const parts = (["advantage", "loss"] as const).flatMap((path) =>
    [...registry.methods[path].keys()]
      .filter((choice) => !algorithms.some(([, { settings }]) => settings[path] === choice))
      .map((choice) => ({
        value: `${path}=${choice}`,
        label: `${registry.settings[path].label}: ${choice}`,
      })),
  );
  return [
    ...pluginArms(registry),
    ...algorithms.map(([name, { title, summary }]) => ({
      value: `algorithm=${name}`,
      label: title,
      description: summary,
    })),
    ...parts,
    {
      value: "filter.enabled=true",
      label: "Filter",
      description: "Trains only on the groups whose rewards vary most.",
    },
  ];
}

export function comparisonOf(
  experiment: Experiment,
  { arms, on, tasks, steps, ...seeds }: CompareDraft,
): Comparison {
  const registry = registryOf(experiment.config);
  const set = on === "run" ? Object.fromEntries(settingsOf(experiment)) : {};
  return parseComparison(
    {
      ...seeds,
      tasks: on === "run" ? [presetTask(experiment.preset, set, steps, registry)] : suiteTasks(tasks),
      set,
      arms: arms.map(({ name, settings }) => ({ name, ...splitSettings(settings, registry) })),
    },
    registry,
  );
}
