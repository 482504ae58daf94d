import type { Engine } from "../model/engine";
import { freshState, type Policy } from "../model/policy";
import { stream } from "../rl/random";
import { definitionOf, environmentOf } from "../schema/environment";
import { DivergedError, InputError, OwnCodeError } from "../schema/errors";
import type { StepReport } from "../schema/report";
import { timeline, type Change, type Checkpoint, type Origin, type RunSpec } from "../schema/run";
import { activeEngine } from "./backend";
import { loadBase, type BaseStore } from "./base";
import { freshMemory, type Memory, type StepContext } from "./context";
import { shapeOf } from "./shape";
import { Stage } from "./stage";
import { trainStep, type StepResult } from "./step";

/** Weights this many times the size of the base policy's have blown up: every softmax is saturated. */
const DIVERGED_GROWTH = 5;

/** Adds to a fault of the user's code when it came. */
function stoppedIn(when: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof OwnCodeError)) throw error;
    throw new OwnCodeError(`Training stopped ${when}: ${error.message}`, { cause: error.cause });
  };
}

/** A policy in training, and its place in the run. Calls on one run must not overlap. */
export class Run {
  /** The last finished step, or −1 before step 0. */
  step = -1;
  hooks?: StepContext["hooks"];
  private memory = freshMemory();
  private stages: { from: number; stage: Stage }[] = [];
  private readonly policy: Policy;
  private readonly reference: Policy;
  private readonly baseNorm: number;

  constructor(
    public spec: RunSpec,
    readonly origin: Origin,
    private readonly baseWeights: Float32Array,
    engine: Engine,
  ) {
    this.setChanges(spec.changes);
    const shape = shapeOf(environmentOf(spec.config), spec.config);
    this.policy = engine(shape, freshState(baseWeights));
    this.reference = engine(shape, freshState(baseWeights));
    this.baseNorm = Math.sqrt(baseWeights.reduce((sum, weight) => sum + weight * weight, 0));
  }

  /** Replaces the timed changes. Throws, and keeps the old ones, if the new ones cannot work. */
  setChanges(changes: readonly Change[]): void {
    const spec = { ...this.spec, changes };
    this.stages = timeline(spec).map(({ from, config }) => ({ from, stage: new Stage(config) }));
    this.spec = spec;
  }

  /** What step number `step` works with. Its memory is a copy, so using it leaves the run's alone. */
  contextAt(step: number): StepContext {
    return {
      step,
      stage: (this.stages.findLast(({ from }) => from <= step) ?? this.stages[0]).stage,
      policy: this.policy,
      reference: this.reference,
      hooks: this.hooks,
      memory: structuredClone(this.memory),
      random: (purpose) => stream(this.spec.seed, purpose, step),
    };
  }

  async advance(onPhase?: StepContext["onPhase"]): Promise<StepReport> {
    const context = { ...this.contextAt(this.step + 1), onPhase };
    const result = await trainStep(context).catch(stoppedIn(`at step ${context.step}`));
    this.refuseDivergence(result, context);
    this.step = context.step;
    this.memory = context.memory;
    return result.report;
  }

  async checkpoint(): Promise<Checkpoint> {
    return { step: this.step, memory: structuredClone(this.memory), ...(await this.policy.save()) };
  }

  restore(checkpoint: Checkpoint): void {
    const { weights, firstMoments, secondMoments } = checkpoint;
    if ([weights, firstMoments, secondMoments].some((part) => part.length !== this.baseWeights.length)) {
      throw new InputError(
        `The checkpoint does not fit this policy, which has ${this.baseWeights.length} weights.`,
      );
    }
    this.policy.load(checkpoint);
    this.memory = { ...freshMemory(), ...structuredClone(checkpoint.memory as Memory) };
    this.step = checkpoint.step;
  }

  dispose(): void {
    this.policy.dispose();
    this.reference.dispose();
  }

  private refuseDivergence({ updates }: StepResult, { step, stage }: StepContext): void {
    const growth = Math.max(0, ...updates.map(({ weightNorm }) => weightNorm / this.baseNorm));
    const finite = updates.every(({ metrics }) => Object.values(metrics).every(Number.isFinite));
    if (finite && growth <= DIVERGED_GROWTH) return;
    const what = finite
      ? `the weights have grown to ${growth.toFixed(0)} times their size`
      : "a gradient is not a finite number";
    throw new DivergedError(
      `Training diverged at step ${step}: ${what}. Try a learningRate below ${stage.config.learningRate}.`,
    );
  }
}

/** A run before its step 0, on the backend that `startBackend` chose. */
export async function openRun(
  spec: RunSpec,
  store: BaseStore,
  engine: Engine = activeEngine(),
): Promise<Run> {
  const { weights, hash } = await loadBase(spec.config, store).catch(stoppedIn("in the warm start"));
  return new Run(spec, { envVersion: definitionOf(spec.config).version, baseHash: hash }, weights, engine);
}
