// AssemblyScript. The optimiser.
import { addProduct, at, dot } from "./vectors";

/** A moment that has decayed to almost nothing becomes 0, since subnormal numbers are slow. */
function flush(x: v128): v128 {
  return v128.and(x, f32x4.gt(f32x4.abs(x), f32x4.splat(1e-30)));
}

export function adam(
  from: i32,
  to: i32,
  weights: usize,
  moments: usize,
  squares: usize,
  gradient: usize,
  size: i32,
  criticFrom: i32,
  learningRate: f64,
  criticLearningRate: f64,
  beta1: f32,
  beta2: f32,
  firstCorrection: f64,
  secondCorrection: f32,
  weightDecay: f64,
  maxGradNorm: f64,
  epsilon: f32,
): void {
  store<f32>(squares, dot(gradient, gradient, criticFrom));
  store<f32>(squares, dot(at(gradient, criticFrom), at(gradient, criticFrom), size - criticFrom), 4);
  const second = at(moments, size);
  const finite = isFinite(load<f32>(squares)) && isFinite(load<f32>(squares, 4));
  for (let part = 0, i: usize = 0; finite && part < 2; part++) {
    const rate = part ? criticLearningRate : learningRate;
    const clip = f32x4.splat(<f32>min(1, maxGradNorm / (sqrt<f64>(load<f32>(at(squares, part))) + 1e-6)));
    const keep = f32x4.splat(<f32>(1 - rate * weightDecay));
    const stepSize = f32x4.splat(<f32>(rate * firstCorrection));
    for (const end = at(0, part ? size : criticFrom); i < end; i += 16) {
      const g = f32x4.mul(v128.load(gradient + i), clip);
      const m = addProduct(f32x4.mul(v128.load(moments + i), f32x4.splat(beta1)), g, f32x4.splat(1 - beta1));
      const g2 = f32x4.mul(f32x4.mul(g, g), f32x4.splat(1 - beta2));
      const v = addProduct(g2, v128.load(second + i), f32x4.splat(beta2));
      const spread = f32x4.add(f32x4.sqrt(f32x4.mul(v, f32x4.splat(secondCorrection))), f32x4.splat(epsilon));
      const kept = f32x4.mul(v128.load(weights + i), keep);
      v128.store(moments + i, flush(m));
      v128.store(second + i, flush(v));
      v128.store(weights + i, f32x4.sub(kept, f32x4.div(f32x4.mul(m, stepSize), spread)));
    }
  }
  store<f32>(squares, dot(weights, weights, criticFrom), 8);
}
