/** The levels and the arms that were last trained on. They outlast other experiments, and reloads. */
import { useMemo } from "react";
import type { Config } from "../../../config";
import { ownTask, ownTitle } from "../../../config/environment";
import { PRESETS, type PresetName } from "../../../config/presets";
import { ownEnvironment } from "../../../config/plugins/use";
import { lab } from "../../state";
import { preference } from "../../kit/preferences";

export interface PastedTask {
  readonly title: string;
  /** To train on it again, on top of `OWN_PRESET`. */
  readonly settings: Partial<Config>;
}

const useTasks = preference<Record<string, PastedTask>>("pastedTasks", {});

lab.store.subscribe(({ experiment: { config } }, before) => {
  if (config === before.experiment.config || ownEnvironment(config)) return;
  const title = ownTitle(config);
  const settings = { ...ownTask(config), algorithm: config.algorithm };
  if (title) useTasks.setState({ [config.env]: { title, settings } });
});

/** At most one for each environment. */
export function usePastedTasks(): readonly PastedTask[] {
  const tasks = useTasks();
  return useMemo(() => Object.values(tasks), [tasks]);
}

/** The user's own task of `config`, to go on top of `preset`, unless that one is about another environment. */
export function keptTask(config: Config, preset: PresetName): Partial<Config> | undefined {
  const { env = config.env } = PRESETS[preset].settings;
  return env === config.env ? ownTask(config) : undefined;
}
