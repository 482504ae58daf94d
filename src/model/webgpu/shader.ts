/** Makes whole shaders from a signature and a body. No size is compiled in, so one pipeline serves every batch. */
import type { Device } from "../device/device";
import { parametersOf, type Parameter } from "../device/routines";

/** Threads in a workgroup, unless a shader says otherwise: a whole number of warps or wavefronts on any GPU. */
export const THREADS = 64;
/** A dispatch has at most so many workgroups in a row. */
export const GRID = 2 ** 15;

export type Arguments = Readonly<Record<string, number>>;

export interface ShaderSource {
  /**
   * What a workgroup does. It sees its number as `item`, and its thread as `t`. Numbers are members of `p`. A pointer
   * is an array of its own name, which begins where it points, and is null if its member of `p` is negative.
   */
  readonly body: string;
  readonly helpers?: string;
  /** For pointers that are not plain arrays. These must point at the start of an allocation. */
  readonly types?: Readonly<Record<string, string>>;
  readonly threads?: number;
  /** More numbers for `p`, named as in a signature and worked out from those of the call. */
  readonly derived?: Readonly<Record<string, (args: Arguments) => number>>;
  /** How many workgroups so many items take. By default, one each. */
  groups?(items: number, args: Arguments): number;
}

export interface Shader extends Pick<ShaderSource, "groups" | "derived"> {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly code: string;
}

export function shader(name: string, signature: string, source: ShaderSource): Shader {
  const { body, helpers = "", types = {}, threads = THREADS, groups, derived = {} } = source;
  const parameters = parametersOf([signature, ...Object.keys(derived)].join(", "));
  const pointers = parameters.filter(({ access }) => access);
  const bindings = pointers.map(
    ({ name, type, access }, i) =>
      `@group(0) @binding(${i + 1}) var<storage, ${access}> ${name}: ${types[name] ?? `array<${type}>`};`,
  );
  const arrays = new Set(pointers.map(({ name }) => name).filter((name) => !types[name]));
  const code = /* wgsl */ `
    const THREADS = ${threads};
    struct Arguments {
      workgroups: i32, itemCount: i32,
      ${parameters.map(({ name, type, access }) => `${name}: ${access ? "i32" : type},`).join(" ")}
    }
    @group(0) @binding(0) var<uniform> p: Arguments;
    ${bindings.join("\n")}
    var<private> t: i32;
    ${helpers}

    @compute @workgroup_size(THREADS)
    fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) local_index: u32) {
      let item = i32(workgroup_id.x + workgroup_id.y * ${GRID});
      if (item >= p.workgroups) { return; }
      t = i32(local_index);
      ${body}
    }`.replace(/(?<![.\w])(\w+)\[/g, (text, name) => (arrays.has(name) ? `${text}p.${name} + ` : text));
  return { name, parameters, code, groups, derived };
}

/** For threads that work alone, `each` of them to an item. `body` sees its own number among all as `i`. */
export function byThread(each: string | number, body: string, helpers?: string): ShaderSource {
  const [count, countOf] =
    typeof each === "number" ? [each, () => each] : [`p.${each}`, (args: Arguments) => args[each]];
  return {
    body: `let i = item * THREADS + t; if (i >= p.itemCount * ${count}) { return; } ${body}`,
    helpers,
    groups: (items, args) => Math.ceil((items * countOf(args)) / THREADS),
  };
}

/** A loop whose turns the threads share. */
export const each = (index: string, end: string): string =>
  `for (var ${index} = t; ${index} < ${end}; ${index} += THREADS)`;

/** Declares `name` as the sum of a term over `d` up to `count`, taken in order. */
export const inOrder = (name: string, count: string, term: string): string =>
  `var ${name} = 0.0; for (var d = 0; d < ${count}; d++) { ${name} += ${term}; }`;

/** A function that combines a value of each thread, by a tree of fixed shape. */
export const reduction = (name: string, type: string, combined: string): string => /* wgsl */ `
  var<workgroup> ${name}Parts: array<${type}, THREADS>;

  fn ${name}(value: ${type}) -> ${type} {
    workgroupBarrier();
    ${name}Parts[t] = value;
    for (var half = THREADS / 2; half > 0; half /= 2) {
      workgroupBarrier();
      if (t < half) { let a = ${name}Parts[t]; let b = ${name}Parts[t + half]; ${name}Parts[t] = ${combined}; }
    }
    workgroupBarrier();
    return ${name}Parts[0];
  }`;

export interface Dispatcher extends Device {
  /** `args` are in the order of the shader's signature. */
  dispatch(shader: Shader, items: number, args: readonly number[]): void;
}

/** A routine as one dispatch or a few. */
export interface GpuRoutine {
  readonly shaders: readonly Shader[];
  call(device: Dispatcher, items: number, args: readonly number[]): void;
}
