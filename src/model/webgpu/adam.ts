/** The optimiser, in three dispatches: the gradient's squares, the step, and the sums of what those two left. */
import { SIGNATURES } from "../device/routines";
import { reduction, shader, THREADS, type GpuRoutine } from "./shader";

/** Each workgroup leaves one partial sum, so with as many groups as threads, one more round adds them all. */
const GROUPS = THREADS;

/** Adds up `visit` of every four weights, and leaves the workgroup's sum in `sums`. A pair is (policy, critic). */
const sweep = (visit: string, sums: string): string => /* wgsl */ `
  var sum = vec2f(0);
  for (var i = item * THREADS + t; i < p.size / 4; i += ${GROUPS} * THREADS) {
    let part = i32(4 * i >= p.criticFrom);
    ${visit}
    sum[part] += dot(x, x);
  }
  sum = total(sum);
  if (t == 0) { partials[${sums} + item] = sum; }`;

const ADAM = shader("adam", `${SIGNATURES.adam}, out *partials, stage`, {
  types: {
    weights: "array<vec4f>",
    moments: "array<vec4f>",
    gradient: "array<vec4f>",
    partials: "array<vec2f>",
  },
  helpers: reduction("total", "vec2f", "a + b"),
  body: /* wgsl */ `
    if (p.stage == 0) { ${sweep("let x = gradient[i];", "0")} return; }
    let squared = total(partials[t]);
    if (p.stage == 2) {
      let moved = total(partials[${GROUPS} + t]);
      if (t < 3) { squares[t] = vec3f(squared, moved.x)[t]; }
      return;
    }
    // By the exponent's bits, since a compiler may assume that no float is NaN and drop a comparison.
    const EXPONENT = vec2u(0x7f800000);
    let finite = all((bitcast<vec2u>(squared) & EXPONENT) != EXPONENT);
    let clip = min(vec2f(1), p.maxGradNorm / (sqrt(squared) + 1e-6));
    ${sweep(
      `if (finite) {
        let g = clip[part] * gradient[i];
        let rate = select(p.learningRate, p.criticLearningRate, part == 1);
        let m = p.beta1 * moments[i] + (1 - p.beta1) * g;
        let v = p.beta2 * moments[p.size / 4 + i] + (1 - p.beta2) * g * g;
        let spread = sqrt(p.secondCorrection * v) + p.epsilon;
        weights[i] = (1 - rate * p.weightDecay) * weights[i] - rate * p.firstCorrection * m / spread;
        moments[i] = m;
        moments[p.size / 4 + i] = v;
      }
      let x = weights[i];`,
      String(GROUPS),
    )}`,
});

export const adam: GpuRoutine = {
  shaders: [ADAM],
  call(device, _, args) {
    const partials = device.temporary(4 * GROUPS);
    [GROUPS, GROUPS, 1].forEach((groups, stage) => device.dispatch(ADAM, groups, [...args, partials, stage]));
  },
};
