// AssemblyScript. `count` is a multiple of 4.

/** A moment that has decayed to almost nothing becomes 0, since subnormal numbers are slow. */
function flush(x: v128): v128 {
  return v128.and(x, f32x4.gt(f32x4.abs(x), f32x4.splat(1e-30)));
}

/**
 * One AdamW update in place, with g = gradientScale·gradient:
 *   m ← β₁·m + (1 − β₁)·g,   v ← β₂·v + (1 − β₂)·g²,   w ← keep·w − rate·m / (√(v·vScale) + ε)
 * `rate` and `vScale` carry the bias corrections.
 */
export function adam(
  weights: usize,
  first: usize,
  second: usize,
  gradient: usize,
  count: i32,
  gradientScale: f32,
  beta1: f32,
  beta2: f32,
  keep: f32,
  rate: f32,
  vScale: f32,
  epsilon: f32,
): void {
  for (let i: usize = 0, end = (<usize>count) << 2; i < end; i += 16) {
    const g = f32x4.mul(v128.load(gradient + i), f32x4.splat(gradientScale));
    const m = f32x4.add(
      f32x4.mul(v128.load(first + i), f32x4.splat(beta1)),
      f32x4.mul(g, f32x4.splat(1 - beta1)),
    );
    const g2 = f32x4.mul(f32x4.mul(g, g), f32x4.splat(1 - beta2));
    const v = f32x4.add(f32x4.mul(v128.load(second + i), f32x4.splat(beta2)), g2);
    const spread = f32x4.add(f32x4.sqrt(f32x4.mul(v, f32x4.splat(vScale))), f32x4.splat(epsilon));
    const kept = f32x4.mul(v128.load(weights + i), f32x4.splat(keep));
    v128.store(first + i, flush(m));
    v128.store(second + i, flush(v));
    v128.store(weights + i, f32x4.sub(kept, f32x4.div(f32x4.mul(m, f32x4.splat(rate)), spread)));
  }
}
