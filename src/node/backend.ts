/** The command line's backends. Its WebGPU is Dawn, from the optional package `webgpu`. */
import type { Config } from "../config";
import { policyOf } from "../config/environment";
import type { StartedBackend } from "../messages/backend";
import type { BackendChoice } from "../messages/report";
import { NoGpuError } from "../model/webgpu/start";
import { startBackend } from "../train/run/backend";

/** Not written into the import, where a compiler would look for it. */
const DAWN = "webgpu";

async function loadDawn(): Promise<GPU> {
  const { create, globals } = await import(DAWN).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new NoGpuError("absent", `a graphics card needs the npm package ${DAWN}, which is not installed`);
  });
  Object.assign(globalThis, globals);
  return create([]);
}

let dawn: Promise<GPU> | undefined;
let onGpu = false;

/** Puts WebGPU where a browser has it. Dawn is loaded when an adapter is first asked for. */
export function offerWebGpu(): void {
  const requestAdapter: GPU["requestAdapter"] = async (options) =>
    (await (dawn ??= loadDawn())).requestAdapter(options);
  Object.assign((globalThis.navigator ??= {} as Navigator), { gpu: { requestAdapter } });
}

/** Under `auto` a small policy stays on WASM: a trial would take longer than its run, and only WASM replays exactly. */
export async function startCommandBackend(choice: BackendChoice, config: Config): Promise<StartedBackend> {
  if (choice === "auto" && !policyOf(config).pretrained)
    return { ...(await startBackend("wasm")), reason: "It runs on the processor." };
  if (choice === "auto" || choice === "webgpu") offerWebGpu();
  const started = await startBackend(choice, { config });
  onGpu = started.name === "webgpu";
  return started;
}

/** Where a language model is loaded. Only a command moves it off WASM. */
export const modelBackend = (): "wasm" | "webgpu" => (onGpu ? "webgpu" : "wasm");
