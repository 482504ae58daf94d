import type { PolicyFactory, PolicyShape } from "../../model/policy";
import {
  checkLanguageModel,
  findGraphics,
  NoGpuError,
  startWebGpu,
  timeLanguageModel,
} from "../../model/webgpu/start";
import { favoursWebGpu, type StartedBackend, type Trial } from "../../messages/backend";

/** The most that `auto` may delay the first step. Whoever asks for WebGPU by name is willing to wait. */
const PATIENCE_MS = { auto: 800, webgpu: 120_000 };
/** A language model's first step takes seconds anyway, so its trial is waited for. */
const LANGUAGE_TRIAL_MS = 10_000;

export interface Decision {
  readonly backend: StartedBackend;
  /** Where WebGPU runs. */
  readonly factory?: PolicyFactory;
}

function wasmSince(why: string, flags?: Partial<StartedBackend>): Decision {
  return { backend: { name: "wasm", reason: `It runs on the processor (WASM), since ${why}.`, ...flags } };
}

const chosenByName = (software: boolean): string =>
  `You chose WebGPU.${software ? " It is emulated in software here, so WASM would be far faster." : ""}`;

/** WebGPU on any adapter, if it can run this policy and agrees with WASM on it. */
export async function chooseWebGpu(shape: PolicyShape, trial?: Trial): Promise<Decision> {
  const deadline = AbortSignal.timeout(PATIENCE_MS.webgpu);
  let device = "";
  try {
    const graphics = await findGraphics(deadline);
    device = graphics.device;
    const check = trial?.device !== device || trial.webgpuMs === undefined;
    const factory = await startWebGpu(graphics, [shape], { deadline, check });
    return { backend: { name: "webgpu", reason: chosenByName(graphics.software), device }, factory };
  } catch (error) {
    if (!(error instanceof NoGpuError)) throw error;
    // Only a policy that the device cannot run is a lasting fact about the device.
    const obstacle = error.message;
    return wasmSince(obstacle, { fellBack: true, obstacle, device: error.kind === "unfit" ? device : "" });
  }
}

/** The backend that this device's trial found faster. It never waits for a trial: without one, it takes WASM. */
export async function chooseFaster(shape: PolicyShape, trial?: Trial): Promise<Decision> {
  const favoured = trial !== undefined && favoursWebGpu(trial);
  // What WebGPU saves on the first step may be spent on starting it.
  const saving = favoured ? Math.floor(trial.wasmMs - trial.webgpuMs!) : 0;
  const deadline = AbortSignal.timeout(PATIENCE_MS.auto + saving);
  try {
    const graphics = await findGraphics(deadline);
    if (graphics.software) return wasmSince("WebGPU is only emulated in software here, which is far slower");
    if (trial?.device !== graphics.device)
      return wasmSince("the graphics card had not been timed on this policy when the run began", {
        untimed: true,
      });
    if (trial.obstacle) return wasmSince(trial.obstacle);
    if (!favoured) return wasmSince("that was faster than the graphics card when both were timed here");
    return {
      backend: {
        name: "webgpu",
        reason: "It runs on the graphics card (WebGPU), since that was faster when both were timed here.",
      },
      factory: await startWebGpu(graphics, [shape], { deadline, check: false }),
    };
  } catch (error) {
    if (!(error instanceof NoGpuError)) throw error;
    return wasmSince(error.message, { fellBack: favoured, untimed: error.kind === "late" && !trial });
  }
}

/** A language model may take a graphics card that agrees with WASM on a tiny model. With `auto`, it must be faster too. */
export async function chooseForLanguageModel(choice: "auto" | "wasm" | "webgpu"): Promise<Decision> {
  // Outside a browser it is undefined.
  const cores =
    globalThis.crossOriginIsolated === false
      ? " It has one core, since this page is not cross-origin isolated. A reload usually gives it all of them."
      : globalThis.crossOriginIsolated
        ? " It uses every core."
        : "";
  const onWasm = (reason: string, fellBack?: boolean): Decision => ({
    backend: { name: "wasm", reason: reason + cores, fellBack },
  });
  if (choice === "wasm") return onWasm("You chose WASM.");
  try {
    const deadline = AbortSignal.timeout(PATIENCE_MS.webgpu);
    const { software } = await findGraphics(deadline);
    if (software && choice === "auto")
      throw new NoGpuError("absent", "WebGPU is only emulated in software here");
    await checkLanguageModel(deadline);
    if (choice === "webgpu") return { backend: { name: choice, reason: chosenByName(software) } };
    const { wasmMs, webgpuMs } = await timeLanguageModel(LANGUAGE_TRIAL_MS);
    if (wasmMs <= webgpuMs)
      throw new NoGpuError("unfit", "that was faster than the graphics card when both were timed");
    const reason = `It runs on the graphics card (WebGPU), which was ${(wasmMs / webgpuMs).toFixed(1)} times as fast when both were timed.`;
    return { backend: { name: "webgpu", reason } };
  } catch (error) {
    if (!(error instanceof NoGpuError)) throw error;
    return onWasm(`It runs on the processor (WASM), since ${error.message}.`, choice === "webgpu");
  }
}
