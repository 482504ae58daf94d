import { ADAM_EPSILON, ADAM_STEP, type AdamAttributes, type AdamInputs } from "../optimiser";
import type { Gpu } from "./gpu";
import { constants, shader, THREADS } from "./shader";

/** Each workgroup leaves one partial sum, so with as many groups as threads, one more round adds them all. */
const GROUPS = THREADS;

/** The sum over a workgroup's threads, by a tree of fixed shape. A pair is (policy, critic). */
const TOTAL = /* wgsl */ `
  var<workgroup> partial: array<vec2f, THREADS>;

  fn total(value: vec2f) -> vec2f {
    workgroupBarrier();
    partial[thread] = value;
    for (var half = THREADS / 2; half > 0; half /= 2) {
      workgroupBarrier();
      if (thread < half) { partial[thread] += partial[thread + half]; }
    }
    workgroupBarrier();
    return partial[0];
  }`;

/** Adds up `visit` of every four weights, and leaves the workgroup's sum in `squares`. */
const SWEEP = /* wgsl */ `
  ${TOTAL}

  fn sweep(group: u32, groups: u32) {
    var sum = vec2f(0);
    for (var i = group * THREADS + thread; i < u32(params.size) / 4; i += groups * THREADS) {
      let part = u32(4 * i >= u32(params.criticFrom));
      let x = visit(i, part);
      sum[part] += dot(x, x);
    }
    sum = total(sum);
    if (thread == 0) { squares[group] = sum; }
  }`;

const GRADIENT_SQUARES = shader({
  name: "gradient-squares",
  reads: { gradient: "array<vec4f>" },
  writes: { squares: "array<vec2f>" },
  parameters: ["size", "criticFrom"],
  code: /* wgsl */ `
    ${SWEEP}

    fn visit(i: u32, part: u32) -> vec4f {
      return gradient[i];
    }

    fn run(group: vec3u, groups: vec3u) {
      sweep(group.x, groups.x);
    }`,
});

/**
 * With g the clipped gradient, and c₁ and c₂ the bias corrections:
 *   m ← β₁·m + (1 − β₁)·g,   v ← β₂·v + (1 − β₂)·g²,   w ← (1 − rate·decay)·w − rate·c₁·m / (√(c₂·v) + ε)
 */
const STEP = shader({
  name: "adam",
  reads: {
    weights: "array<vec4f>",
    moments: "array<vec4f>",
    gradient: "array<vec4f>",
    gradientSquares: "array<vec2f>",
  },
  writes: { newWeights: "array<vec4f>", newMoments: "array<vec4f>", squares: "array<vec2f>" },
  parameters: [
    "size",
    "criticFrom",
    "learningRate",
    "criticLearningRate",
    "beta1",
    "beta2",
    "firstCorrection",
    "secondCorrection",
    "weightDecay",
    "maxGradNorm",
  ],
  code: /* wgsl */ `
    ${constants({ ADAM_EPSILON })}
    ${SWEEP}
    var<private> clip: vec2f;
    var<private> finite: bool;

    fn visit(i: u32, part: u32) -> vec4f {
      let second = u32(params.size) / 4 + i;
      var w = weights[i];
      var m = moments[i];
      var v = moments[second];
      if (finite) {
        let g = clip[part] * gradient[i];
        let rate = select(params.learningRate, params.criticLearningRate, part == 1);
        m = params.beta1 * m + (1 - params.beta1) * g;
        v = params.beta2 * v + (1 - params.beta2) * g * g;
        let spread = sqrt(params.secondCorrection * v) + ADAM_EPSILON;
        w = (1 - rate * params.weightDecay) * w - rate * params.firstCorrection * m / spread;
      }
      newWeights[i] = w;
      newMoments[i] = m;
      newMoments[second] = v;
      return w;
    }

    fn run(group: vec3u, groups: vec3u) {
      let squared = total(gradientSquares[thread]);
      // By the exponent's bits, since a compiler may assume that no float is NaN and drop a comparison.
      const EXPONENT = vec2u(0x7f800000);
      finite = all((bitcast<vec2u>(squared) & EXPONENT) != EXPONENT);
      clip = min(vec2f(1), params.maxGradNorm / (sqrt(squared) + 1e-6));
      sweep(group.x, groups.x);
    }`,
});

const NORMS = shader({
  name: "norms",
  reads: { gradientSquares: "array<vec2f>", weightSquares: "array<vec2f>" },
  writes: { norms: "vec3f" },
  parameters: [],
  code: /* wgsl */ `
    ${TOTAL}

    fn run(group: vec3u, groups: vec3u) {
      let squared = vec3f(total(gradientSquares[thread]), total(weightSquares[thread]).x);
      if (thread == 0) { norms = sqrt(squared); }
    }`,
});

export async function registerAdam(gpu: Gpu): Promise<void> {
  gpu.register<AdamInputs, AdamAttributes>(ADAM_STEP, (inputs, attributes) => {
    const [size] = inputs.weights.shape;
    const parameters = { ...attributes, size };
    const [newWeights, newMoments, norms] = [gpu.output([size]), gpu.output([2, size]), gpu.output([3])];
    const [gradientSquares, weightSquares] = [gpu.temporary(2 * GROUPS), gpu.temporary(2 * GROUPS)];
    const stepped = { ...inputs, gradientSquares, newWeights, newMoments, squares: weightSquares };
    gpu.dispatch(GRADIENT_SQUARES, { ...inputs, squares: gradientSquares }, parameters, GROUPS);
    gpu.dispatch(STEP, stepped, parameters, GROUPS);
    gpu.dispatch(NORMS, { gradientSquares, weightSquares, norms }, {}, 1);
    return [newWeights, newMoments, norms];
  });
  await gpu.compile([GRADIENT_SQUARES, STEP, NORMS]);
}
