// eslint-disable-next-line no-restricted-imports -- only the address of a file, which the bundler fills in
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { expose } from "comlink";
import { benchmark } from "../bench/benchmark";
import type { BenchWorker } from "../schema/bench";
import { browserBaseStore } from "./baseStore";

const worker: BenchWorker = {
  run: (baseUrl, onProgress) =>
    benchmark({
      store: browserBaseStore(baseUrl),
      hardware: { cpu: null, cores: navigator.hardwareConcurrency, runtime: navigator.userAgent },
      now: () => performance.now(),
      wasmUrl,
      onProgress,
    }),
};

expose(worker);
