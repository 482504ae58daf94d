import { sum } from "simple-statistics";
import { trainsLanguageModel, type Plan, type SweepRun } from "../plan/runs";

export interface Progress {
  /** Runs that have ended, well or not. */
  readonly done: number;
  /** The share of all steps that lies behind us, from 0 to 1. */
  readonly share: number;
  /** Unknown for the first seconds. */
  readonly secondsLeft?: number;
}

const SETTLING_MS = 2000;
/** SmolLM2-135M on two cores takes 3 to 6 s for a step of 32 replies. */
const SECONDS_A_REPLY = 5 / 32;

/** Counts steps, and guesses the time left from their pace since the first. */
export class Pace {
  done = 0;
  private trained = 0;
  private skipped = 0;
  private readonly steps: number;
  private began?: number;

  constructor(
    stepsOfRuns: readonly number[],
    private readonly now: () => number = () => performance.now(),
  ) {
    this.steps = sum([...stepsOfRuns]);
  }

  add(steps: number): void {
    this.began ??= this.now();
    this.trained += steps;
  }

  /** Steps that need no training: those from before a restart, and those after a run's early end. */
  skip(steps: number): void {
    this.skipped += steps;
  }

  get progress(): Progress {
    const left = this.steps - this.trained - this.skipped;
    const elapsed = this.now() - (this.began ?? Infinity);
    const known = elapsed >= SETTLING_MS && this.trained > 0;
    return {
      done: this.done,
      share: 1 - left / Math.max(1, this.steps),
      secondsLeft: known ? (left * elapsed) / this.trained / 1000 : undefined,
    };
  }
}

/** "about 40 s", "about 3 min", "about 2 h 5 min". */
function about(seconds: number): string {
  if (seconds <= 90) return `about ${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return `about ${minutes < 60 ? "" : `${Math.floor(minutes / 60)} h `}${minutes % 60} min`;
}

export function timeLeft({ secondsLeft }: Pick<Progress, "secondsLeft">): string {
  return secondsLeft === undefined ? "estimating the time left" : `${about(secondsLeft)} left`;
}

/** What to say before these runs start, if they train a language model. */
export function timeWarning(plan: Plan, runs: readonly SweepRun[] = plan.runs): string | undefined {
  if (runs.length === 0 || !trainsLanguageModel(plan)) return undefined;
  const arms = runs.map(({ arm }) => plan.arms[arm]);
  const replies = sum(arms.map(({ config, steps }) => (steps + 1) * config.groups * config.groupSize));
  const steps = sum(arms.map((arm) => arm.steps)).toLocaleString("en");
  return `This trains a language model for ${steps} steps in all. That takes ${about(replies * SECONDS_A_REPLY)} with SmolLM2-135M on two cores, and longer with a larger model or more turns.`;
}
