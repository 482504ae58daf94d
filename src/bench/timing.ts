import { median, quantile, sumSimple } from "simple-statistics";
import { BENCH_PHASES, type PhaseTimes, type Spread } from "../messages/bench";
import type { StepReport } from "../messages/report";
import type { Run } from "../train/run/run";

/** In milliseconds. */
export type Clock = () => number;

export interface Rounds {
  readonly warmUp: number;
  readonly timed: number;
  /** How many steps a run takes before the next has its turn. */
  readonly steps: number;
}

export function spreadOf(values: number[]): Spread {
  return { median: median(values), low: quantile(values, 0.25), high: quantile(values, 0.75) };
}

export function totalOf(times: PhaseTimes): number {
  return sumSimple(Object.values(times));
}

export function phaseMedians(steps: readonly PhaseTimes[]): PhaseTimes {
  const medians = BENCH_PHASES.map((phase) => [phase, median(steps.map((times) => times[phase]))]);
  return Object.fromEntries(medians);
}

/** Takes one step. Every moment of it is charged to one phase, so the phases sum to the whole. */
export async function timeStep(
  run: Run,
  now: Clock,
  onReport?: (report: StepReport) => void,
): Promise<PhaseTimes> {
  const times = { rollout: 0, credit: 0, update: 0, metrics: 0 };
  let [phase, since]: [keyof PhaseTimes, number] = ["rollout", now()];
  const enter = (next: keyof PhaseTimes): void => {
    const time = now();
    times[phase] += time - since;
    [phase, since] = [next, time];
  };
  const report = await run.advance(enter);
  enter(phase);
  onReport?.(report);
  return times;
}

/**
 * Lets the runs take turns, so that whatever else the machine does falls on all alike, and gives each one's
 * timed steps. A different run opens each round. The runs are used up.
 */
export async function interleave(
  runs: readonly Run[],
  { warmUp, timed, steps }: Rounds,
  now: Clock,
  onProgress: (done: number) => void,
): Promise<PhaseTimes[][]> {
  const results = runs.map((): PhaseTimes[] => []);
  try {
    // Step 0 makes no update.
    for (const run of runs) await run.advance();
    for (let round = 0; round < warmUp + timed; round++) {
      onProgress(round / (warmUp + timed));
      for (let turn = 0; turn < runs.length; turn++) {
        const i = (round + turn) % runs.length;
        for (let step = 0; step < steps; step++) results[i].push(await timeStep(runs[i], now));
      }
    }
  } finally {
    for (const run of runs) run.dispose();
  }
  return results.map((times) => times.slice(warmUp * steps));
}
