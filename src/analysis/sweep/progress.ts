export interface Progress {
  /** Runs that have ended, well or not. */
  readonly done: number;
  readonly total: number;
  /** The share of all steps that lies behind us, from 0 to 1. */
  readonly share: number;
  /** Unknown for the first seconds. */
  readonly secondsLeft?: number;
}

const SETTLING_MS = 2000;

/** Counts steps, and guesses the time left from their pace since the first. */
export class Pace {
  private done = 0;
  private trained = 0;
  private skipped = 0;
  private began?: number;

  constructor(
    private readonly runs: number,
    private readonly steps: number,
    private readonly now: () => number = () => performance.now(),
  ) {}

  add(steps: number): void {
    this.began ??= this.now();
    this.trained += steps;
  }

  /** A run has ended, `skipped` steps short of its last. */
  finish(skipped: number): void {
    this.done += 1;
    this.skipped += skipped;
  }

  get progress(): Progress {
    const left = this.steps - this.trained - this.skipped;
    const elapsed = this.now() - (this.began ?? Infinity);
    const known = elapsed >= SETTLING_MS && this.trained > 0;
    return {
      done: this.done,
      total: this.runs,
      share: 1 - left / Math.max(1, this.steps),
      secondsLeft: known ? (left * elapsed) / this.trained / 1000 : undefined,
    };
  }
}

/** "about 40 s left", "about 3 min left", "about 2 h 5 min left". */
export function timeLeft({ secondsLeft }: Pick<Progress, "secondsLeft">): string {
  if (secondsLeft === undefined) return "estimating the time left";
  if (secondsLeft <= 90) return `about ${Math.ceil(secondsLeft)} s left`;
  const minutes = Math.round(secondsLeft / 60);
  return `about ${minutes < 60 ? "" : `${Math.floor(minutes / 60)} h `}${minutes % 60} min left`;
}
