// AssemblyScript. RMS normalisation without a gain, which the next matrix can hold. `width` is a multiple of 4.
import { dot } from "./rows";

function inverseRms(x: usize, width: i32, epsilon: f32): f32 {
  return 1 / sqrt<f32>(dot(x, x, width) / <f32>width + epsilon);
}

/** out[i] = x[i] / √(mean(x[i]²) + ε). */
export function normalise(out: usize, x: usize, rows: i32, width: i32, epsilon: f32): void {
  for (let i = 0; i < rows; i++) {
    const r = f32x4.splat(inverseRms(x, width, epsilon));
    for (const end = x + (width << 2); x < end; x += 16, out += 16)
      v128.store(out, f32x4.mul(v128.load(x), r));
  }
}

/** dx[i] += r·dy[i] − r³·mean(dy[i]·x[i])·x[i], where r is what `normalise` multiplied x[i] by. */
export function normaliseBackward(dx: usize, dy: usize, x: usize, rows: i32, width: i32, epsilon: f32): void {
  for (let i = 0; i < rows; i++) {
    const r = inverseRms(x, width, epsilon);
    const along = f32x4.splat((r * r * r * dot(dy, x, width)) / <f32>width);
    for (const end = x + (width << 2); x < end; x += 16, dy += 16, dx += 16) {
      const change = f32x4.sub(f32x4.mul(v128.load(dy), f32x4.splat(r)), f32x4.mul(v128.load(x), along));
      v128.store(dx, f32x4.add(v128.load(dx), change));
    }
  }
}
