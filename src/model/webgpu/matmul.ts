/** The product of floats. */
import { SIGNATURES } from "../device/routines";
import { shader, type Dispatcher, type GpuRoutine } from "./shader";

/** A workgroup computes a square of this side, four rows by four columns in each thread. */
const TILE = 32;
/** A long product with few tiles, such as a weight's gradient, is cut into slices until it fills this many workgroups. */
const BUSY_GROUPS = 256;
const MIN_SLICE = 64;

const tilesOf = (m: number, n: number): number => Math.ceil(m / TILE) * Math.ceil(n / TILE);

/** k is cut into `slices` of `depth`, each with a C of its own. A null A is all ones. */
const MATMUL = shader("matmul", `${SIGNATURES.matmul}, slices, depth`, {
  groups: (m, { n, slices }) => tilesOf(m, n) * slices,
  helpers: /* wgsl */ `
    const TILE = ${TILE}; const DEPTH = 16;
    var<workgroup> left: array<array<f32, TILE>, DEPTH>;
    var<workgroup> right: array<array<f32, TILE>, DEPTH>;`,
  body: /* wgsl */ `
    let m = p.itemCount;
    let across = (p.n + TILE - 1) / TILE;
    let tiles = p.workgroups / p.slices;
    let slice = item / tiles;
    let corner = TILE * vec2i(item % tiles / across, item % across);
    let mine = 4 * vec2i(t / 8, t % 8);
    let end = min(p.k, (slice + 1) * p.depth);
    var sums = mat4x4f();
    for (var start = slice * p.depth; start < end; start += DEPTH) {
      for (var cell = t; cell < TILE * DEPTH; cell += THREADS) {
        let d = cell / TILE; let x = cell % TILE; let k = min(start + d, end - 1);
        let inside = start + d < end;
        left[d][x] = select(0.0, select(a[min(corner.x + x, m - 1) * p.aRowStride + k * p.aColumnStride], 1.0, p.a < 0), inside);
        right[d][x] = select(0.0, b[k * p.bRowStride + min(corner.y + x, p.n - 1) * p.bColumnStride], inside);
      }
      workgroupBarrier();
      for (var d = 0; d < DEPTH; d++) {
        let row = vec4f(right[d][mine.y], right[d][mine.y + 1], right[d][mine.y + 2], right[d][mine.y + 3]);
        sums += mat4x4f(left[d][mine.x] * row, left[d][mine.x + 1] * row, left[d][mine.x + 2] * row, left[d][mine.x + 3] * row);
      }
      workgroupBarrier();
    }
    for (var cell = 0; cell < 16; cell++) {
      let i = corner.x + mine.x + cell / 4; let j = corner.y + mine.y + cell % 4;
      if (i >= m || j >= p.n) { continue; }
      var sum = sums[cell / 4][cell % 4];
      if (p.add != 0) { sum += c[i * p.n + j]; } else if (p.init >= 0) { sum += init[i * p.initStride + j]; }
      c[(slice * m + i) * p.n + j] = select(p.slope * sum, sum, sum > 0);
    }`,
});

function call(device: Dispatcher, m: number, [c, n, k, ...rest]: readonly number[]): void {
  const [init, , add, slope] = rest.slice(-4);
  const slices = Math.floor(Math.min(BUSY_GROUPS / tilesOf(m, n), k / MIN_SLICE));
  if (slices < 4 || init || add || slope !== 1) return device.dispatch(MATMUL, m, [c, n, k, ...rest, 1, k]);
  const endScope = device.beginScope();
  const partials = device.temporary(slices * m * n);
  device.dispatch(MATMUL, m, [partials, n, k, ...rest, slices, Math.ceil(k / slices)]);
  device.dispatch(MATMUL, 1, [c, m * n, slices, 0, 0, 0, partials, m * n, 1, 0, 0, 0, 1, 1, slices]);
  endScope();
}

export const matmul: GpuRoutine = { shaders: [MATMUL], call };
