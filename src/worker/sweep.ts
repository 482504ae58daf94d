// eslint-disable-next-line no-restricted-imports -- only the address of a file, which the bundler fills in
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import type { PretrainedModel } from "../agents/language/host";
import { withKeptData } from "../analysis/read/keptData";
import { loadRegistry } from "../config/plugins/module";
import type { JobRequest } from "../messages/job";
import { registryOf, withRegistry, type Registry } from "../config/registry";
import type { BaseStore } from "../train/run/base";
import { answerJob } from "../train/run/job";
import { browserBaseStore } from "./baseStore";

const models = new Map<string, Promise<PretrainedModel>>();

async function findModel(name: string): Promise<PretrainedModel> {
  const { findKeptModel } = await import("./languageModel");
  return models.get(name) ?? models.set(name, findKeptModel(name, {})).get(name)!;
}

let store: BaseStore | undefined;
let registry: Registry | undefined;

async function answer({ job, baseUrl, environments }: JobRequest): Promise<void> {
  registry ??= await loadRegistry(environments);
  store ??= { ...browserBaseStore(baseUrl), language: { findModel } };
  const config = await withKeptData(withRegistry(job.config, registry));
  registry = registryOf(config);
  await answerJob({ ...job, config }, { store, wasmUrl }, (message) => postMessage(message));
}

addEventListener("message", ({ data }) => void answer(data).catch(reportError));

// The browser frees this lock when the worker dies, which is the page's only way to hear of a silent death.
void navigator.locks?.request(self.name, () => new Promise(() => postMessage("locked")));
