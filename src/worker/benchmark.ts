// eslint-disable-next-line no-restricted-imports -- only the address of a file, which the bundler fills in
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { expose } from "comlink";
import { benchmark } from "../bench/benchmark";
import { timeBackends } from "../bench/trial";
import type { TrialWorker } from "../schema/backend";
import type { BenchWorker } from "../schema/bench";
import { loadEnvironments } from "../schema/pluginModule";
import { browserBaseStore } from "./baseStore";

const now = (): number => performance.now();

const worker: BenchWorker & TrialWorker = {
  run: (baseUrl, onProgress) =>
    benchmark({
      store: browserBaseStore(baseUrl),
      hardware: { cpu: null, cores: navigator.hardwareConcurrency, runtime: navigator.userAgent },
      now,
      wasmUrl,
      onProgress,
    }),
  async trial(config, baseUrl, environments) {
    await loadEnvironments(environments);
    return timeBackends({ config, seed: 1, changes: [] }, { store: browserBaseStore(baseUrl), now, wasmUrl });
  },
};

expose(worker);
