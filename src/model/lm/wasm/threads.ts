/** Shares routines out among threads on one memory. A thread with nothing to do sleeps. */

/** A routine on its items `from` up to `to`: its name, from, to, and its other arguments. */
export type Task = readonly [routine: string, from: number, to: number, ...args: number[]];

/** The memory begins with three counters, and then the tasks on offer, as doubles. */
const [UNCLAIMED, UNFINISHED, FAILED] = [0, 16, 32];
const TASKS_AT = 256;
const TASK_SIZE = 16;
export const MAX_TASKS = 512;
export const CONTROL_BYTES = TASKS_AT + 8 * TASK_SIZE * MAX_TASKS;

/**
 * A helper's whole program, as text, so that it needs no file of its own in any bundle. It reads a task only after
 * claiming it, when the task can no longer be replaced.
 */
const HELPER = `
  function serve({ module, memory, scratch, names }, ready) {
    const { exports } = new WebAssembly.Instance(module, { env: { memory } });
    const counters = new Int32Array(memory.buffer, 0, ${TASKS_AT / 4});
    const tasks = new Float64Array(memory.buffer, ${TASKS_AT}, ${TASK_SIZE * MAX_TASKS});
    exports.setScratch(scratch);
    ready();
    for (let left; (left = Atomics.load(counters, ${UNCLAIMED})) >= 0; ) {
      if (left === 0) Atomics.wait(counters, ${UNCLAIMED}, 0);
      else if (Atomics.compareExchange(counters, ${UNCLAIMED}, left, left - 1) === left) {
        const at = (left - 1) * ${TASK_SIZE};
        try {
          exports[names[tasks[at]]].apply(null, tasks.subarray(at + 1, at + ${TASK_SIZE}));
        } catch {
          Atomics.store(counters, ${FAILED}, 1);
        }
        if (Atomics.sub(counters, ${UNFINISHED}, 1) === 1) Atomics.notify(counters, ${UNFINISHED});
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
  private readonly counters: Int32Array;
  private readonly tasks: Float64Array;
  private readonly names: string[];

  private constructor(
    private readonly routines: Record<string, (...args: number[]) => void>,
    memory: WebAssembly.Memory,
    readonly count: number,
  ) {
    this.counters = new Int32Array(memory.buffer, 0, TASKS_AT / 4);
    this.tasks = new Float64Array(memory.buffer, TASKS_AT, TASK_SIZE * MAX_TASKS);
    this.names = Object.keys(routines);
  }

  /** One thread for each scratch space. The first is the caller's own. */
  static async start(
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
    scratches: readonly number[],
  ): Promise<Threads> {
    const { exports } = await WebAssembly.instantiate(module, { env: { memory } });
    const threads = new Threads(exports as Threads["routines"], memory, scratches.length);
    threads.routines.setScratch(scratches[0]);
    try {
      await Promise.all(
        scratches.slice(1).map((scratch) => startHelper({ module, memory, scratch, names: threads.names })),
      );
    } catch (error) {
      threads.stop();
      throw error;
    }
    return threads;
  }

  /** Returns when all are done. The caller works too, so a helper that wakes late holds nothing up. */
  run(tasks: readonly Task[]): void {
    const { counters, routines } = this;
    const perform = ([name, ...args]: Task): void => routines[name](...args);
    if (this.count === 1 || tasks.length < 2) return tasks.forEach(perform);
    // They are claimed from the end of the table.
    tasks.forEach(([name, ...args], i) =>
      this.tasks.set([this.names.indexOf(name), ...args], (tasks.length - 1 - i) * TASK_SIZE),
    );
    Atomics.store(counters, UNFINISHED, tasks.length);
    Atomics.store(counters, UNCLAIMED, tasks.length);
    Atomics.notify(counters, UNCLAIMED, tasks.length - 1);
    for (let left; (left = Atomics.load(counters, UNCLAIMED)) > 0;) {
      if (Atomics.compareExchange(counters, UNCLAIMED, left, left - 1) !== left) continue;
      perform(tasks[tasks.length - left]);
      Atomics.sub(counters, UNFINISHED, 1);
    }
    for (let left; (left = Atomics.load(counters, UNFINISHED)) > 0;) Atomics.wait(counters, UNFINISHED, left);
    if (Atomics.exchange(counters, FAILED, 0)) throw new Error("One of the model's threads failed.");
  }

  stop(): void {
    Atomics.store(this.counters, UNCLAIMED, -1);
    Atomics.notify(this.counters, UNCLAIMED);
  }
}
