/** The timings of the two backends on this device: taken in the background, and kept from visit to visit. */
import { wrap } from "comlink";
import { createStore, type StoreApi } from "zustand/vanilla";
import { trialsSchema, workloadOf, type Trial, type Trials, type TrialWorker } from "../../messages/backend";
import type { Config } from "../../config";
import { pluginSources } from "../../config/plugins/use";
import { registryOf } from "../../config/registry";
import { BROWSER } from "./platform";
import { preference } from "../kit/preferences";
import { Task } from "./task";

const MAX_TRIALS = 50;

interface TrialState {
  /** A trial is under way. */
  readonly timing?: boolean;
  /** Why the last one gave no result. */
  readonly failure?: string;
}

export const useTrials = preference<Trials>("backends", {}, { schema: trialsSchema });
export const trialStore: StoreApi<TrialState> = createStore(() => ({}));

function remember(workload: string, trial: Trial): void {
  const oldest = Object.keys(useTrials.getState()).slice(0, 1 - MAX_TRIALS);
  useTrials.setState({ ...Object.fromEntries(oldest.map((key) => [key, undefined])), [workload]: trial });
}

const timing = new Task();

/** Times both backends in a worker of its own. It takes the place of a trial under way, which gives nothing. */
export function runTrial(config: Config): Promise<Trial | undefined> {
  return timing.run(async (signal) => {
    const worker = new Worker(new URL("../../worker/benchmark.ts", import.meta.url), { type: "module" });
    trialStore.setState({ timing: true, failure: undefined });
    try {
      const trial = await new Promise<Trial | undefined>((resolve, reject) => {
        signal.addEventListener("abort", () => resolve(undefined));
        worker.addEventListener("error", () => reject(new Error("Check the connection.")));
        wrap<TrialWorker>(worker)
          .trial(config, BROWSER.baseUrl(), pluginSources(registryOf(config)))
          .then(resolve, reject);
      });
      if (trial) remember(workloadOf(config), trial);
      return trial;
    } catch (error) {
      trialStore.setState({ failure: `The backends could not be timed. ${(error as Error).message}` });
      return undefined;
    } finally {
      worker.terminate();
      if (!signal.aborted) trialStore.setState({ timing: false });
    }
  });
}
