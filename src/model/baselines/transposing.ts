import * as tf from "@tensorflow/tfjs-core";
import { build } from "../networks";
import type { OptimiserSettings, UpdateResult } from "../optimiser";
import type { PolicyFactory, WeightedSample } from "../policy";
import { TensorPolicy } from "../tensorPolicy";
import { startPlainWasm } from "../wasm";

/** The stock product is quick only when neither factor is transposed, so this makes transposed copies. */
function transposingFirst(stock: tf.KernelFunc): tf.KernelFunc {
  const transpose = tf.getKernel(tf.Transpose, "wasm").kernelFunc;
  return ({ inputs, attrs, backend }) => {
    const copies: tf.TensorInfo[] = [];
    const factor = (x: tf.TensorInfo, transposed: unknown): tf.TensorInfo => {
      if (!transposed) return x;
      const perm = [...x.shape.keys()];
      perm.push(...perm.splice(-2).reverse());
      copies.push(transpose({ inputs: { x }, attrs: { perm }, backend }) as tf.TensorInfo);
      return copies.at(-1)!;
    };
    const product = stock({
      inputs: { a: factor(inputs.a!, attrs?.transposeA), b: factor(inputs.b!, attrs?.transposeB) },
      attrs: { transposeA: false, transposeB: false },
      backend,
    });
    for (const { dataId } of copies) (backend as tf.KernelBackend).disposeData(dataId);
    return product;
  };
}

/** The registry of kernels is global, so the override lasts only as long as `job`. */
async function withOverride<Result>(job: () => Promise<Result>): Promise<Result> {
  const stock = tf.getKernel(tf.BatchMatMul, "wasm");
  const use = (kernel: tf.KernelConfig): void => {
    tf.unregisterKernel(tf.BatchMatMul, "wasm");
    tf.registerKernel(kernel);
  };
  use({ ...stock, kernelFunc: transposingFirst(stock.kernelFunc) });
  try {
    return await job();
  } finally {
    use(stock);
  }
}

/** Only back-propagation has transposed products. */
class TransposingPolicy extends TensorPolicy {
  override gradient(turns: readonly WeightedSample[]): Promise<Float32Array> {
    return withOverride(() => super.gradient(turns));
  }

  override update(turns: readonly WeightedSample[], settings: OptimiserSettings): Promise<UpdateResult> {
    return withOverride(() => super.update(turns, settings));
  }
}

/** Stock ops on WASM, with the one fix that a profile of them suggests. */
export async function startTransposingWasm(wasmUrl?: string): Promise<PolicyFactory> {
  await startPlainWasm(wasmUrl);
  const { PLAIN } = await import("../plain");
  return (shape, ...rest) => new TransposingPolicy(build(PLAIN, shape), ...rest);
}
