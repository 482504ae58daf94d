import { differences, numbersOf, tinyCase, type Numbers } from "../comparison";
import type { Architecture } from "../contract";
import { openModel } from "../open";
import { tinyModel } from "../tiny";

/** Small enough that the tiny models' vocabularies are split too. */
const SHARD_BYTES = 2 ** 13;

/** How far WebGPU's scores and gradient lie from WASM's, on a tiny random model. */
export async function differencesFromWasm(
  family: Architecture["family"],
): Promise<Record<keyof Numbers, number>> {
  const { architecture, tensors } = tinyModel(family);
  const tried = tinyCase(architecture);
  async function numbersOn(backend: "wasm" | "webgpu"): Promise<Numbers> {
    const options = { backend, threads: 1, cacheTokens: 1024, shardBytes: SHARD_BYTES };
    const model = await openModel(architecture, tensors, options);
    return numbersOf(model, tried).finally(() => model.dispose());
  }
  return differences(architecture, tried.shape, await numbersOn("webgpu"), await numbersOn("wasm"));
}

export async function agreesWithWasm(): Promise<boolean> {
  return Object.values(await differencesFromWasm("qwen3")).every((difference) => difference < 0.005);
}
