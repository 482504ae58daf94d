/** Threads in every workgroup: a whole number of warps or wavefronts on any GPU, and within every limit. */
export const THREADS = 64;

/** A compute shader and what it binds. No size is compiled in, so one pipeline serves every batch and policy. */
export interface Shader<Buffer extends string = string, Parameter extends string = string> {
  readonly name: string;
  /** Storage buffers and their WGSL types. */
  readonly reads: Readonly<Partial<Record<Buffer, string>>>;
  readonly writes: Readonly<Partial<Record<Buffer, string>>>;
  /** The fields of `params`. All are f32, which holds counts exactly up to 2²⁴. */
  readonly parameters: readonly Parameter[];
  readonly code: string;
}

/** Infers the names of a shader's buffers and parameters, so that each dispatch is checked against them. */
export function shader<Read extends string, Write extends string, const Parameter extends string>(
  definition: Omit<Shader<never, Parameter>, "reads" | "writes"> & {
    reads: Record<Read, string>;
    writes: Record<Write, string>;
  },
): Shader<Read | Write, Parameter> {
  return definition as Shader<Read | Write, Parameter>;
}

/** In the order of their bindings, which start at 1. Binding 0 is `params`. */
export function buffersOf({ reads, writes }: Shader): { name: string; type: string; written: boolean }[] {
  return Object.entries({ ...reads, ...writes }).map(([name, type]) => ({
    name,
    type: type!,
    written: name in writes,
  }));
}

export function constants(values: Record<string, number>): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${name} = ${value}${Number.isInteger(value) ? "u" : ""};`)
    .join("\n");
}

export function members(names: readonly string[], type: string): string {
  return names.map((name) => `${name}: ${type},`).join(" ");
}

/** The whole module. A shader's code defines `run(group, groups)`, and may read its own number, `thread`. */
export function sourceOf(definition: Shader): string {
  const bindings = buffersOf(definition).map(
    ({ name, type, written }, i) =>
      `@group(0) @binding(${i + 1}) var<storage, ${written ? "read_write" : "read"}> ${name}: ${type};`,
  );
  return /* wgsl */ `
    ${constants({ THREADS })}
    struct Params { ${members([...definition.parameters, "unused"], "f32")} } // A struct cannot be empty.
    @group(0) @binding(0) var<uniform> params: Params;
    ${bindings.join("\n")}
    var<private> thread: u32;

    ${definition.code}

    @compute @workgroup_size(THREADS)
    fn main(
      @builtin(workgroup_id) group: vec3u,
      @builtin(num_workgroups) groups: vec3u,
      @builtin(local_invocation_index) index: u32,
    ) {
      thread = index;
      run(group, groups);
    }`;
}
