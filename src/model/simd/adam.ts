import { ADAM_EPSILON, ADAM_STEP, type AdamAttributes, type AdamInputs } from "../optimiser";
import { at } from "../signatures";
import type { Heap } from "./heap";

export function registerAdam(heap: Heap): void {
  heap.register<AdamInputs, AdamAttributes>(ADAM_STEP, (inputs, attributes) => {
    const [size] = inputs.weights.shape;
    const { adam, dot } = heap.routines;
    const outputs = [heap.output([size]), heap.output([2, size]), heap.output([3])];
    const weights = heap.copy(heap.pointer(outputs[0]), heap.pointer(inputs.weights), size);
    const moments = heap.copy(heap.pointer(outputs[1]), heap.pointer(inputs.moments), 2 * size);
    const { criticFrom, beta1, beta2, firstCorrection, secondCorrection } = attributes;
    const parts = [
      { from: 0, count: criticFrom, rate: attributes.learningRate },
      { from: criticFrom, count: size - criticFrom, rate: attributes.criticLearningRate },
    ].map((part) => {
      const gradient = at(heap.pointer(inputs.gradient), part.from);
      return { ...part, gradient, norm: Math.sqrt(dot(gradient, gradient, part.count)) };
    });
    if (parts.every(({ norm }) => Number.isFinite(norm))) {
      for (const { from, count, rate, gradient, norm } of parts) {
        const state = [at(weights, from), at(moments, from), at(moments, size + from)] as const;
        const clip = Math.min(1, attributes.maxGradNorm / (norm + 1e-6));
        const keep = 1 - rate * attributes.weightDecay;
        const stepSize = rate * firstCorrection;
        adam(...state, gradient, count, clip, beta1, beta2, keep, stepSize, secondCorrection, ADAM_EPSILON);
      }
    }
    const norms = [parts[0].norm, parts[1].norm, Math.sqrt(dot(weights, weights, criticFrom))];
    heap.floats(heap.pointer(outputs[2]), 3).set(norms);
    return outputs;
  });
}
