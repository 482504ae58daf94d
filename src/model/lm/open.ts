/** Loads a model onto a device. */
import type { Device } from "../device/device";
import { openShared } from "../wasm/device";
import { usableThreads } from "../wasm/threads";
import type { Architecture, LanguageModel, OpenOptions, TensorSource } from "./contract";
import { Decoder } from "./decoder";
import { cacheTokens } from "./memory";
import { adaptedNetwork, type InTurn } from "./network";
import { checkArchitecture, checkTensors, loadWeights } from "./weights";
import { Workspace } from "./workspace";

export async function openModel(
  architecture: Architecture,
  tensors: TensorSource,
  options: OpenOptions = {},
): Promise<LanguageModel> {
  checkArchitecture(architecture);
  checkTensors(architecture, tensors);
  const { backend = "wasm", cacheTokens: capacity = cacheTokens(architecture) } = options;
  const threads = backend === "wasm" ? usableThreads(options.threads) : 1;
  const { vocabSize, hiddenSize, intermediateSize, heads, headDim } = architecture;
  const longestRow = Math.max(
    vocabSize,
    hiddenSize,
    intermediateSize,
    3 * heads * headDim,
    capacity,
    2 ** 13,
  );
  const device: Device =
    backend === "wasm"
      ? await openShared(2 * (longestRow + 32), threads)
      : await (await import("../webgpu/device")).openForLanguageModel(options.shardBytes);
  let decoder: Decoder | undefined;
  try {
    const weights = await loadWeights(device, architecture, tensors, options);
    decoder = new Decoder(architecture, weights, new Workspace(device), capacity);
    await device.settle();
  } catch (error) {
    device.dispose();
    throw error;
  }

  let last: Promise<unknown> = Promise.resolve();
  const inTurn: InTurn = (job) => {
    const result = last.then(() =>
      decoder ? job(decoder) : Promise.reject(new Error("The model has been closed.")),
    );
    last = result.catch(() => undefined);
    return result;
  };
  return {
    architecture,
    threads,
    multiplications: () => decoder?.work.multiplications ?? 0,
    adapt: (shape, state) => adaptedNetwork(architecture, inTurn, shape, state),
    dispose() {
      last = last.then(() => {
        decoder?.work.device.dispose();
        decoder = undefined;
      });
    },
  };
}
