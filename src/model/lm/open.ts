/** Loads a model onto a device. */
import * as tf from "@tensorflow/tfjs-core";
import { startWasm } from "../wasm";
import { CHUNK_ROWS } from "./chunk";
import type { Architecture, OpenModel, OpenOptions } from "./contract";
import { Decoder } from "./decoder";
import { cacheTokens } from "./memory";
import { adaptedNetwork, type InTurn } from "./network";
import type { Device } from "./routines";
import { openWasm } from "./wasm/device";
import { checkModel, loadWeights } from "./weights";
import { Workspace } from "./workspace";

async function openDevice(
  architecture: Architecture,
  capacity: number,
  options: OpenOptions,
): Promise<Device> {
  if (options.backend === "webgpu") return (await import("./webgpu/device")).openGpu(options.shardBytes);
  const { vocabSize, hiddenSize, intermediateSize, heads, headDim } = architecture;
  const longestRow = Math.max(
    vocabSize,
    hiddenSize,
    intermediateSize,
    heads * headDim,
    capacity,
    2 * CHUNK_ROWS * heads,
  );
  return openWasm(2 * (longestRow + 32), options.threads);
}

/** In a browser, one of TensorFlow.js's backends must have been started. */
export const openModel: OpenModel = async (architecture, tensors, options = {}) => {
  checkModel(architecture, tensors);
  if (!tf.getBackend()) await startWasm();
  const capacity = options.cacheTokens ?? cacheTokens(architecture);
  let decoder: Decoder | undefined;
  const device = await openDevice(architecture, capacity, options);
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
    backend: options.backend ?? "wasm",
    threads: decoder.work.device.threads,
    multiplications: () => decoder?.work.multiplications ?? 0,
    adapt: (shape, state) => adaptedNetwork(architecture, inTurn, shape, state),
    dispose() {
      last = last.then(() => {
        decoder?.work.device.dispose();
        decoder = undefined;
      });
    },
  };
};
