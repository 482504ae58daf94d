/** What controllers have made of an arm's settings. Each step records that in its metrics; this reads the first seed's. */
import type { Config, Path } from "../../config";
import { countUpTo } from "../../formats/history";
import { methodsInUse } from "../../config/methods";
import { configIn, timeline, type Change, type Period } from "../../config/run";
import { settingKey, settingNumber, settingValue } from "../../messages/metrics/settingMetrics";
import { type SettingValue } from "../../config/settings";
import { registryOf, settingOf, valueOf } from "../../config/registry";
import type { Schedule } from "./changes";
import type { Series } from "./types";

/** One arm's metrics, by key. */
export type Recorded = (key: string) => Series;

interface Plan {
  readonly config: Config;
  readonly periods: readonly Period[];
  readonly hasController: boolean;
}

/** Controls ask for their settings at every step, and a timeline checks every config. */
const plans = new WeakMap<readonly Change[], Plan>();

export function planOf({ config, changes }: Schedule): Plan {
  const known = plans.get(changes);
  if (known?.config === config) return known;
  const periods = timeline({ config, changes });
  const hasController = periods.some((period) => methodsInUse(period.config).controllers.length > 0);
  plans.set(changes, { config, periods, hasController });
  return plans.get(changes)!;
}

function recordedSettings(schedule: Schedule, recorded: Recorded): [Path, Series][] {
  if (!planOf(schedule).hasController) return [];
  const all = (Object.keys(registryOf(schedule.config).settings) as Path[]).map((path): [Path, Series] => [
    path,
    recorded(settingKey(path)),
  ]);
  return all.filter(([, { steps }]) => steps.length > 0);
}

function scheduledValue(schedule: Schedule, path: Path, step: number): SettingValue {
  return valueOf(configIn(planOf(schedule).periods, step), path);
}

/** Whether the user's own changes set `path` after step `since`, up to `step`. That takes it back from a controller. */
function isScheduled(schedule: Schedule, path: Path, since: number, step: number): boolean {
  return (
    schedule.changes.some((change) => change.path === path && change.step > since && change.step <= step) ||
    scheduledValue(schedule, path, since) !== scheduledValue(schedule, path, step)
  );
}

/** The values that controllers give `step`. Where it is not yet trained, they are those of the last step that is. */
export function controlledAt(schedule: Schedule, recorded: Recorded, step: number): Partial<Config> {
  const values = recordedSettings(schedule, recorded).flatMap(([path, { steps, bySeed }]) => {
    const index = countUpTo(steps, step) - 1;
    const value = bySeed[0][index];
    if (!Number.isFinite(value) || isScheduled(schedule, path, steps[index], step)) return [];
    return [[path, settingValue(settingOf(schedule.config, path), value)]];
  });
  return Object.fromEntries(values);
}

/** The settings that `step` trains with: the user's changes and ramps, under what controllers have set. */
export function settingsAt(schedule: Schedule, recorded: Recorded, step: number): Config {
  const { periods, hasController } = planOf(schedule);
  const scheduled = configIn(periods, step);
  return hasController ? { ...scheduled, ...controlledAt(schedule, recorded, step) } : scheduled;
}

/** For each setting that controllers have changed, those changes in order of step. */
export function controllerChanges(schedule: Schedule, recorded: Recorded): Change[][] {
  return recordedSettings(schedule, recorded).map(([path, { steps, bySeed }]) =>
    steps.flatMap((step, index) => {
      const [value, before] = [bySeed[0][index], steps[index - 1] === step - 1 ? bySeed[0][index - 1] : NaN];
      const was = Number.isNaN(before)
        ? settingNumber(settingOf(schedule.config, path), scheduledValue(schedule, path, step - 1))
        : before;
      const isTheirs =
        Number.isFinite(value) && value !== was && !isScheduled(schedule, path, step - 1, step);
      return isTheirs ? { step, path, value: settingValue(settingOf(schedule.config, path), value) } : [];
    }),
  );
}

/** The titles of the controllers that a config has switched on. Empty if there are none. */
export function controllerTitles(config: Config): string {
  return methodsInUse(config)
    .controllers.map(({ title, name }) => title ?? name)
    .join(" and ");
}
