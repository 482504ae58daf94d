import type { Networks } from "../../agents/contract";
import { initialWeights, layoutOf } from "../../model/networks";
import type { PolicyFactory } from "../../model/policy";
import { onWasm, startPlainWasm, startWasm } from "../../model/wasm";
import { workloadOf, type StartedBackend, type Trials } from "../../messages/backend";
import type { Config } from "../../config";
import { policyOf, setupOf } from "../../config/environment";
import type { BackendChoice } from "../../messages/report";
import { chooseFaster, chooseForLanguageModel, chooseWebGpu, type Decision } from "./backendChoice";

export { tensorMemory } from "../../model/wasm";

export interface BackendOptions {
  /** In a browser, the address of the WASM backend's binary. */
  readonly wasmUrl?: string;
  /** What will be trained. WebGPU is started for one policy, so without it the backend is WASM. */
  readonly config?: Config;
  readonly trials?: Trials;
}

let active: PolicyFactory = () => {
  throw new Error("No backend has been started.");
};

async function decide(
  choice: "auto" | "wasm" | "webgpu",
  { config, trials }: BackendOptions,
): Promise<Decision> {
  if (config && policyOf(config).pretrained) return chooseForLanguageModel(choice);
  if (choice === "wasm" || !config) return { backend: { name: "wasm", reason: "You chose WASM." } };
  if (!policyOf(config).shape)
    return { backend: { name: "wasm", reason: "It runs on the processor, as this policy always does." } };
  const choose = choice === "auto" ? chooseFaster : chooseWebGpu;
  return choose(policyOf(config).shape!(setupOf(config)), trials?.[workloadOf(config)]);
}

/** Chooses the backend of every run opened from now on. One thread has one backend at a time. */
export async function startBackend(
  choice: BackendChoice,
  options: BackendOptions = {},
): Promise<StartedBackend> {
  if (choice === "wasm-plain") {
    if (options.config && policyOf(options.config).pretrained) return startBackend("wasm", options);
    active = await startPlainWasm(options.wasmUrl);
    return { name: choice, reason: "You chose the slow reference, which uses stock TensorFlow.js ops." };
  }
  // WASM comes first in any case: it is the fallback, the check's reference, and what warm starts run on.
  active = await startWasm(options.wasmUrl);
  const { backend, factory } = await decide(choice, options);
  active = factory ?? (await startWasm());
  return backend;
}

/** Makes policies on the backend that was started last. */
export function activeFactory(): PolicyFactory {
  return active;
}

export function networksOn(create: PolicyFactory): Networks {
  return { create, initialWeights, weightCount: (shape) => layoutOf(shape).size };
}

/** Runs a job on WASM, which gives the same bits on every machine. */
export { onWasm as reproducibly };
