import { baseName } from "../../schema/config/environment";
import type { StepReport } from "../../schema/messages/report";
import { failure, type Job, type JobMessage, type JobResult } from "../../schema/sweeps/sweep";
import { Pace, type Progress } from "./progress";

/** A thread that trains one job at a time: a web worker in the page, a worker thread in Node. */
export interface JobWorker {
  post(job: Job): void;
  terminate(): void;
}

export type Spawn = (
  onMessage: (message: JobMessage) => void,
  onDeath: (cause: unknown) => void,
) => JobWorker;

/** `index` is a job's place in the list. */
export interface PoolOptions {
  /** How many jobs train at once. By default, one for each core. */
  readonly workers?: number;
  /** Stops every worker at once. Jobs in hand get no result, and the pool resolves as usual. */
  readonly signal?: AbortSignal;
  /** All the steps of a job so far, a few times a second. The same array grows from call to call. */
  onReports?(index: number, reports: readonly StepReport[]): void;
  /** Once for each job, as they end. Its worker waits for a promise, and a rejection stops the pool. */
  onResult(index: number, result: JobResult): void | Promise<void>;
  onProgress?(progress: Progress): void;
}

/** Trains jobs in order on a pool of workers. A job that fails costs only itself, and its worker is replaced. */
export async function schedule(
  jobs: readonly Job[],
  spawn: Spawn,
  { workers, signal, onReports, onResult, onProgress }: PoolOptions & { readonly workers: number },
): Promise<void> {
  const allSteps = jobs.reduce((sum, { steps }) => sum + steps + 1, 0);
  const pace = new Pace(jobs.length, allSteps);
  const waiting = jobs.entries();
  const wakers = new Set<() => void>();
  const bases = new Map<string, Promise<void>>();
  let stopped = signal?.aborted ?? false;

  function stop(): void {
    stopped = true;
    for (const wake of wakers) wake();
  }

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

    function retire(): void {
      worker?.terminate();
      worker = undefined;
    }

    function hire(): JobWorker {
      const hired: JobWorker = spawn(
        (message) => worker === hired && hear?.(message),
        (cause) => {
          if (worker !== hired) return;
          retire();
          hear?.({
            reports: [],
            error: failure(`Its worker crashed: ${failure(cause).message}`),
            done: true,
          });
        },
      );
      return hired;
    }

    function train(index: number, job: Job, onBegun: () => void): Promise<JobResult | undefined> {
      return new Promise((resolve) => {
        const reports: StepReport[] = [];
        const end = (result?: JobResult): void => {
          hear = undefined;
          wakers.delete(end);
          resolve(result);
        };
        if (stopped) return end();
        wakers.add(end);
        hear = ({ reports: fresh, error, done }) => {
          onBegun();
          reports.push(...fresh);
          pace.add(fresh.length);
          if (done) return end(error ? { reports, error } : { reports });
          onReports?.(index, reports);
          onProgress?.(pace.progress);
        };
        (worker ??= hire()).post(job);
      });
    }

    try {
      for (const [index, job] of waiting) {
        if (stopped) return;
        // Hired before the wait, to load meanwhile.
        worker ??= hire();
        const release = await turnFor(job);
        const result = await train(index, job, release).finally(release);
        if (!result) return;
        if (result.error?.kind === "failed") retire();
        await onResult(index, result);
        pace.finish(job.steps + 1 - result.reports.length);
        onProgress?.(pace.progress);
      }
    } catch (error) {
      stop();
      throw error;
    } finally {
      retire();
    }
  }

  signal?.addEventListener("abort", stop);
  const lanes = await Promise.allSettled(Array.from({ length: Math.min(workers, jobs.length) }, lane));
  signal?.removeEventListener("abort", stop);
  for (const outcome of lanes) if (outcome.status === "rejected") throw outcome.reason;
}
