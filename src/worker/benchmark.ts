// eslint-disable-next-line no-restricted-imports -- only the address of a file, which the bundler fills in
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { expose } from "comlink";
import { benchmark } from "../bench/benchmark";
import { timeBackends } from "../bench/trial";
import type { TrialWorker } from "../messages/backend";
import type { BenchWorker } from "../messages/bench";
import { loadRegistry } from "../config/plugins/module";
import { withRegistry } from "../config/registry";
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
  async trial(given, baseUrl, environments) {
    const config = withRegistry(given, await loadRegistry(environments));
    return timeBackends({ config, seed: 1, changes: [] }, { store: browserBaseStore(baseUrl), now, wasmUrl });
  },
};

expose(worker);
