/** What the page can ask of a training worker. One worker runs all the seeds of one arm. */
import type { Draft } from "../agents/language/host";
import type { Trials } from "./backend";
import type { BackendChoice, BackendInfo, StepReport } from "./report";
import type { Change, Checkpoint, Origin, RunSpec } from "../config/run";
import type { Alternative, ContextView, EpisodeView, StepRecord, Views } from "./views";
import type { PluginSource } from "../config/plugins/source";

export interface Opening {
  readonly backend: BackendChoice;
  /** This device's timings of the backends. */
  readonly trials?: Trials;
  /** The address of the folder of base policies. */
  readonly baseUrl: string;
  /** The user's own modules. */
  readonly environments?: readonly PluginSource[];
  readonly specs: readonly RunSpec[];
  /** One for each seed. Without them, the runs begin before step 0. */
  readonly checkpoints?: readonly Checkpoint[];
}

export interface Opened {
  readonly backend: BackendInfo;
  readonly origin: Origin;
}

export interface Batch {
  /** For each finished step, a report for each seed. */
  readonly steps: readonly (readonly StepReport[])[];
  readonly ended?: "diverged" | "stopped";
  /** How the user's code failed in the step after these. The worker is then of no more use. */
  readonly fault?: string;
  /** How long the worker trained. */
  readonly ms: number;
  /** A policy that cannot replay takes one step at a time, and gives its first seed's record, and where each seed stands. */
  readonly record?: StepRecord;
  readonly checkpoints?: readonly Checkpoint[];
}

/** What a policy is doing within a step that takes seconds. */
export interface Activity {
  readonly phase: "loading" | "rollout" | "credit" | "update" | "metrics";
  readonly step: number;
  /** Of the loading. */
  readonly share?: number;
  /** Until the step ends, if one like it has been timed. */
  readonly secondsLeft?: number;
  /** The step's replies so far, group by group. */
  readonly drafts?: readonly Draft[];
}

export type Question =
  | { readonly kind: keyof Views }
  | { readonly kind: "ask"; readonly state: unknown; readonly attempt: number }
  | { readonly kind: "context"; readonly handle: unknown }
  | { readonly kind: "alternatives"; readonly handle: unknown; readonly token: number };

export interface InspectionResults extends Views {
  readonly ask: EpisodeView;
  readonly alternatives: Alternative[];
  readonly context: ContextView;
}

/** A question to the first seed's policy after `step`. */
export interface Inspection {
  readonly question: Question;
  readonly changes: readonly Change[];
  readonly step: number;
  /** Whether the training run may answer though it has moved on, which saves a replay. */
  readonly orLater: boolean;
  /** The step of the nearest checkpoint at or before `step`, or −1. The checkpoint is sent only on request. */
  readonly nearest: number;
  readonly checkpoint?: Checkpoint;
}

/** An answer, and the step after which the policy gave it. */
export interface Found<Kind extends keyof InspectionResults = keyof InspectionResults> {
  readonly finding: InspectionResults[Kind];
  readonly step: number;
}

export type Inspected = Found | { readonly needs: "checkpoint" | "time" };

/** Calls are served in order, and none trains for long, so that each gets its turn. */
export interface Trainer {
  open(
    opening: Opening,
    onWarmStart: (done: number, total: number) => void,
    onActivity?: (activity: Activity) => void,
  ): Promise<Opened>;
  /** Trains toward step `until`, for one slice of time. */
  advance(changes: readonly Change[], until: number): Promise<Batch>;
  /** Gives up a slow step in progress. It does not wait for its turn. */
  interrupt(): Promise<void>;
  checkpoints(): Promise<Checkpoint[]>;
  inspect(inspection: Inspection): Promise<Inspected>;
  memory(): Promise<{ tensors: number; bytes: number }>;
}

export interface ArmWorker extends Trainer {
  /** Takes a Web Lock for as long as the worker lives. No event tells of a worker's death; its lock does. */
  holdLock(name: string): Promise<void>;
}

/** A queue: each task starts when the one before it has settled. */
export function oneAtATime(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
