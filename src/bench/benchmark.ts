import { chunk, sumSimple } from "simple-statistics";
import { startFactories, type Factories } from "../model/baselines";
import { productRate, repeatedTokenShare } from "../model/baselines/products";
import { networkOf } from "../model/networks";
import {
  IMPLEMENTATIONS,
  type BatchCost,
  type BenchProgress,
  type BenchReport,
  type Comparison,
  type Hardware,
  type Implementation,
  type MemoryUse,
  type PhaseTimes,
  type Timing,
} from "../messages/bench";
import { IMPLEMENTATION_NAMES } from "../analysis/benchTables";
import type { Overrides } from "../config";
import type { RunSpec } from "../config/run";
import type { BaseStore } from "../train/run/base";
import { openRun } from "../train/run/run";
import { interleave, phaseMedians, spreadOf, totalOf, type Clock, type Rounds } from "./timing";
import {
  episodesOf,
  firstStep,
  measuredSpec,
  operationsOf,
  PRESET,
  SCHEDULES,
  trainingSpec,
  type FirstStep,
} from "./workload";

/** The large batch is this many times the preset's. */
export const SCALE = 10;
/** Rounding in float32 gives about 1e-6. */
const GRADIENT_TOLERANCE = 1e-3;

type Arm = [RunSpec, Implementation];

/** How much is timed. */
export interface Plan {
  /** On top of the preset. */
  readonly overrides: Overrides;
  readonly comparison: Rounds;
  readonly transformer: Rounds;
  readonly scaling: Rounds;
  /** Whole periods of the metrics' schedules. */
  readonly periods: number;
  readonly productTries: number;
}

const FULL_PLAN: Plan = {
  overrides: {},
  comparison: { warmUp: 2, timed: 6, steps: 5 },
  transformer: { warmUp: 1, timed: 4, steps: 2 },
  scaling: { warmUp: 1, timed: 7, steps: 3 },
  periods: 3,
  productTries: 20,
};

/** What the benchmark needs from Node or from the browser. */
export interface Host {
  readonly store: BaseStore;
  readonly hardware: Hardware;
  readonly now: Clock;
  readonly wasmUrl?: string;
  /** Of training on the preset's batch and on the large one, where the host can measure it. */
  readonly memory?: readonly [small: MemoryUse, large: MemoryUse];
  onProgress(progress: BenchProgress): void;
}

/** Each implementation's distance from the tuned gradient. Throws if any is too far for a timing to mean anything. */
export async function checkGradients(
  factories: Factories,
  step: FirstStep,
): Promise<Map<Implementation, number>> {
  const length = (x: Float32Array): number => Math.sqrt(x.reduce((sum, value) => sum + value * value, 0));
  const expected = await step.gradientOn(factories.tuned);
  const errors = new Map<Implementation, number>();
  for (const name of IMPLEMENTATIONS) {
    if (!factories[name]) continue;
    const gradient = await step.gradientOn(factories[name]);
    const error = length(expected.map((value, i) => gradient[i] - value)) / length(expected);
    if (!(error <= GRADIENT_TOLERANCE)) {
      throw new Error(
        `Nothing was timed: for the ${networkOf(step.shape)} policy, the gradient of "${IMPLEMENTATION_NAMES[name]}" differs from the tuned one by ${error.toPrecision(2)} of its length.`,
      );
    }
    errors.set(name, error);
  }
  return errors;
}

/** The fewest steps after which every schedule repeats. */
function periodOf({ config }: RunSpec): number {
  let period = 1;
  while (SCHEDULES.some((path) => config[path] > 0 && period % config[path] !== 0)) period++;
  return period;
}

/** Measuring over training. What every step reports counts as measuring. */
function metricsShare(steps: readonly PhaseTimes[]): number {
  const measuring = sumSimple(steps.map((times) => times.metrics));
  return measuring / (sumSimple(steps.map(totalOf)) - measuring);
}

/** Each baseline's median step over the tuned one's. */
function ratiosOf({ implementations }: Comparison): [plain: number, fixed: number, peer: number | null] {
  const { tuned, plain, fixed, peer } = implementations;
  const overTuned = ({ stepMs }: Timing): number => stepMs.median / tuned.stepMs.median;
  return [overTuned(plain), overTuned(fixed), peer && overTuned(peer)];
}

/** Times whole training steps, of the real trainer, on every implementation. */
export async function benchmark(host: Host, plan: Plan = FULL_PLAN): Promise<BenchReport> {
  const { store, now, memory } = host;
  host.onProgress({ task: "Checking that all gradients agree", done: 0 });
  const factories = await startFactories(host.wasmUrl);
  const time = async (task: string, rounds: Rounds, arms: Arm[]): Promise<PhaseTimes[][]> => {
    const runs = await Promise.all(arms.map(([spec, name]) => openRun(spec, store, factories[name]!)));
    return interleave(runs, rounds, now, (done) => host.onProgress({ task, done }));
  };
  const compare = async (
    task: string,
    rounds: Rounds,
    spec: RunSpec,
    errors: Map<Implementation, number>,
  ): Promise<Comparison> => {
    const names = [...errors.keys()];
    const arms = names.map((name): Arm => [spec, name]);
    const compared = await time(task, rounds, arms);
    const [tuned, plain, fixed, peer = null] = compared.map((steps, i) => ({
      stepMs: spreadOf(steps.map(totalOf)),
      phaseMs: phaseMedians(steps),
      gradientError: errors.get(names[i])!,
    }));
    const [warmUpSteps, timedSteps] = [rounds.warmUp * rounds.steps, rounds.timed * rounds.steps];
    return {
      workload: { preset: PRESET, episodes: episodesOf(spec), warmUpSteps, timedSteps },
      implementations: { tuned, plain, fixed, peer },
    };
  };

  const spec = trainingSpec(plan.overrides);
  const step = await firstStep(spec, store, factories.tuned);
  const errors = await checkGradients(factories, step);
  const transformerSpec = trainingSpec({ ...plan.overrides, policy: "transformer" });
  const transformerStep = await firstStep(transformerSpec, store, factories.tuned);
  const transformerErrors = await checkGradients(factories, transformerStep);

  // First, since its hundreds of steps also warm up the trainer's own code, which all implementations share.
  const measured = measuredSpec(plan.overrides);
  const periodSteps = periodOf(measured);
  const periods = { warmUp: 1, timed: plan.periods, steps: periodSteps };
  const [withMetrics] = await time("Timing the metrics", periods, [[measured, "tuned"]]);

  const compact = await compare("Timing each implementation", plan.comparison, spec, errors);

  const productGflops = productRate(plan.productTries, now) / 1e9;
  const stepGflops = operationsOf(step) / compact.implementations.tuned.stepMs.median / 1e6;

  const sizes = [spec, trainingSpec(plan.overrides, SCALE)];
  const arms = sizes.map((size): Arm => [size, "tuned"]);
  const scaled = await time("Timing a larger batch", plan.scaling, arms);
  const [small, large] = scaled.map((steps, i): BatchCost => ({
    episodes: episodesOf(sizes[i]),
    stepMs: spreadOf(steps.map(totalOf)),
    memory: memory?.[i] ?? null,
  }));
  const added = memory?.map(({ beforeBytes, peakBytes }) => peakBytes - beforeBytes);

  const transformer = await compare(
    "Timing the transformer",
    plan.transformer,
    transformerSpec,
    transformerErrors,
  );

  const [plainOverTuned, fixedOverTuned, peerOverTuned] = ratiosOf(compact);
  const [transformerPlainOverTuned, transformerFixedOverTuned, transformerPeerOverTuned] =
    ratiosOf(transformer);
  return {
    version: 1,
    hardware: host.hardware,
    ...compact,
    transformer: {
      ...transformer,
      repeatedTokenShare: repeatedTokenShare(transformerStep.shape, transformerStep.batch),
    },
    ratios: {
      plainOverTuned,
      fixedOverTuned,
      peerOverTuned,
      transformerPlainOverTuned,
      transformerFixedOverTuned,
      transformerPeerOverTuned,
    },
    metrics: { periodSteps, share: spreadOf(chunk(withMetrics, periodSteps).map(metricsShare)) },
    limit: { productGflops, stepGflops, share: stepGflops / productGflops },
    scaling: {
      small,
      large,
      timeRatio: large.stepMs.median / small.stepMs.median,
      memoryRatio: added ? added[1] / added[0] : null,
    },
  };
}
