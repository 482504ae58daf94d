import * as tf from "@tensorflow/tfjs-core";
import { registerKernel } from "../device/program";
import type { Network } from "../network";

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

/** A network in stock ops, with the one fix that a profile of them suggests. Only its gradient has transposed products. */
export function transposing(plain: Network): Network {
  const gradient: Network["gradient"] = (...given) => {
    // The registry of kernels is global, so the override lasts only as long as this call.
    const stock = tf.getKernel(tf.BatchMatMul, "wasm");
    registerKernel({ ...stock, kernelFunc: transposingFirst(stock.kernelFunc) });
    try {
      return plain.gradient(...given);
    } finally {
      registerKernel(stock);
    }
  };
  return { ...plain, gradient };
}
