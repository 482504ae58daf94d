import * as tf from "@tensorflow/tfjs-core";
import { RUN_PROGRAM, type Machine, type ProgramAttributes, type ProgramInputs } from "../machine";
import { at, type Pointer, type RoutineName, type Routines } from "../signatures";
import type { Gpu } from "./gpu";
import { ROUTINES, routineSource, SHADER_ARGUMENTS, TILE } from "./routines";
import { THREADS } from "./shader";

/** What a program may ask for: the default limit on a buffer, less the scratch space of sliced products. */
export const MACHINE_FLOATS = 2 ** 25 - 2 ** 19;

/** Each dispatch's arguments lie this far apart in one buffer, as WebGPU asks of dynamic offsets. */
const ARGUMENT_BYTES = 256;
const MAX_GROUPS = 65_535;
/** A long product with few tiles, such as a weight's gradient, is cut into slices until it fills this many workgroups. */
const BUSY_GROUPS = 256;
const MIN_SLICE = 64;

/** A program as it was called, with nothing run yet. */
interface Recording {
  end: Pointer;
  readonly uploads: [Pointer, Float32Array | Int32Array][];
  readonly clears: [Pointer, bytes: number][];
  readonly calls: [RoutineName, number[]][];
}

function recorder(recording: Recording): Machine {
  const temporary = (count: number): Pointer => at((recording.end = at(recording.end, count)), -count);
  const upload: Machine["upload"] = (values) => {
    const pointer = temporary(values.length);
    recording.uploads.push([pointer, values]);
    return pointer;
  };
  const call = (name: string, ...args: number[]): void =>
    void recording.calls.push([name as RoutineName, args]);
  const routines = Object.fromEntries(Object.keys(ROUTINES).map((name) => [name, call.bind(null, name)]));
  const [partials, one] = [temporary(BUSY_GROUPS * TILE * TILE), upload(Float32Array.of(1))];
  return {
    ...(routines as unknown as Routines),
    temporary,
    upload,
    zeros(count) {
      const pointer = temporary(count);
      recording.clears.push([pointer, 4 * count]);
      return pointer;
    },
    matmul(c, m, n, k, ...rest) {
      const [init, , slope] = rest.slice(-3);
      const tiles = Math.ceil(m / TILE) * Math.ceil(n / TILE);
      const slices = Math.floor(Math.min(BUSY_GROUPS / tiles, k / MIN_SLICE));
      if (slices < 4 || init !== 0 || slope !== 1) return call("matmul", c, m, n, k, ...rest, 1, k);
      call("matmul", partials, m, n, k, ...rest, slices, Math.ceil(k / slices));
      call("matmul", c, 1, m * n, slices, one, 0, 0, partials, m * n, 1, 0, 0, 1, 1, slices);
    },
  };
}

/** Lets programs run on the GPU: each is recorded, and then submitted whole, on one buffer. */
export async function registerMachine(gpu: Gpu): Promise<void> {
  const { device } = gpu;
  const visibility = GPUShaderStage.COMPUTE;
  const bindings = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility, buffer: { type: "uniform", hasDynamicOffset: true } },
      { binding: 1, visibility, buffer: { type: "storage" } },
    ],
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [bindings] });

  const pipelines = {} as Record<RoutineName, GPUComputePipeline>;
  const compiling = (Object.keys(ROUTINES) as RoutineName[]).map(async (label) => {
    const module = device.createShaderModule({ label, code: routineSource(label) });
    pipelines[label] = await device.createComputePipelineAsync({ label, layout, compute: { module } });
  });

  function dispatchAll(pass: GPUComputePassEncoder, calls: Recording["calls"], memory: GPUBuffer): void {
    const words = new DataView(new ArrayBuffer(calls.length * ARGUMENT_BYTES));
    const buffer = gpu.temporary(words.byteLength / 4, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
    const group = device.createBindGroup({
      layout: bindings,
      entries: [
        { binding: 0, resource: { buffer, size: ARGUMENT_BYTES } },
        { binding: 1, resource: { buffer: memory } },
      ],
    });
    calls.forEach(([name, values], call) => {
      const named: Record<string, number> = {};
      SHADER_ARGUMENTS[name].forEach(({ name: argument, kind }, i) => {
        named[argument] = kind === "pointer" ? values[i] / 4 : values[i];
        words[kind === "float" ? "setFloat32" : "setInt32"](
          call * ARGUMENT_BYTES + 4 * i,
          named[argument],
          true,
        );
      });
      const groups = Math.ceil(ROUTINES[name].threads(named) / THREADS);
      if (groups === 0) return;
      pass.setPipeline(pipelines[name]);
      pass.setBindGroup(0, group, [call * ARGUMENT_BYTES]);
      pass.dispatchWorkgroups(Math.min(groups, MAX_GROUPS), Math.ceil(groups / MAX_GROUPS));
    });
    device.queue.writeBuffer(buffer, 0, words);
  }

  gpu.register<ProgramInputs, ProgramAttributes>(RUN_PROGRAM, ({ weights }, { shape, program }) => {
    // Address 0 stays free, since it means null.
    const recording: Recording = { end: at(0, 1), uploads: [], clears: [], calls: [] };
    const machine = recorder(recording);
    const [weightCount, outputCount] = [weights.shape, shape].map(tf.util.sizeFromShape);
    const [weightsAt, outputAt] = [machine.temporary(weightCount), machine.zeros(outputCount)];
    program(machine, weightsAt, outputAt);

    const [memory, output] = [gpu.temporary(recording.end / 4), gpu.output(shape)];
    for (const [pointer, values] of recording.uploads)
      device.queue.writeBuffer(memory, pointer, values as Int32Array<ArrayBuffer>);
    const encoder = device.createCommandEncoder();
    for (const [pointer, bytes] of recording.clears) encoder.clearBuffer(memory, pointer, bytes);
    encoder.copyBufferToBuffer(gpu.bufferOf(weights), 0, memory, weightsAt, 4 * weightCount);
    const pass = encoder.beginComputePass();
    dispatchAll(pass, recording.calls, memory);
    pass.end();
    encoder.copyBufferToBuffer(memory, outputAt, gpu.bufferOf(output), 0, 4 * outputCount);
    device.queue.submit([encoder.finish()]);
    return output;
  });
  await Promise.all(compiling);
}
