import type { Policy } from "../model/policy";
import type { Phase } from "../rl/coherence";
import { INITIAL_EARLY_STOPS, type EarlyStopState } from "../rl/earlyStop";
import type { InformationEma } from "../rl/information";
import type { Random } from "../rl/random";
import type { Config } from "../schema/config";
import type { Notice } from "../schema/report";
import type { Hooks } from "./hooks";
import type { Stage } from "./stage";

/** What a run remembers beside its weights. It is JSON-safe, since checkpoints hold it. */
export interface Memory {
  earlyStops: EarlyStopState;
  /** By sampler. */
  informationEma: Partial<Record<string, InformationEma>>;
  /** The previous batch's, for CARL's phase-adaptive weights. */
  phase?: Phase;
  /** How many steps so far had no advantage but zero. */
  zeroGradientSteps: number;
  /** The notices that have been given, each of which comes once. */
  noticed: Notice["kind"][];
}

export function freshMemory(): Memory {
  return { earlyStops: INITIAL_EARLY_STOPS, informationEma: {}, zeroGradientSteps: 0, noticed: [] };
}

export type Phases = "rollout" | "credit" | "update" | "metrics";

/** All that one step works with. */
export interface StepContext {
  readonly step: number;
  readonly stage: Stage;
  readonly policy: Policy;
  /** The frozen base policy. */
  readonly reference: Policy;
  /** The step changes it in place. */
  readonly memory: Memory;
  /** This step's stream for one use of chance. */
  random(purpose: string): Random;
  /** The user's filter and reward terms. */
  readonly hooks?: Hooks;
  /** Told as each phase begins, for the benchmark. */
  readonly onPhase?: (phase: Phases) => void;
}

/** Whether a measurement falls on this step. */
export function isDue(
  { step, stage }: StepContext,
  schedule: keyof Config & `metrics.${string}Every`,
): boolean {
  const every = stage.config[schedule];
  return every > 0 && step % every === 0;
}
