/** Shares a routine's items out among threads on one memory. No item's result depends on the thread that takes it. */

/** The control block has three counters, and then the job on offer, as doubles: its routine, items, step and arguments. */
const [UNCLAIMED, UNFINISHED, FAILED] = [0, 16, 32];
const [JOB_AT, JOB_SIZE] = [256, 32];
export const CONTROL_BYTES = JOB_AT + 8 * JOB_SIZE;

const TASKS_A_THREAD = 8;
/** A thread looks for work so many times, which takes some tens of microseconds, before it sleeps. */
const SPINS = 10_000;

/**
 * A helper's whole program, as text, so that it needs no file of its own in any bundle. It reads the job only after
 * claiming a task, when the job can no longer be replaced.
 */
const HELPER = `
  function serve({ module, memory, scratch, names }, ready) {
    const { exports } = new WebAssembly.Instance(module, { env: { memory } });
    const counters = new Int32Array(memory.buffer, 0, ${JOB_AT / 4});
    const job = new Float64Array(memory.buffer, ${JOB_AT}, ${JOB_SIZE});
    exports.setScratch(scratch);
    ready();
    for (let left, idle = 0; (left = Atomics.load(counters, ${UNCLAIMED})) >= 0; ) {
      if (left === 0) {
        if (++idle > ${SPINS}) Atomics.wait(counters, ${UNCLAIMED}, (idle = 0));
      } else if (Atomics.compareExchange(counters, ${UNCLAIMED}, left, left - 1) === left) {
        const [routine, items, step, ...args] = job;
        try {
          exports[names[routine]]((left - 1) * step, Math.min(items, left * step), ...args);
        } catch {
          Atomics.store(counters, ${FAILED}, 1);
        }
        if (Atomics.sub(counters, ${UNFINISHED}, 1) === 1) Atomics.notify(counters, ${UNFINISHED});
        idle = 0;
      }
    }
  }`;

const node = globalThis.process?.getBuiltinModule;

/** A page can share memory only if it is cross-origin isolated, and only its workers may wait. */
export function usableThreads(wanted?: number): number {
  if (node) return wanted ?? node("node:os").availableParallelism();
  return globalThis.crossOriginIsolated && !globalThis.document
    ? (wanted ?? navigator.hardwareConcurrency)
    : 1;
}

function startHelper(setup: object): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = ({ message }: { message: string }): void =>
      reject(new Error(`A thread for the model could not be started: ${message}`));
    if (node) {
      const start = `const { workerData, parentPort } = process.getBuiltinModule("node:worker_threads");
        serve(workerData, () => parentPort.postMessage(0));`;
      const worker = new (node("node:worker_threads").Worker)(HELPER + start, {
        eval: true,
        workerData: setup,
        execArgv: [],
      });
      worker.once("error", fail).once("message", () => resolve(worker.unref()));
    } else {
      const start = "onmessage = ({ data }) => { serve(data, () => postMessage(0)); close(); };";
      const url = URL.createObjectURL(new Blob([HELPER, start], { type: "text/javascript" }));
      const worker = new Worker(url, { name: "model" });
      worker.onerror = fail;
      worker.onmessage = () => resolve(URL.revokeObjectURL(url));
      worker.postMessage(setup);
    }
  });
}

export class Threads {
  private readonly names: string[];

  private constructor(
    private readonly routines: Record<string, (...args: number[]) => void>,
    readonly count: number,
    private readonly counters: Int32Array,
    private readonly job: Float64Array,
  ) {
    this.names = Object.keys(routines);
  }

  /** One thread for each scratch space. The first is the caller's own, and others need the memory's first bytes. */
  static async start(
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    [own, ...others]: readonly number[],
  ): Promise<Threads> {
    const { exports } = await WebAssembly.instantiate(module, { env: { memory } });
    const control = others.length > 0 ? memory.buffer : new ArrayBuffer(CONTROL_BYTES);
    const views = [
      new Int32Array(control, 0, JOB_AT / 4),
      new Float64Array(control, JOB_AT, JOB_SIZE),
    ] as const;
    const threads = new Threads(exports as Threads["routines"], 1 + others.length, ...views);
    threads.routines.setScratch(own);
    try {
      await Promise.all(
        others.map((scratch) => startHelper({ module, memory, scratch, names: threads.names })),
      );
    } catch (error) {
      threads.stop();
      throw error;
    }
    return threads;
  }

  /**
   * Returns when all items are done. A task has a multiple of `grain` of them. The caller works too, so a helper that
   * wakes late holds nothing up.
   */
  run(name: string, items: number, args: readonly number[], grain = 1): void {
    const { counters } = this;
    const routine = this.routines[name];
    if (this.count === 1 || items <= grain) return routine(0, items, ...args);
    const step = grain * Math.ceil(items / grain / (TASKS_A_THREAD * this.count));
    this.job.set([this.names.indexOf(name), items, step, ...args]);
    Atomics.store(counters, UNFINISHED, Math.ceil(items / step));
    Atomics.store(counters, UNCLAIMED, Math.ceil(items / step));
    Atomics.notify(counters, UNCLAIMED);
    for (let left; (left = Atomics.load(counters, UNCLAIMED)) > 0;) {
      if (Atomics.compareExchange(counters, UNCLAIMED, left, left - 1) !== left) continue;
      routine((left - 1) * step, Math.min(items, left * step), ...args);
      Atomics.sub(counters, UNFINISHED, 1);
    }
    for (let left, idle = 0; (left = Atomics.load(counters, UNFINISHED)) > 0;)
      if (++idle > SPINS) Atomics.wait(counters, UNFINISHED, left);
    if (Atomics.exchange(counters, FAILED, 0)) throw new Error("One of the model's threads failed.");
  }

  stop(): void {
    Atomics.store(this.counters, UNCLAIMED, -1);
    Atomics.notify(this.counters, UNCLAIMED);
  }
}
