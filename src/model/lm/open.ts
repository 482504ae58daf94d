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

/** A thread holds two rows of any matrix, or 9 numbers for each key in the lists of up to 5 rows that attend together. */
function scratchSize(
  { vocabSize, hiddenSize, intermediateSize, heads, headDim }: Architecture,
  capacity: number,
): number {
  return 2 * Math.max(vocabSize, hiddenSize, intermediateSize, 3 * heads * headDim) + 45 * capacity + 2 ** 14;
}

export async function openModel(
  architecture: Architecture,
  tensors: TensorSource,
  options: OpenOptions = {},
): Promise<LanguageModel> {
  checkArchitecture(architecture);
  checkTensors(architecture, tensors);
  const { backend = "wasm", cacheTokens: capacity = cacheTokens(architecture) } = options;
  const threads = backend === "wasm" ? usableThreads(options.threads) : 1;
  const device: Device =
    backend === "wasm"
      ? await openShared(scratchSize(architecture, capacity), threads)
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
