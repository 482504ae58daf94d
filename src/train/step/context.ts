import type { Task } from "../../../envs/contract";
import type { SettingValue } from "../../../envs/settings";
import type { Agent } from "../../agents/contract";
import type { Method, MethodKind, StepInfo } from "../../methods/contract";
import { INITIAL_EARLY_STOPS, type EarlyStopState } from "../../rl/earlyStop";
import type { InformationEma } from "../../rl/information";
import type { Random } from "../../rl/random";
import type { Config } from "../../config";
import { ownValues, type MethodsInUse } from "../../config/methods";
import type { Notice } from "../../messages/report";
import type { HeldOut } from "./heldOut";

/** What a run remembers beside its weights. It is JSON-safe, since checkpoints hold it. */
export interface Memory {
  earlyStops: EarlyStopState;
  /** By sampler. */
  informationEma: Partial<Record<string, InformationEma>>;
  /** How many steps so far had no advantage but zero. */
  zeroGradientSteps: number;
  /** With `matchScale`: how hard GRPO would have pushed the policy so far, and how hard the run's method would. */
  pushes?: { grpo: number; own: number };
  /** The notices that have been given, each of which comes once. */
  noticed: Notice["kind"][];
  /** Each method's own memory, under `KIND/NAME`. */
  methods?: Record<string, Record<string, unknown>>;
  /** The values that controllers have given to settings, by path. */
  controlled?: Record<string, SettingValue>;
  /** The settings in which a ramp or a timed change has overruled a controller, which is said once. */
  overruled?: string[];
}

export function freshMemory(): Memory {
  return { earlyStops: INITIAL_EARLY_STOPS, informationEma: {}, zeroGradientSteps: 0, noticed: [] };
}

export type StepPhase = "rollout" | "credit" | "update" | "metrics";

/** All that one step works with. */
export interface StepContext {
  readonly step: number;
  readonly config: Config;
  readonly task: Task;
  readonly heldOut: HeldOut;
  readonly agent: Agent;
  readonly methods: MethodsInUse;
  /** The step changes it in place. */
  readonly memory: Memory;
  /** This step's stream for one use of chance. */
  random(purpose: string): Random;
  /** Told as each phase begins, for the benchmark. */
  readonly onPhase?: (phase: StepPhase) => void;
}

/** Whether a measurement falls on this step. */
export function isDue(
  { step, config }: StepContext,
  schedule: keyof Config & `metrics.${string}Every`,
): boolean {
  return config[schedule] > 0 && step % config[schedule] === 0;
}

/** For a look at what a method would do, which must leave no trace in its memory. */
export function aside(context: StepContext): StepContext {
  return { ...context, memory: structuredClone(context.memory) };
}

/** What a method is told of the step. */
export function infoFor(
  context: StepContext,
  kind: MethodKind,
  method: Method,
  purpose = `${kind}/${method.name}`,
): StepInfo {
  const { step, config, agent, memory } = context;
  return {
    step,
    config,
    settings: ownValues(method, config),
    random: context.random(purpose),
    probing: isDue(context, "metrics.probeEvery"),
    vocabularySize: agent.vocabularySize,
    get memory() {
      return ((memory.methods ??= {})[`${kind}/${method.name}`] ??= {});
    },
  };
}
