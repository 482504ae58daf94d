import { fileURLToPath } from "node:url";
import type { Author } from "../../envs/own/guard";
import type { EnvironmentName } from "../../envs/registry";
import { baseStore } from "../cli/files";
import { InputError, quote } from "../schema/errors";
import { oneAtATime } from "../schema/messages";
import { OWN_ENVIRONMENTS } from "../schema/own";
import { addEnvironment, checkEnvironment } from "../schema/ownRegistry";
import { DEFAULT_PRESET, OWN_PRESET, parsePreset, presetConfig } from "../schema/presets";
import { MAX_SEED, MAX_STEPS, parseChange } from "../schema/run";
import { parseWhole } from "../schema/values";
import { startBackend } from "../train/backend";
import type { BaseStore } from "../train/base";
import { openRun, type Run } from "../train/run";
import type { Report, SettingSpecs, TrainOptions } from "./types";

const OPTIONS = [
  "env",
  "preset",
  "settings",
  "changes",
  "seed",
  "steps",
  "filter",
  "rewardTerms",
  "onWarmStart",
];

/** Two runs may bring environments of one name, so each opens before the next registers its own. */
const inTurn = oneAtATime();

/** A definition has no text to take a digest of, so its base policies are kept for as long as it lives. */
const bases = new WeakMap<object, Map<string, Uint8Array>>();

function cacheOf(env: object): BaseStore["cache"] {
  const kept = bases.get(env) ?? new Map<string, Uint8Array>();
  bases.set(env, kept);
  return { get: async (key) => kept.get(key), set: async (key, bytes) => void kept.set(key, bytes) };
}

/** The innermost place in a stack that lies outside this package. */
const locate: Author["locate"] = (stack) => {
  const places = stack.match(/file:\/\/[^\s)]+?:\d+(?=:\d+)/g) ?? [];
  const place = places.find((address) => !address.startsWith(new URL(".", import.meta.url).href));
  return place && fileURLToPath(place);
};

function checkHook(hook: unknown, option: string, method: string): void {
  const { name, [method]: call } = Object(hook);
  if (typeof name !== "string" || name === "" || typeof call !== "function")
    throw new InputError(`${option} must be an object with a name and a function ${method}.`);
}

function checkOptions(options: TrainOptions): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) {
    throw new InputError(
      `train has no option ${quote(unknown)}. Its options are ${OPTIONS.join(", ")}; a setting goes in settings.`,
    );
  }
  const { env, filter, changes = [], rewardTerms = [] } = options;
  if (env !== undefined && typeof env !== "object")
    throw new InputError(
      "env takes an environment of your own, as an object. Name a built-in one in settings.env.",
    );
  if (![changes, rewardTerms].every(Array.isArray))
    throw new InputError("changes and rewardTerms must be arrays.");
  if (filter !== undefined) checkHook(filter, "filter", "keep");
  for (const term of rewardTerms) checkHook(term, "Each of rewardTerms", "score");
  const twice = rewardTerms.find(
    ({ name }, index) => rewardTerms.findIndex((term) => term.name === name) < index,
  );
  if (twice) throw new InputError(`Two reward terms have the name ${quote(twice.name)}.`);
}

function register(env: NonNullable<TrainOptions["env"]>): EnvironmentName {
  const name = addEnvironment(env, { file: `the environment ${quote(env.name)}`, digest: "" }, locate);
  checkEnvironment(name);
  return name;
}

async function open(options: TrainOptions): Promise<Run> {
  const { env, filter, rewardTerms, settings, seed = 1, changes = [], onWarmStart } = options;
  const task = { ...(env && { env: register(env) }), ...(filter && { "filter.enabled": true }) };
  const preset = parsePreset(options.preset ?? (env ? OWN_PRESET : DEFAULT_PRESET));
  const spec = {
    config: presetConfig(preset, { ...task, ...settings }),
    seed: parseWhole("seed", seed, 0, MAX_SEED),
    changes: changes.map(({ step, path, value }) => parseChange(step, String(path), value)),
  };
  if (!env && OWN_ENVIRONMENTS.has(spec.config.env))
    throw new InputError(`Pass the environment ${quote(spec.config.env)} itself, as the option env.`);
  await startBackend("wasm");
  const run = await openRun(spec, { ...baseStore, onWarmStart, ...(env && { cache: cacheOf(env) }) });
  run.hooks = { filter, rewardTerms, author: { locate } };
  return run;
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
  const run = await inTurn(() => open(given));
  try {
    while (run.step < steps) {
      const { step, metrics, notices, stopped } = await run.advance();
      yield { step, metrics, notices };
      if (stopped) return;
    }
  } finally {
    run.dispose();
  }
}
