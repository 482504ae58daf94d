import { proxy, wrap } from "comlink";
import { useEffect, useRef, useState } from "react";
import type { BenchProgress, BenchReport, BenchWorker } from "../../../messages/bench";
import { lab } from "../../state";
import { BROWSER } from "../../state/platform";

/** At most one of these is set. */
interface BenchState {
  readonly progress?: BenchProgress;
  readonly report?: BenchReport;
  readonly error?: string;
}

/** Runs the benchmark in a worker of its own, which ends with it or with the component. */
export function useBenchmark(): BenchState & { start(): void; stop(): void } {
  const [state, setState] = useState<BenchState>({});
  const running = useRef<Worker>(undefined);
  useEffect(() => () => running.current?.terminate(), []);

  function end(last: BenchState): void {
    running.current?.terminate();
    running.current = undefined;
    setState(last);
  }

  function start(): void {
    lab.pause();
    const worker = new Worker(new URL("../../../worker/benchmark.ts", import.meta.url), { type: "module" });
    running.current = worker;
    // Progress has a channel of its own, so it may arrive after the end.
    const show = (progress: BenchProgress): void => {
      if (running.current === worker) setState({ progress });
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

  return { ...state, start, stop: () => end({}) };
}
