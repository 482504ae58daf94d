import { weightedTurn, type PhraseReply } from "../agents/phrases/PhraseReply";
import { forwardOperations } from "../model/baselines/products";
import {
  freshState,
  type PolicyFactory,
  type PolicyShape,
  type Sample,
  type WeightedSample,
} from "../model/policy";
import type { Overrides } from "../config";
import { policyOf, setupOf } from "../config/environment";
import { presetConfig } from "../config/presets";
import type { RunSpec } from "../config/run";
import { loadBase, type BaseStore } from "../train/run/base";
import { openRun } from "../train/run/run";
import { weightedReplies } from "../train/step/loss";
import { trainStep } from "../train/step/step";

export const PRESET = "template-collapse";
const SEED = 101;

export const SCHEDULES = [
  "metrics.probeEvery",
  "metrics.validateEvery",
  "metrics.informationEvery",
  "metrics.gradientsEvery",
] as const;

/** The preset as users get it, with its default schedules. */
export function measuredSpec(overrides: Overrides): RunSpec {
  return { config: presetConfig(PRESET, overrides), seed: SEED, changes: [] };
}

/** Training alone, on `scale` times as many groups. */
export function trainingSpec(overrides: Overrides, scale = 1): RunSpec {
  const groups = scale * presetConfig(PRESET, overrides).groups;
  return measuredSpec({ ...overrides, groups, ...Object.fromEntries(SCHEDULES.map((path) => [path, 0])) });
}

export function episodesOf({ config }: RunSpec): number {
  return config.groups * config.groupSize;
}

export interface FirstStep {
  readonly shape: PolicyShape;
  /** What was sampled at each turn of the rollout. */
  readonly sampled: readonly Sample[][];
  readonly batch: readonly WeightedSample[];
  /** The gradient of that step's batch, from the base policy on any implementation. */
  gradientOn(factory: PolicyFactory): Promise<Float32Array>;
}

/** Takes one real step, untimed, to look at its batch. */
export async function firstStep(spec: RunSpec, store: BaseStore, tuned: PolicyFactory): Promise<FirstStep> {
  const run = await openRun(spec, store, tuned);
  const context = run.contextAt(1);
  const { batch: played, updates } = await trainStep(context).finally(() => run.dispose());
  const { weights } = await loadBase(spec.config, store);
  const shape = policyOf(spec.config).shape!(setupOf(spec.config));
  const batch = weightedReplies(updates[0].samples, updates[0].derivatives).map((each) =>
    weightedTurn({ ...each, reply: each.reply as PhraseReply }),
  );
  const episodes = played.groups.flatMap((group) => group.episodes);
  return {
    shape,
    sampled: Array.from({ length: context.task.horizon.turns }, (_, turn) =>
      episodes.flatMap(({ turns }) => (turns[turn]?.reply as PhraseReply | undefined)?.turn ?? []),
    ),
    batch,
    gradientOn(factory) {
      const policy = factory(shape, freshState(weights));
      return policy.gradient(batch).finally(() => policy.dispose());
    },
  };
}

/** In the compact policy's tuned products: a forward pass for each turn, then a forward and a backward over the batch. */
export function operationsOf({ shape, sampled, batch }: FirstStep): number {
  return sampled.reduce(
    (sum, turns) => sum + forwardOperations(shape, turns),
    3 * forwardOperations(shape, batch),
  );
}
