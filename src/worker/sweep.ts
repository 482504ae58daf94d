// eslint-disable-next-line no-restricted-imports -- only the address of a file, which the bundler fills in
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import type { Job } from "../schema/sweep";
import type { BaseStore } from "../train/base";
import { answerJob } from "../train/job";
import { browserBaseStore } from "./baseStore";

let store: BaseStore | undefined;

addEventListener("message", ({ data }: MessageEvent<{ job: Job; baseUrl: string }>) => {
  store ??= browserBaseStore(data.baseUrl);
  answerJob(data.job, { store, wasmUrl }, (message) => postMessage(message)).catch(reportError);
});

// The browser frees this lock when the worker dies, which is the page's only way to hear of a silent death.
void navigator.locks?.request(self.name, () => new Promise(() => postMessage("locked")));
