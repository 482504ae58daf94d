import { loadData } from "../node/data";
import { baseStore } from "../node/files";
import { closeModules, environmentSettings } from "../node/modules";
import type { Overrides, Path } from "../config";
import { InputError, quote } from "../config/errors";
import { idleSettings } from "../config/idle";
import { DEFAULT_PRESET, OWN_PRESET, parsePreset, presetConfig, type PresetName } from "../config/presets";
import { MAX_SEED, MAX_STEPS, parseChange, type Change } from "../config/run";
import { parseWhole } from "../config/values";
import { registryOf, type Registry } from "../config/registry";
import { startBackend } from "../train/run/backend";
import type { BaseStore } from "../train/run/base";
import { openRun, type Run } from "../train/run/run";
import { AdapterSaver } from "./adapter";
import { environmentName, hookSettings, registryFor, rewardsOption } from "./entries";
import type { Report, SettingSpecs, TrainOptions } from "./types";

const OPTIONS = [
  "env",
  "data",
  "testData",
  "openenv",
  "rewards",
  "plugins",
  "preset",
  "settings",
  "changes",
  "seed",
  "steps",
  "filter",
  "rewardTerms",
  "onWarmStart",
];

/** A definition has no text to take a digest of, so its base policies are kept for as long as it lives. */
const bases = new WeakMap<object, Map<string, Uint8Array>>();

function cacheOf(env: object): BaseStore["cache"] {
  const kept = bases.get(env) ?? new Map<string, Uint8Array>();
  bases.set(env, kept);
  return { get: async (key) => kept.get(key), set: async (key, bytes) => void kept.set(key, bytes) };
}

function checkOptions(options: TrainOptions): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) {
    throw new InputError(
      `train has no option ${quote(unknown)}. Its options are ${OPTIONS.join(", ")}; a setting goes in settings.`,
    );
  }
  const {
    env,
    data,
    testData,
    openenv,
    plugins = [],
    changes = [],
    rewards = [],
    rewardTerms = [],
  } = options;
  if (env !== undefined && typeof env !== "object")
    throw new InputError(
      "env takes an environment of your own, as an object. Name a built-in one in settings.env.",
    );
  if ([env, data, openenv].filter((task) => task !== undefined).length > 1)
    throw new InputError("A run has one task, so give only one of env, data and openenv.");
  if ([data, testData, openenv].some((given) => given !== undefined && typeof given !== "string"))
    throw new InputError("data and testData take a file's name, and openenv an address, as strings.");
  if (testData !== undefined && data === undefined) throw new InputError("testData needs data.");
  if (![changes, rewards, rewardTerms, plugins].every(Array.isArray))
    throw new InputError("changes, rewards, rewardTerms and plugins must be arrays.");
  if (!rewards.every((given) => ["function", "string"].includes(typeof given)))
    throw new InputError("Each of rewards must be a function, or the name of a file.");
}

/** The `filter` option takes the place of `filter.strategy` for the whole run. */
function changesOf({ changes = [], filter }: TrainOptions, registry: Registry): Change[] {
  const parsed = changes.map((change) => parseChange({ ...change, path: String(change.path) }, registry));
  if (!filter) return parsed;
  const [path, value] = ["filter.strategy" as const, hookSettings({ filter })["filter.strategy"]];
  return parsed.flatMap((change) =>
    change.path === path || change.path === "algorithm"
      ? [change, { step: change.step, path, value }]
      : change,
  );
}

/** Takes in what has been added to `changes` since the last step. */
function follow(run: Run, options: TrainOptions): void {
  const changes = changesOf(options, registryOf(run.spec.config));
  const past = (all: readonly Change[]): string => JSON.stringify(all.filter(({ step }) => step <= run.step));
  if (past(changes) !== past(run.spec.changes))
    throw new InputError(
      `The run is at step ${run.step}, so changes can be added only from step ${run.step + 1} on.`,
    );
  run.setChanges(changes);
}

/** The settings that choose the user's own task, if there is one, and what to say of how a file was read. */
async function taskOf(
  { env, data, testData, openenv, rewards = [], settings }: TrainOptions,
  registry: Registry,
  preset: PresetName,
): Promise<{ registry: Registry; settings: Overrides; remarks: readonly string[] }> {
  if (data === undefined) {
    const chosen = env ? { env: environmentName(env) } : environmentSettings({ openenv }, registry);
    return { registry, settings: chosen, remarks: [] };
  }
  return loadData({ data, testData }, registry, { given: settings, preset, rewarded: rewards.length > 0 });
}

async function open(
  options: TrainOptions,
  modules: Registry,
  steps: number,
): Promise<{ run: Run; remarks: readonly string[] }> {
  const { env, data, openenv, filter, plugins = [], settings = {}, seed = 1, onWarmStart } = options;
  const preset = parsePreset(options.preset ?? ((env ?? data ?? openenv) ? OWN_PRESET : DEFAULT_PRESET));
  const { registry, settings: task, remarks } = await taskOf(options, modules, preset);
  const usual = { ...task, ...rewardsOption(options, registry), ...(filter && { "filter.enabled": true }) };
  const spec = {
    config: presetConfig(preset, { ...usual, ...settings, ...hookSettings(options) }, registry),
    seed: parseWhole("seed", seed, 0, MAX_SEED),
    changes: changesOf(options, registry),
  };
  for (const { message } of idleSettings({
    runs: [spec],
    given: Object.keys(settings) as Path[],
    preset,
    steps,
  }))
    process.emitWarning(message);
  await startBackend("wasm");
  const own = [env, ...plugins.flat()].find(
    (entry) => entry && "create" in entry && entry.name === spec.config.env,
  );
  const store = { ...baseStore, onWarmStart, ...(own && { cache: cacheOf(own) }) };
  return { run: await openRun(spec, store), remarks };
}

/**
 * Trains on the processor, with the same step as the page and the command line, and yields a report for each step
 * from 0. Training goes on only as reports are taken, so leaving the loop ends it.
 *
 *     for await (const { step, metrics } of train({ env, steps: 100 })) console.log(step, metrics["reward/mean"]);
 */
export async function* train<State = unknown, Settings extends SettingSpecs = SettingSpecs>(
  options: TrainOptions<State, Settings> = {},
): AsyncGenerator<Report, void> {
  const given = options as unknown as TrainOptions;
  checkOptions(given);
  const steps = parseWhole("steps", given.steps ?? 600, 0, MAX_STEPS);
  const modules = await registryFor(given);
  let run: Run | undefined;
  try {
    const opened = await open(given, modules, steps);
    const told = opened.remarks.map((message) => ({ kind: "data", message }));
    let followed = JSON.stringify(given.changes);
    run = opened.run;
    const saver = new AdapterSaver(run);
    while (run.step < steps) {
      if (followed !== (followed = JSON.stringify(given.changes))) follow(run, given);
      const report = await run.advance();
      const { step, metrics, notices, stopped } = report;
      saver.note(report);
      // The method is not enumerable, so that a report can still be compared and cloned as plain data.
      yield Object.defineProperty(
        { step, metrics, notices: [...told.splice(0), ...notices] },
        "saveAdapter",
        {
          value: (folder: string) => saver.save(step, folder),
        },
      ) as unknown as Report;
      if (stopped) return;
    }
  } finally {
    run?.dispose();
    closeModules(modules);
  }
}
