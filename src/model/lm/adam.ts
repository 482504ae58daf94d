/** The optimiser. An adapter is so small that a step here takes a thousandth of the time of its gradient. */
import { ADAM_EPSILON, type OptimiserSettings } from "../optimiser";
import type { PolicyState, UpdateResult } from "../policy";

const lengthOf = (values: Float32Array): number =>
  Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));

/**
 * One AdamW step. The adapter and the value head, which starts at `critic`, are clipped apart and have their own rates.
 *   m ← β₁·m + (1 − β₁)·g,   v ← β₂·v + (1 − β₂)·g²,   w ← (1 − rate·decay)·w − rate·m̂ / (√v̂ + ε)
 */
export function adamStep(
  state: PolicyState,
  gradient: Float32Array,
  critic: number,
  settings: OptimiserSettings,
): { state: PolicyState; result: UpdateResult } {
  const { beta1, beta2, weightDecay, maxGradNorm } = settings;
  const parts = [
    { from: 0, to: critic, rate: settings.learningRate },
    { from: critic, to: gradient.length, rate: settings.criticLearningRate },
  ].map((part) => ({ ...part, norm: lengthOf(gradient.subarray(part.from, part.to)) }));
  if (parts.every(({ norm }) => Number.isFinite(norm))) {
    state = { ...copyOf(state), updates: state.updates + 1 };
    const { weights, firstMoments: m, secondMoments: v, updates } = state;
    const [firstBias, secondBias] = [1 - beta1 ** updates, 1 - beta2 ** updates];
    for (const { from, to, rate, norm } of parts) {
      const clip = Math.min(1, maxGradNorm / (norm + 1e-6));
      for (let i = from; i < to; i++) {
        const g = clip * gradient[i];
        m[i] = beta1 * m[i] + (1 - beta1) * g;
        v[i] = beta2 * v[i] + (1 - beta2) * g * g;
        weights[i] =
          (1 - rate * weightDecay) * weights[i] -
          (rate * m[i]) / firstBias / (Math.sqrt(v[i] / secondBias) + ADAM_EPSILON);
      }
    }
  }
  const weightNorm = lengthOf(state.weights.subarray(0, critic));
  return { state, result: { gradientNorm: parts[0].norm, criticGradientNorm: parts[1].norm, weightNorm } };
}

export function copyOf({ weights, firstMoments, secondMoments, updates }: PolicyState): PolicyState {
  return {
    weights: weights.slice(),
    firstMoments: firstMoments.slice(),
    secondMoments: secondMoments.slice(),
    updates,
  };
}
