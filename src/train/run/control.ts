/** Controllers change settings as a run goes. What they set lies in its memory, so it rewinds and forks with it. */
import * as z from "zod/mini";
import type { SettingValue } from "../../../envs/settings";
import { configure, differences, type Config, type Path } from "../../config";
import { findConflict } from "../../config/conflicts";
import { InputError, OwnCodeError, quote } from "../../config/errors";
import type { Metrics, Notice, StepReport } from "../../messages/report";
import { configIn, parseChange, type Change, type Period } from "../../config/run";
import { settingKey, settingNumber } from "../../messages/metrics/settingMetrics";
import { registryOf, settingOf, valueOf } from "../../config/registry";
import { pluginOf } from "../../config/plugins/use";
import { infoFor, type Memory, type StepContext } from "../step/context";

/** The settings that the schedule sets or moves at a step. */
function scheduledAt(periods: readonly Period[], changes: readonly Change[], step: number): Path[] {
  const set = changes.filter((change) => change.step === step).map(({ path }) => path);
  return [...set, ...differences(configIn(periods, step - 1), configIn(periods, step))];
}

/**
 * The config of a step: the schedule's, under whatever controllers have set. A setting that the schedule moves
 * at this step is the schedule's again, and is taken out of `memory`.
 */
export function controlledConfig(
  periods: readonly Period[],
  changes: readonly Change[],
  step: number,
  { controlled }: Memory,
): Config {
  const scheduled = configIn(periods, step);
  if (!controlled) return scheduled;
  for (const path of scheduledAt(periods, changes, step)) delete controlled[path];
  const config = { ...scheduled, ...controlled };
  const conflict = findConflict(config);
  if (conflict) throw new OwnCodeError(`with the settings that a controller has changed: ${conflict}`);
  return config;
}

/** The values, at this step, of the settings that a ramp or a controller moves. */
export function settingMetrics({ step, config, memory }: StepContext, changes: readonly Change[]): Metrics {
  const ramped = changes.filter((change) => change.ramp && change.step <= step && step <= change.ramp.until);
  const paths = [...ramped.map(({ path }) => path), ...(Object.keys(memory.controlled ?? {}) as Path[])];
  return Object.fromEntries(
    paths.map((path) => [settingKey(path), settingNumber(settingOf(config, path), valueOf(config, path))]),
  );
}

/**
 * Lets each controller answer a finished step. There is a notice when one takes a setting over, and the first time
 * that the schedule overrules it.
 */
export function runControllers(
  context: StepContext,
  { metrics }: StepReport,
  periods: readonly Period[],
  changes: readonly Change[],
): Notice[] {
  const { step, memory, methods } = context;
  const notices: Notice[] = [];
  let { config } = context;
  for (const controller of methods.controllers) {
    const { name } = controller;
    const asked = Object.entries(
      controller.control(metrics, infoFor(context, "controller", controller)) ?? {},
    );
    if (asked.length === 0) continue;
    const before = config;
    try {
      const parsed = asked.map(([path, value]) => parseChange({ step, path, value }, registryOf(config)));
      config = configure(config, Object.fromEntries(parsed.map(({ path, value }) => [path, value])));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const file = pluginOf(registryOf(config), { kind: "controller", name })?.file;
      throw new OwnCodeError(
        `the controller ${quote(name)} in ${file} made a change that cannot be: ${error.message}`,
      );
    }
    const scheduled = scheduledAt(periods, changes, step + 1);
    for (const path of differences(before, config)) {
      const value: SettingValue = valueOf(config, path);
      const shown = typeof value === "number" ? Number(value.toPrecision(3)) : value;
      const notice = (what: string): number =>
        notices.push({ kind: "controller", message: `The controller ${quote(name)} ${what}.` });
      memory.controlled ??= {};
      if (!scheduled.includes(path)) {
        if (!(path in memory.controlled)) notice(`sets ${path} to ${shown} from step ${step + 1}`);
      } else if (!(memory.overruled ??= []).includes(path)) {
        memory.overruled.push(path);
        notice(`asks for ${path}=${shown} at step ${step + 1}, where your own ramp or change comes first`);
      }
      memory.controlled[path] = value;
    }
  }
  return notices;
}

const JSON_DATA = z.json();

/** What a method remembers must outlast a run file. */
export function checkMemories({ methods = {} }: Memory): void {
  const [key] = Object.entries(methods).find(([, memory]) => !JSON_DATA.safeParse(memory).success) ?? [];
  if (key === undefined) return;
  throw new OwnCodeError(
    `the memory of ${quote(key.replace(/^\w+\//, ""))} must hold only finite numbers, text, true, false, null, arrays and plain objects.`,
  );
}
