// AssemblyScript. What a pretrained decoder's block has beside products, norms and attention.
import { attend } from "./attention";
import { normalise, normaliseBackward } from "./rows";
import { addProduct, at, clear, exp, integer } from "./vectors";

/** Turns each pair (i, i + headSize/2) of a head by sign·θᵢ. `out` may be x. */
function rotate(out: usize, x: usize, angles: usize, headSize: i32, sign: f32): void {
  const half = at(0, headSize >> 1);
  for (let i: usize = 0; i < half; i += 8) {
    const a = v128.load64_zero(x + i), b = v128.load64_zero(x + half + i); // prettier-ignore
    const cos = v128.load64_zero(angles + i);
    const sin = f32x4.mul(v128.load64_zero(angles + half + i), f32x4.splat(sign));
    v128.store64_lane(out + i, f32x4.sub(f32x4.mul(a, cos), f32x4.mul(b, sin)), 0);
    v128.store64_lane(out + half + i, addProduct(f32x4.mul(b, cos), a, sin), 0);
  }
}

export function place(
  from: i32,
  to: i32,
  q: usize,
  cache: usize,
  qkv: usize,
  angles: usize,
  gains: usize,
  starts: usize,
  items: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
  epsilon: f32,
): void {
  const group = heads / kvHeads;
  for (let item = from; item < to; item++) {
    const row = item / kvHeads, kvHead = item % kvHeads; // prettier-ignore
    const given = at(qkv, row * (heads + 2 * kvHeads) * headSize);
    const key = at(cache, (2 * kvHeads * integer(items, integer(starts, row + 1) - 1) + kvHead) * headSize);
    // The group's queries, and then their key.
    for (let i = 0; i <= group; i++) {
      const out = i < group ? at(q, (item * group + i) * headSize) : key;
      const x = at(given, (i < group ? kvHead * group + i : heads + kvHead) * headSize);
      if (gains) normalise(0, 1, out, x, at(gains, i < group ? 0 : headSize), headSize, epsilon);
      rotate(out, gains ? out : x, at(angles, row * headSize), headSize, 1);
    }
    memory.copy(at(key, kvHeads * headSize), at(given, (heads + kvHeads + kvHead) * headSize), 4 * headSize);
  }
}

export function placeAndAttend(
  from: i32,
  to: i32,
  out: usize,
  attention: usize,
  cache: usize,
  qkv: usize,
  angles: usize,
  gains: usize,
  starts: usize,
  items: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
  epsilon: f32,
): void {
  const group = heads / kvHeads;
  place(from, to, out, cache, qkv, angles, gains, starts, items, heads, kvHeads, headSize, epsilon);
  attend(from * group, to * group, out, attention, 0, out, cache, starts, items, heads, kvHeads, headSize);
}

export function placeBackward(
  from: i32,
  to: i32,
  dQkv: usize,
  dq: usize,
  dKeys: usize,
  qkv: usize,
  angles: usize,
  gains: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
  epsilon: f32,
): void {
  const all = heads + 2 * kvHeads;
  for (let item = from; item < to; item++) {
    const row = item / all, head = item % all; // prettier-ignore
    const dy =
      head < heads
        ? at(dq, (row * heads + head) * headSize)
        : at(dKeys, (2 * row * kvHeads + head - heads) * headSize);
    const dx = at(dQkv, item * headSize);
    const turned = head < heads + kvHeads;
    if (turned) rotate(dy, dy, at(angles, row * headSize), headSize, -1);
    if (turned && gains) {
      clear(dx, headSize);
      normaliseBackward(
        0,
        1,
        dx,
        dy,
        at(qkv, item * headSize),
        at(gains, head < heads ? 0 : headSize),
        headSize,
        epsilon,
      );
    } else memory.copy(dx, dy, 4 * headSize);
  }
}

function sigmoid(x: v128): v128 {
  const one = f32x4.splat(1);
  return f32x4.div(one, f32x4.add(one, inline.always(exp(f32x4.pmin(f32x4.neg(x), f32x4.splat(40))))));
}

function gated(gate: v128, up: v128): v128 {
  return f32x4.mul(f32x4.mul(gate, up), inline.always(sigmoid(gate)));
}

export function swiglu(from: i32, to: i32, out: usize, x: usize, width: i32): void {
  for (let row = from; row < to; row++) {
    for (let i = row * width, end = i + width; i < end; i += 8) {
      const gates = at(x, i + row * width), ups = at(x, i + end), into = at(out, i); // prettier-ignore
      const low = inline.always(gated(v128.load(gates), v128.load(ups)));
      const high = inline.always(gated(v128.load(gates, 16), v128.load(ups, 16)));
      v128.store(into, low);
      v128.store(into, high, 16);
    }
  }
}

export function swigluBackward(from: i32, to: i32, dx: usize, dy: usize, x: usize, width: i32): void {
  for (let row = from; row < to; row++) {
    for (let i = row * width, end = i + width; i < end; i += 4) {
      const gate = v128.load(at(x, i + row * width)), up = v128.load(at(x, i + end)); // prettier-ignore
      const open = inline.always(sigmoid(gate));
      const passed = f32x4.mul(v128.load(at(dy, i)), open);
      const bend = addProduct(f32x4.splat(1), gate, f32x4.sub(f32x4.splat(1), open));
      v128.store(at(dx, i + row * width), f32x4.mul(f32x4.mul(passed, bend), up));
      v128.store(at(dx, i + end), f32x4.mul(passed, gate));
    }
  }
}
