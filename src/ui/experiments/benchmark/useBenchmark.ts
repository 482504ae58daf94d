import { proxy, wrap } from "comlink";
import { useEffect, useRef, useState } from "react";
import type { BenchProgress, BenchReport, BenchWorker } from "../../../schema/messages/bench";
import { lab } from "../../state";
import { BROWSER } from "../../state/platform";

/** At most one of these is set. */
interface Outcome {
  readonly progress?: BenchProgress;
  readonly report?: BenchReport;
  readonly error?: string;
}

/** Runs the benchmark in a worker of its own, which ends with it or with the component. */
export function useBenchmark(): Outcome & { start(): void; stop(): void } {
  const [outcome, setOutcome] = useState<Outcome>({});
  const running = useRef<Worker>(undefined);
  useEffect(() => () => running.current?.terminate(), []);

  function end(last: Outcome): void {
    running.current?.terminate();
    running.current = undefined;
    setOutcome(last);
  }

  function start(): void {
    lab.pause();
    const worker = new Worker(new URL("../../../worker/benchmark.ts", import.meta.url), { type: "module" });
    running.current = worker;
    // Progress has a channel of its own, so it may arrive after the end.
    const show = (progress: BenchProgress): void => {
      if (running.current === worker) setOutcome({ progress });
    };
    show({ task: "Loading", done: 0 });
    worker.addEventListener("error", () => end({ error: "It could not be loaded. Check the connection." }));
    wrap<BenchWorker>(worker)
      .run(BROWSER.baseUrl(), proxy(show))
      .then(
        (report) => end({ report }),
        (error: Error) => end({ error: error.message }),
      );
  }

  return { ...outcome, start, stop: () => end({}) };
}
