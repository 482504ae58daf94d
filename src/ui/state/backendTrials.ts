/** The timings of the two backends on this device: taken in the background, and kept from visit to visit. */
import { createStore, type StoreApi } from "zustand/vanilla";
import { trialsSchema, workloadOf, type Trial, type Trials } from "../../messages/backend";
import type { Config } from "../../config";
import { pluginSources } from "../../config/plugins/use";
import { registryOf } from "../../config/registry";
import { askBenchWorker } from "./benchWorker";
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
    trialStore.setState({ timing: true, failure: undefined });
    try {
      const trial = await askBenchWorker(signal, (worker) =>
        worker.trial(config, BROWSER.baseUrl(), pluginSources(registryOf(config))),
      );
      if (trial) remember(workloadOf(config), trial);
      return trial;
    } catch (error) {
      trialStore.setState({ failure: `The backends could not be timed. ${(error as Error).message}` });
      return undefined;
    } finally {
      if (!signal.aborted) trialStore.setState({ timing: false });
    }
  });
}
