/**
 * The lab's state and actions. No action throws or rejects on the user's input: what is refused changes
 * nothing, adds a one-line message to `messages`, and gives false or undefined.
 */
import type { Config, Overrides, Path } from "../../config";
import type { Answers, Experiment } from "../../formats/experiment";
import type { PresetName } from "../../config/presets";
import type { Change } from "../../config/run";
import type { BackendChoice, BackendInfo, Notice, StepReport } from "../../messages/report";
import type { Alternative, ContextView, EpisodeView, Views } from "../../messages/views";
import type { Registry } from "../../config/registry";

/**
 * `ready` is paused at step 0. `diverged` and `failed` come with a `fault`. `stopped` means that an
 * early-stop rule has ended every arm.
 */
export type Status =
  "loading" | "warming" | "ready" | "playing" | "paused" | "diverged" | "stopped" | "failed";

/** Steps a second; or `auto`, which is slow for the first 40 steps and then quickens; or flat out. */
export type Speed = number | "auto" | "max";

export interface ArmProgress {
  /** Its last finished step, or −1 while it loads. An arm that is behind the cursor is catching up. */
  readonly head: number;
  readonly ended?: "diverged" | "stopped";
  /** Those of its first seed. */
  readonly notices: readonly (Notice & { readonly step: number })[];
}

/** Something that stops training until the user acts. `Banners` shows it. */
export type Fault =
  | { readonly kind: "diverged"; readonly text: string; readonly armId: number; readonly goodStep: number }
  | { readonly kind: "failed"; readonly text: string };

/** A line for a toast. Whoever shows it calls `dismiss`. */
export interface Message {
  readonly id: number;
  readonly tone: "info" | "error";
  readonly text: string;
}

export interface LabState {
  /** Changes whenever training starts afresh or another run is opened, so it suits a React `key`. */
  readonly runId: string;
  readonly experiment: Experiment;
  /** What is built in, and the plugins that are served. Every run that begins or opens gets this one. */
  readonly registry: Registry;
  /** The id of the arm that the switch and the sliders act on. */
  readonly selected: number;
  readonly status: Status;
  /** While `warming`: a base policy that is not shipped is being trained on the spot. */
  readonly warmStart?: { readonly done: number; readonly total: number };
  /** Nothing trains, and the policy answers no question, until `admit`. */
  readonly awaitsModel?: boolean;
  /** The steps are those of a run that comes with the lab; see `recordings.ts`. It awaits its model. */
  readonly recorded?: boolean;
  /** Which backend runs and why, once known. */
  readonly backend?: BackendInfo;
  readonly speed: Speed;
  /** The furthest step of any arm, or −1 while loading. */
  readonly head: number;
  /** The step that every panel shows, from 0. At `head`, it follows training. */
  readonly cursor: number;
  /** By arm id. An entry is replaced whenever its arm has new metrics, at most about ten times a second. */
  readonly progress: Readonly<Record<number, ArmProgress>>;
  readonly answers: Answers;
  readonly messages: readonly Message[];
  readonly fault?: Fault;
}

/**
 * One metric of one arm, at the steps where it was measured, from step 0 (a fork repeats its parent's
 * past). NaN is "could not be computed". The arrays grow in place: read them, and never keep or change them.
 */
export interface Series {
  readonly steps: readonly number[];
  readonly mean: readonly number[];
  /** The band: the lowest and the highest seed. With one seed, both are `mean`. */
  readonly low: readonly number[];
  readonly high: readonly number[];
  readonly bySeed: readonly (readonly number[])[];
}

/** The changes that one arm made at one step. Inherited ones are left to the parent. */
export interface Marker {
  readonly armId: number;
  /** The first step that trains with them. */
  readonly step: number;
  /** Such as "Filter on" or "Entropy bonus 0.01". */
  readonly label: string;
  readonly paths: readonly Path[];
}

/** An arm's view at the cursor. An arm that is not there has none. */
export interface Loaded<T> {
  readonly data?: T;
  /** The step that `data` was taken after. While playing, it trails the cursor. */
  readonly step?: number;
  /** Whether `data` is missing or, for a moment after the cursor has moved or stopped, is the view before. */
  readonly pending: boolean;
}

/** A metric's mean over seeds, and the step at which it was measured. */
export interface Measurement {
  readonly value: number;
  readonly step: number;
}

/**
 * A straight line for a setting, from `start` at step `from` to `end` at step `until`, typed or as text. By default it
 * begins with the next step, at the value that the setting has there.
 */
export interface TypedRamp extends Partial<Record<"from" | "until" | "start" | "end", number | string>> {
  readonly path: Path;
}

export interface LoadOptions extends Partial<Pick<Experiment, "title" | "seed" | "seeds" | "lesson">> {
  /** On top of the preset, such as those of `suitedPreset`. */
  readonly overrides?: Overrides;
  readonly registry?: Registry;
}

export interface LabActions {
  /** Walks the cursor on, through recorded steps first if it was dragged back. It may be called while loading. */
  play(): void;
  /** The status turns to `paused` once the steps in flight have landed. */
  pause(): void;
  /** Moves on by one step, and pauses. */
  step(): void;
  /** Plays to `step` and pauses exactly there. It gives false if a pause, a fault, another run or the end of a recording came first. */
  runTo(step: number, speed?: Speed): Promise<boolean>;
  /** Starts afresh, with the experiment as it stood when training began. The old run stays in the saved runs. */
  reset(): void;
  setSpeed(speed: Speed): void;
  /** Pauses, and shows `step`, which is clamped to 0 … `head`. */
  setCursor(step: number): void;

  /**
   * Sets values, typed or as text, on the selected arm. Live settings become changes from the next step;
   * calls before that step merge, so a slider may call it while it is dragged. If the arm has already trained
   * past the cursor, it is forked there and its future is kept; putting the value back takes that fork away again.
   * Other settings restart every arm. A refusal goes to `report`, if there is one, in place of a message.
   */
  set(overrides: Overrides, report?: (reason: string) => void): boolean;
  /** These two edit the selected arm or, if it has trained the ramp's first step, a fork from the step before. */
  addRamp(ramp: TypedRamp, report?: (reason: string) => void): boolean;
  removeRamp(ramp: Pick<Change, "step" | "path">): boolean;
  /**
   * The preset's remedy. With one arm, the flip splits the run and leaves that arm as the control. In a recording, it
   * shows the recorded arm that comes nearest.
   */
  setRemedy(on: boolean): boolean;
  /**
   * Forks the selected arm (or `from`) at the cursor. The fork has all of that arm's changes, and differs from it
   * only by `overrides`, for which `name` is an alias. Selects the new arm and gives its id.
   */
  fork(
    overrides?: Overrides,
    options?: { readonly name?: string; readonly from?: number },
  ): number | undefined;
  /**
   * Forks an arm that keeps as many groups as the filter would, chosen at random: at the cursor or, if the
   * selected arm's filter is on, where it came on.
   */
  forkRandomControl(): number | undefined;
  select(armId: number): void;
  renameArm(armId: number, name: string): void;
  /** The last arm cannot be removed. */
  removeArm(armId: number): void;

  /** Starts a new run of `experiment`, paused at step 0. */
  begin(experiment: Experiment, answers?: Answers): void;
  /** The same at the user's wish: questions, locks and answers are kept, and a link that locks the task refuses it. */
  load(experiment: Experiment): boolean;
  /**
   * Loads a preset: without options, on its recorded run if it has one. Otherwise the pinned backend is kept, and so
   * are the seeds within a lesson and on a teacher's link.
   */
  loadPreset(preset: PresetName, options?: LoadOptions): boolean;
  /** These three restart the same arms and changes from step 0, unless they would train just as they do. */
  setSeed(seed: number | string): boolean;
  setSeeds(count: number | string): boolean;
  setBackend(choice: BackendChoice): Promise<void>;
  /** Changes what does not affect training. `{ lesson: undefined }` leaves a lesson and keeps its run. */
  annotate(patch: Partial<Pick<Experiment, "title" | "lesson" | "locked" | "questions">>): void;
  /** `predictions`, `texts` and `notes` are merged key by key. */
  answer(patch: Partial<Answers>): void;

  /**
   * Lets the open run load its model, which must be in the browser's storage by then. A recorded run holds no weights,
   * so its arms begin again from step 0, live.
   */
  admit(): void;
  /** Opens the preset's recorded run, if it has one. The lesson, questions, locks and answers are kept. */
  showRecording(): void;

  /** Acts on `fault`: takes a diverged arm back to its last good checkpoint, or tries again after a failure. */
  recover(): void;
  /** Runs an action on the user's input. An `InputError` becomes a message, and gives undefined. */
  attempt<T>(action: () => T): T | undefined;
  say(text: string, tone?: Message["tone"]): void;
  dismiss(messageId: number): void;

  /** Empty if the arm or the metric is unknown. In a component, use `useSeries`. */
  series(armId: number, key: string): Series;
  /**
   * The settings that a step trains with, ramps and the first seed's controllers included. By default, those of the
   * selected arm's next step.
   */
  settings(armId?: number, step?: number): Config;
  /** Whether the arm has trained `step` (by default the cursor). If not, it has no value and no view there. */
  hasReached(armId: number, step?: number): boolean;
  /**
   * The measurement of `step` (by default the cursor). For a metric that is measured every few steps, it is the latest
   * one until the next is due, so show its step. There is none while the metric is not being measured.
   */
  measurement(armId: number, key: string, step?: number): Measurement | undefined;
  /** The value of `measurement`. */
  valueAt(armId: number, key: string, step?: number): number | undefined;
  /** Every metric that any arm has reported, sorted. */
  metricKeys(): string[];
  /** The first seed's reports up to `step` (by default the cursor). An arm that is not there has none. */
  reports(armId: number, step?: number, keys?: readonly string[]): StepReport[];

  /**
   * These ask an arm's first seed, at `step` (by default the cursor). They wait for an arm that is behind, and
   * give undefined if it ended earlier or has gone meanwhile. To follow the cursor in a component, use `useView`.
   */
  view<Kind extends keyof Views>(kind: Kind, armId: number, step?: number): Promise<Views[Kind] | undefined>;
  /** Plays any problem. `attempt` picks the luck. */
  ask(armId: number, state: unknown, attempt: number, step?: number): Promise<EpisodeView | undefined>;
  /** The probability of each token of `place`, given the reply before it. Pass the `step` of the view shown. */
  alternatives(
    armId: number,
    handle: unknown,
    token: number,
    step?: number,
  ): Promise<Alternative[] | undefined>;
  context(armId: number, handle: unknown, step?: number): Promise<ContextView | undefined>;
}
