import type { Task } from "../../../envs/contract";
import type { Agent, StartedAgent } from "../../agents/contract";
import type { PolicyFactory } from "../../model/policy";
import { stream } from "../../rl/random";
import type { Config, Path } from "../../config";
import { divergenceAdvice } from "../../config/divergence";
import { definitionOf, environmentOf, policyOf, setupOf } from "../../config/environment";
import { DivergedError, InputError, OwnCodeError } from "../../config/errors";
import { methodsInUse } from "../../config/methods";
import { refuseMissingRewards } from "../../config/rewards";
import type { StepReport } from "../../messages/report";
import type { StepRecord } from "../../messages/views";
import {
  timeline,
  type Change,
  type Checkpoint,
  type Origin,
  type Period,
  type RunSpec,
} from "../../config/run";
import { activeFactory, networksOn } from "./backend";
import { loadBase, type BaseStore } from "./base";
import { checkMemories, controlledConfig, runControllers, settingMetrics } from "./control";
import { stepRecord } from "./record";
import { episodeTexts, type EpisodeText } from "./rollouts";
import { freshMemory, isDue, type Memory, type StepContext } from "../step/context";
import { HeldOut } from "../step/heldOut";
import { trainStep, type StepResult } from "../step/step";

type OnRecord = (record: StepRecord) => void;
/** Is given the episodes of a step that probes. */
type OnRollouts = (episodes: EpisodeText[]) => void;

/** Adds to a fault of the user's code when it came. */
function stoppedIn(when: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof OwnCodeError)) throw error;
    throw new OwnCodeError(`Training stopped ${when}: ${error.message}`, { cause: error.cause });
  };
}

function refuseDivergence({ updates }: StepResult, { step, config }: StepContext): void {
  const finite = updates.every(({ metrics }) => Object.values(metrics).every(Number.isFinite));
  const what = finite
    ? updates.findLast(({ diverged }) => diverged)?.diverged
    : "a gradient is not a finite number";
  if (what)
    throw new DivergedError(`Training diverged at step ${step}: ${what}. ${divergenceAdvice(config)}`);
}

/** A policy in training, and its place in the run. Calls on one run must not overlap. */
export class Run {
  /** The last finished step, or −1 before step 0. */
  step = -1;
  private memory = freshMemory();
  private periods: readonly Period[];
  private world?: { config: Config; task: Task; heldOut: HeldOut };

  constructor(
    public spec: RunSpec,
    readonly origin: Origin,
    private readonly agent: Agent,
    private readonly weightCount: number,
  ) {
    this.periods = timeline(spec);
  }

  /** Replaces the timed changes. Throws, and keeps the old ones, if the new ones cannot work. */
  setChanges(changes: readonly Change[]): void {
    const spec = { ...this.spec, changes };
    this.periods = timeline(spec);
    this.spec = spec;
  }

  /** What step number `step` works with. Its memory is a copy, so using it leaves the run's alone. */
  contextAt(step: number): StepContext {
    const memory = structuredClone(this.memory);
    const config = Object.freeze(controlledConfig(this.periods, this.spec.changes, step, memory));
    return {
      ...this.worldOf(config),
      step,
      config,
      agent: this.agent,
      methods: methodsInUse(config),
      memory,
      random: (purpose) => stream(this.spec.seed, purpose, step),
    };
  }

  advance(
    onPhase?: StepContext["onPhase"],
    onRecord?: OnRecord,
    onRollouts?: OnRollouts,
  ): Promise<StepReport> {
    return this.takeStep(onPhase, onRecord, onRollouts).catch(stoppedIn(`at step ${this.step + 1}`));
  }

  async checkpoint(): Promise<Checkpoint> {
    return { step: this.step, memory: structuredClone(this.memory), ...(await this.agent.save()) };
  }

  restore(checkpoint: Checkpoint): void {
    const { weights, firstMoments, secondMoments } = checkpoint;
    if ([weights, firstMoments, secondMoments].some((part) => part.length !== this.weightCount))
      throw new InputError(`The checkpoint does not fit this policy, which has ${this.weightCount} weights.`);
    this.agent.load(checkpoint);
    this.memory = structuredClone(checkpoint.memory) as Memory;
    this.step = checkpoint.step;
  }

  dispose(): void {
    this.agent.dispose();
  }

  private async takeStep(
    onPhase?: StepContext["onPhase"],
    onRecord?: OnRecord,
    onRollouts?: OnRollouts,
  ): Promise<StepReport> {
    const context = { ...this.contextAt(this.step + 1), onPhase };
    const result = await trainStep(context);
    refuseDivergence(result, context);
    const { report } = result;
    Object.assign(report.metrics, settingMetrics(context, this.spec.changes));
    const notices = [...report.notices, ...runControllers(context, report, this.periods, this.spec.changes)];
    checkMemories(context.memory);
    this.step = context.step;
    this.memory = context.memory;
    onRecord?.(stepRecord(context, result));
    if (isDue(context, "metrics.probeEvery")) onRollouts?.(episodeTexts(context, result.batch.groups));
    return { ...report, notices };
  }

  /** Drawing the held-out problems takes time, so they are kept until a setting that they depend on changes. */
  private worldOf(config: Config): { task: Task; heldOut: HeldOut } {
    const paths = ["metrics.validationSize", ...Object.keys(definitionOf(config).settings)] as Path[];
    if (!this.world || paths.some((path) => this.world!.config[path] !== config[path])) {
      const task = environmentOf(config);
      const sizes = [config["metrics.validationSize"], config["metrics.probePrompts"]] as const;
      this.world = { config, task, heldOut: new HeldOut(task, this.agent, ...sizes) };
    }
    return this.world;
  }
}

async function startAgent(
  { config, seed }: RunSpec,
  store: BaseStore,
  factory: PolicyFactory,
): Promise<StartedAgent> {
  const kind = policyOf(config);
  if (kind.pretrained) {
    if (!store.language) throw new InputError("A language model cannot be loaded here.");
    refuseMissingRewards(config);
    return kind.open(setupOf(config), store.language, stream(seed, "adapter"), store);
  }
  const { weights, hash } = await loadBase(config, store).catch(stoppedIn("in the warm start"));
  const agent = kind.open(setupOf(config), networksOn(factory), weights);
  return { agent, weightCount: weights.length, baseHash: hash };
}

/** A run before its step 0, on the backend that `startBackend` chose. */
export async function openRun(
  spec: RunSpec,
  store: BaseStore,
  factory: PolicyFactory = activeFactory(),
): Promise<Run> {
  timeline(spec);
  const { agent, weightCount, baseHash } = await startAgent(spec, store, factory);
  return new Run(spec, { envVersion: definitionOf(spec.config).version, baseHash }, agent, weightCount);
}
