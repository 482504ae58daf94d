// eslint-disable-next-line no-restricted-imports -- only the address of a file, which the bundler fills in
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import { expose } from "comlink";
import type { ArmWorker } from "../messages";
import { browserBaseStore } from "./baseStore";
import { createTrainer } from "./trainer";

const worker: ArmWorker = {
  ...createTrainer({
    wasmUrl,
    baseStore: browserBaseStore,
    findModel: async (...given) => (await import("./languageModel")).findKeptModel(...given),
  }),
  holdLock: (name) =>
    new Promise((held, refused) => {
      navigator.locks.request(name, () => new Promise(() => held())).catch(refused);
    }),
};

expose(worker);
