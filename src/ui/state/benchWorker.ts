import { wrap, type Remote } from "comlink";
import type { TrialWorker } from "../../messages/backend";
import type { BenchWorker } from "../../messages/bench";

/** Puts one request to a worker of its own, which ends with it. It gives nothing if `signal` aborts first. */
export function askBenchWorker<Answer>(
  signal: AbortSignal,
  ask: (worker: Remote<BenchWorker & TrialWorker>) => Promise<Answer>,
): Promise<Answer | undefined> {
  const worker = new Worker(new URL("../../worker/benchmark.ts", import.meta.url), { type: "module" });
  return new Promise<Answer | undefined>((resolve, reject) => {
    signal.addEventListener("abort", () => resolve(undefined));
    worker.addEventListener("error", () => reject(new Error("Check the connection.")));
    ask(wrap(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}
