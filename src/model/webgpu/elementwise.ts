import * as tf from "@tensorflow/tfjs-core";
import type { Gpu } from "./gpu";
import { shader, THREADS } from "./shader";

/** The only stock kernels that a policy calls: to sum the gradients of a batch's pieces, and for a temperature. */
const OPERATORS = { [tf.Add]: "+", [tf.Multiply]: "*" };

export async function registerElementwise(gpu: Gpu): Promise<void> {
  const compiled = Object.entries(OPERATORS).map(([name, operator]) => {
    const code = /* wgsl */ `
      fn run(group: vec3u, groups: vec3u) {
        let i = group.x * THREADS + thread;
        if (i < u32(params.size) / 4) { out[i] = a[i] ${operator} b[i]; }
      }`;
    const type = "array<vec4f>";
    const each = shader({
      name,
      reads: { a: type, b: type },
      writes: { out: type },
      parameters: ["size"],
      code,
    });
    gpu.register<Record<"a" | "b", tf.TensorInfo>>(name, ({ a, b }) => {
      tf.util.assertShapesMatch(a.shape, b.shape, `${name} does not broadcast on WebGPU:`);
      const [out, size] = [gpu.output(a.shape), tf.util.sizeFromShape(a.shape)];
      gpu.dispatch(each, { a, b, out }, { size }, Math.ceil(size / 4 / THREADS));
      return out;
    });
    return each;
  });
  await gpu.compile(compiled);
}
