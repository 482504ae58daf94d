import { baseName } from "../../config/environment";
import type { StepReport } from "../../messages/report";
import { jobOf, trainsLanguageModel, type Plan, type SweepRun } from "../plan/runs";
import { failure, type Job, type JobMessage, type JobResult } from "../../messages/job";
import { Pace, type Progress } from "./progress";
import { recordOf } from "./record";
import { storedOf, type RunStore } from "./stored";

/** A thread that trains one job at a time: a web worker in the page, a worker thread in Node. */
export interface JobWorker {
  post(job: Job): void;
  terminate(): void;
}

export type Spawn = (
  onMessage: (message: JobMessage) => void,
  onDeath: (cause: unknown) => void,
) => JobWorker;

export interface Pool extends Pick<RunStore, "save"> {
  readonly spawn: Spawn;
  /** How many runs train at once. */
  readonly workers: number;
  /** Stops every worker at once. Runs in hand get no record, and the pool resolves as usual. */
  readonly signal?: AbortSignal;
  /** All the steps of a run so far, a few times a second. The same array grows from call to call. */
  onReports?(run: SweepRun, reports: readonly StepReport[]): void;
  onProgress?(progress: Progress): void;
}

/** Each worker would hold a language model of its own, and one model can use every core. */
export const workersFor = (plan: Plan, cores: number): number => (trainsLanguageModel(plan) ? 1 : cores);

/**
 * Trains these runs of a plan in order, and saves each as it ends. A run that fails costs only itself, and its
 * worker is replaced. A record that cannot be saved stops the pool.
 */
export async function schedule(plan: Plan, runs: readonly SweepRun[], pool: Pool): Promise<void> {
  const pace = new Pace(runs.map(({ arm }) => plan.arms[arm].steps + 1));
  const waiting = runs.values();
  const bases = new Map<string, Promise<void>>();
  const broken = new AbortController();
  const signal = AbortSignal.any([broken.signal, ...(pool.signal ? [pool.signal] : [])]);
  const stopped = new Promise<undefined>((resolve) =>
    signal.addEventListener("abort", () => resolve(undefined)),
  );

  /**
   * The first job of each base policy goes ahead alone until it calls what it is given here. So a base that
   * must be warm-started is built once, and the other jobs find it in the cache.
   */
  async function turnFor({ config }: Job): Promise<() => void> {
    const earlier = bases.get(baseName(config));
    let release = (): void => undefined;
    if (earlier) await earlier;
    else bases.set(baseName(config), new Promise((resolve) => (release = resolve)));
    return release;
  }

  async function lane(): Promise<void> {
    let worker: JobWorker | undefined;
    let hear: ((message: JobMessage) => void) | undefined;
    let end: ((result?: JobResult) => void) | undefined;
    void stopped.then(() => end?.());

    function retire(): void {
      worker?.terminate();
      worker = undefined;
    }

    function hire(): JobWorker {
      const hired: JobWorker = pool.spawn(
        (message) => worker === hired && hear?.(message),
        (cause) => {
          if (worker !== hired) return;
          retire();
          const error = failure(`Its worker crashed: ${failure(cause).message}`);
          hear?.({ reports: [], error, done: true });
        },
      );
      return hired;
    }

    async function train(run: SweepRun): Promise<JobResult | undefined> {
      const [job, reports] = [jobOf(plan, run), [] as StepReport[]];
      // Hired before the wait, to load meanwhile.
      worker ??= hire();
      const release = await turnFor(job);
      return new Promise<JobResult | undefined>((resolve) => {
        if (signal.aborted) return resolve(undefined);
        end = resolve;
        hear = ({ reports: fresh, error, done, restored }) => {
          release();
          for (const report of fresh) reports.push(report);
          if (restored) pace.skip(fresh.length);
          else pace.add(fresh.length);
          if (done) return resolve({ reports, error });
          pool.onReports?.(run, reports);
          pool.onProgress?.(pace.progress);
        };
        (worker ??= hire()).post(job);
      }).finally(() => {
        hear = undefined;
        release();
      });
    }

    try {
      for (const run of waiting) {
        const result = await train(run);
        if (!result) return;
        if (result.error?.kind === "failed") retire();
        await pool.save(run, storedOf(recordOf(result)));
        pace.skip(plan.arms[run.arm].steps + 1 - result.reports.length);
        pace.done++;
        pool.onProgress?.(pace.progress);
      }
    } catch (error) {
      broken.abort(error);
    } finally {
      retire();
    }
  }

  await Promise.all(Array.from({ length: Math.min(pool.workers, runs.length) }, lane));
  broken.signal.throwIfAborted();
}
