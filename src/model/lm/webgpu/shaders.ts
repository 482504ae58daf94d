/** Whole shaders: the routines, and the products with a frozen matrix, which stays in the type that it was stored in. */
import { ROUTINES, type RoutineName } from "../routines";
import { BODIES, SHARED, THREADS } from "./routines";

type Kind = "out" | "floats" | "ints" | "int" | "float";
export type Signature = Readonly<Record<string, Kind>>;

export interface Shader {
  readonly signature: Signature;
  readonly code: string;
}

/** A dispatch has at most so many workgroups in a row. */
export const GRID = 2 ** 15;
/** A workgroup of a product fills a square of this side, four by four to a thread. */
export const TILE = 32;

export const isBuffer = (kind: Kind): boolean => kind !== "int" && kind !== "float";

/** Each takes `items` and then its numbers as `p`, and its buffers in order. */
function shader(signature: Signature, body: string, helpers = ""): Shader {
  const entries = Object.entries(signature);
  const numbers = entries.filter(([, kind]) => !isBuffer(kind));
  const buffers = entries
    .filter(([, kind]) => isBuffer(kind))
    .map(([name, kind], place) => {
      const access = kind === "out" ? "read_write" : "read";
      return `@group(0) @binding(${place + 1}) var<storage, ${access}> ${name}: array<${kind === "ints" ? "i32" : "f32"}>;`;
    });
  const code = `
    struct Numbers { items: i32, ${numbers.map(([name, kind]) => `${name}: ${kind === "int" ? "i32" : "f32"}`).join(", ")} }
    @group(0) @binding(0) var<uniform> p: Numbers;
    ${buffers.join("\n")}
    ${SHARED}
    ${helpers}
    @compute @workgroup_size(${THREADS})
    fn main(@builtin(workgroup_id) place: vec3u, @builtin(local_invocation_index) thread: u32) {
      let item = i32(place.x + place.y * ${GRID});
      let t = i32(thread);
      if (item >= p.items) { return; }
      ${body}
    }`;
  return { signature, code };
}

/** Rows `first` up to `first + count` of a matrix, whose `dtype` is its place in `DTYPES`. */
const SHARD = { stored: "ints", dtype: "int", first: "int", count: "int", inputs: "int" } as const;

const WEIGHT = `
  fn weight(row: i32, column: i32) -> f32 {
    if (row >= p.count || column >= p.inputs) { return 0.0; }
    let at = row * p.inputs + column;
    if (p.dtype == 2) { return bitcast<f32>(stored[at]); }
    let word = bitcast<u32>(stored[at / 2]);
    if (p.dtype == 1) { return unpack2x16float(word)[at % 2]; }
    return bitcast<f32>(select(word << 16, word & 0xffff0000, at % 2 == 1));
  }`;

interface Tiling {
  /** The result's columns, and the length of each of its sums. */
  readonly columns: string;
  readonly depth: string;
  /** The two factors' entries, by `row`, `k` and `column`. */
  readonly left: string;
  readonly right: string;
  /** Stores `sum`. */
  readonly store: string;
}

function product(signature: Signature, { columns, depth, left, right, store }: Tiling): Shader {
  const body = `
    let across = (${columns} + ${TILE - 1}) / ${TILE};
    let firstRow = (item / across) * ${TILE};
    let firstColumn = (item % across) * ${TILE};
    var sums: mat4x4f;
    for (var start = 0; start < ${depth}; start += ${TILE}) {
      workgroupBarrier();
      for (var i = t; i < ${TILE * TILE}; i += ${THREADS}) {
        let k = start + i % ${TILE};
        let row = firstRow + i / ${TILE};
        let column = firstColumn + i / ${TILE};
        let at = (i % ${TILE}) * ${TILE + 1} + i / ${TILE};
        lefts[at] = 0.0;
        if (row < p.rows && k < ${depth}) { lefts[at] = ${left}; }
        rights[at] = ${right};
      }
      workgroupBarrier();
      for (var k = 0; k < ${TILE}; k++) {
        let a = k * ${TILE + 1} + 4 * (t / 8);
        let b = k * ${TILE + 1} + 4 * (t % 8);
        let four = vec4f(rights[b], rights[b + 1], rights[b + 2], rights[b + 3]);
        sums += mat4x4f(lefts[a] * four, lefts[a + 1] * four, lefts[a + 2] * four, lefts[a + 3] * four);
      }
    }
    for (var i = 0; i < 16; i++) {
      let row = firstRow + 4 * (t / 8) + i / 4;
      let column = firstColumn + 4 * (t % 8) + i % 4;
      let sum = sums[i / 4][i % 4];
      if (row < p.rows && column < ${columns}) { ${store} }
    }`;
  const tiles = ["lefts", "rights"].map(
    (name) => `var<workgroup> ${name}: array<f32, ${TILE * (TILE + 1)}>;`,
  );
  return shader({ ...signature, ...SHARD, rows: "int", outputs: "int" }, body, WEIGHT + tiles.join(""));
}

const MATRIX_SHADERS = {
  embed: shader(
    { out: "out", tokens: "ints", ...SHARD },
    `let row = tokens[item] - p.first;
     if (row < 0 || row >= p.count) { return; }
     for (var i = t; i < p.inputs; i += ${THREADS}) { out[item * p.inputs + i] = weight(row, i); }`,
    WEIGHT,
  ),
  multiply: product(
    { y: "out", x: "floats", add: "int" },
    {
      columns: "p.count",
      depth: "p.inputs",
      left: "x[row * p.inputs + k]",
      right: "weight(column, k)",
      store: "let at = row * p.outputs + p.first + column; y[at] = sum + select(0.0, y[at], p.add != 0);",
    },
  ),
  multiplyBack: product(
    { dx: "out", dy: "floats" },
    {
      columns: "p.inputs",
      depth: "p.count",
      left: "dy[row * p.outputs + p.first + k]",
      right: "weight(k, column)",
      store: "dx[row * p.inputs + column] += sum;",
    },
  ),
};

export type ShaderName = RoutineName | keyof typeof MATRIX_SHADERS;

export const SHADERS = {
  ...Object.fromEntries(
    Object.entries(BODIES).map(([name, body]) => [name, shader(ROUTINES[name as RoutineName], body)]),
  ),
  ...MATRIX_SHADERS,
} as Readonly<Record<ShaderName, Shader>>;
