import { ENVIRONMENTS } from "../../../envs/registry";
import type { BaseFiles, WarmStartedKind } from "../../agents/contract";
import type { LanguageHost } from "../../agents/language/host";
import { DEFAULTS, type Config } from "../../config";
import {
  baseName,
  baseSettings,
  definitionOf,
  environmentOf,
  policyOf,
  setupOf,
} from "../../config/environment";
import { InputError } from "../../config/errors";
import { hashOf } from "../../formats/storedCheckpoint";
import { registryOf, withRegistry } from "../../config/registry";
import { activeFactory, networksOn, reproducibly } from "./backend";

/** A small policy's file holds its flat weights, as little-endian float32. */
export interface BaseStore extends BaseFiles {
  /** Where pretrained models come from. */
  readonly language?: LanguageHost;
}

/** A config for each shipped base policy: every environment, Sokoban with each reply option, and transformers. */
export const SHIPPED: readonly Config[] = [
  ...Object.keys(ENVIRONMENTS).map((env) => ({ env }) as Partial<Config>),
  { "reply.earlyEnd": true },
  { "reply.looseFormat": true },
  { "reply.earlyEnd": true, "reply.looseFormat": true },
  ...(["sokoban", "bandit", "math"] as const).map((env) => ({ env, policy: "transformer" }) as const),
  ...(["current", "last-k", "transcript"] as const).map(
    (mode) => ({ env: "doors", policy: "transformer", "context.mode": mode }) as const,
  ),
].map((settings) => ({ ...DEFAULTS, ...settings }));

export function baseFile(config: Config): string {
  return `${baseName(config)}.bin`;
}

function kindOf(config: Config): WarmStartedKind {
  const kind = policyOf(config);
  if (kind.pretrained) throw new InputError("A pretrained model has no base policy to warm-start.");
  return kind;
}

/** Warm-starts the base policy of a config. Settings that leave the base alone are at their defaults. */
export async function buildBase(config: Config, onProgress?: BaseStore["onWarmStart"]): Promise<Uint8Array> {
  const env = environmentOf(
    withRegistry({ ...DEFAULTS, env: config.env, ...baseSettings(config) }, registryOf(config)),
  );
  const steps = definitionOf(config).warmStartSteps;
  const weights = await reproducibly((factory) =>
    kindOf(config).warmStart({ ...setupOf(config), env }, networksOn(factory), steps, onProgress),
  );
  return new Uint8Array(weights.buffer);
}

/** The weights in a file, unless it is cut short or holds something else. */
function weightsIn(bytes: Uint8Array | undefined, config: Config): Float32Array | undefined {
  const size = kindOf(config).weightCount(setupOf(config), networksOn(activeFactory()));
  if (bytes?.length !== Float32Array.BYTES_PER_ELEMENT * size) return undefined;
  const weights = new Float32Array(new Uint8Array(bytes).buffer);
  return weights.every(Number.isFinite) && weights.some((weight) => weight !== 0) ? weights : undefined;
}

async function baseWeights(config: Config, store: BaseStore): Promise<Float32Array> {
  const file = baseFile(config);
  if (SHIPPED.some((shipped) => baseFile(shipped) === file)) {
    const weights = weightsIn(await store.read(file), config);
    if (weights) return weights;
    throw new InputError(`The base policy base/${file} is damaged. Reload or reinstall Collapse Lab.`);
  }
  // A warm start always gives the same weights, so a damaged copy is simply made again.
  const cached = weightsIn(await store.cache?.get(file), config);
  if (cached) return cached;
  const built = await buildBase(config, store.onWarmStart?.bind(store));
  await store.cache?.set(file, built);
  return new Float32Array(built.slice().buffer);
}

/** The weights, and a hash that tells them from any other base policy's. */
export async function loadBase(
  config: Config,
  store: BaseStore,
): Promise<{ weights: Float32Array; hash: string }> {
  const weights = await baseWeights(config, store);
  return { weights, hash: hashOf(weights) };
}
