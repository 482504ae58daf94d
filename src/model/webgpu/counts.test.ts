// What SmolLM2-135M asks of WebGPU for each token of 32 replies, on a device that only counts.
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { requiredTensors } from "../lm/layout";
import { openRandom, SMOLLM2_135M, writersOf } from "../lm/trial";
import { MATRIX_SHADERS } from "./matrix";

interface Counts {
  dispatches: number;
  bindGroups: number;
  /** The arguments of each product with frozen weights. */
  products: Record<string, number>[];
}

/** Between one read-back and the next. */
const tokens: Counts[] = [];
const submissions: number[] = [];

function countingAdapter() {
  const nothing = () => undefined;
  const product = MATRIX_SHADERS.find(({ name }) => name === "product")!;
  const names = ["groups", "rows", ...product.parameters.map(({ name }) => name)];
  let now: Counts = { dispatches: 0, bindGroups: 0, products: [] };
  let [label, offsets]: [string, number[]] = ["", []];
  let uniforms: Int32Array;
  const pass = {
    setPipeline: (pipeline) => (label = pipeline.label),
    setBindGroup: (_index, _group, [offset]) => label === "product" && offsets.push(offset / 4),
    dispatchWorkgroups: () => now.dispatches++,
    end: nothing,
  };
  const queue = {
    writeBuffer: ({ usage }, _offset, data) => usage === 1 && (uniforms = new Int32Array(data.buffer)),
    submit() {
      const all = offsets.map((at) => Object.fromEntries(names.map((name, i) => [name, uniforms[at + i]])));
      now.products.push(...all.filter(({ stored }) => stored >= 0));
      submissions.push(all.reduce((sum, { rows, columns, depth }) => sum + rows * columns * depth, 0));
      offsets = [];
    },
    onSubmittedWorkDone: nothing,
  };
  const mapAsync = () => (tokens.push(now), (now = { dispatches: 0, bindGroups: 0, products: [] }));
  const getMappedRange = (_offset, size) => new ArrayBuffer(size);
  const known = {
    queue,
    lost: new Promise(nothing),
    then: undefined,
    createBuffer: (options) => ({ ...options, mapAsync, getMappedRange, unmap: nothing }),
    createBindGroup: () => now.bindGroups++,
    createComputePipelineAsync: (options) => options,
    createCommandEncoder: () =>
      new Proxy({}, { get: (_, key) => (key === "beginComputePass" ? () => pass : nothing) }),
  };
  const device = new Proxy(known, { get: (_, key) => (key in known ? known[key] : nothing) });
  return {
    limits: { maxBufferSize: 2 ** 28, maxStorageBufferBindingSize: 2 ** 27 },
    requestDevice: () => device,
  };
}

beforeAll(async () => {
  vi.stubGlobal("navigator", { gpu: { requestAdapter: countingAdapter } });
  vi.stubGlobal("GPUBufferUsage", { UNIFORM: 1, STORAGE: 2, MAP_READ: 4 });
  vi.stubGlobal("GPUShaderStage", {});
  vi.stubGlobal("GPUMapMode", {});
  const { network } = await openRandom(SMOLLM2_135M, { backend: "webgpu" });
  await network.sample(writersOf(100, 12));
});
afterAll(() => vi.unstubAllGlobals());

it("takes one read-back and at most 200 dispatches a token, after the prompts", () => {
  expect(tokens).toHaveLength(12);
  for (const { dispatches } of tokens.slice(1)) expect(dispatches).toBeLessThanOrEqual(200);
});

it("makes no bind group once it is under way", () => {
  expect(tokens[0].bindGroups).toBeGreaterThan(0);
  expect(tokens.slice(3).map(({ bindGroups }) => bindGroups)).toEqual(Array(9).fill(0));
});

it("spreads each product over at least 128 workgroups, and has each weight read by one of them", () => {
  const { products } = tokens[5];
  for (const { groups } of products) expect(groups).toBeGreaterThanOrEqual(128);
  const read = products.map(({ groups, across, depth }) => groups * 4 * across * depth);
  const matrices = [...requiredTensors(SMOLLM2_135M).values()].filter((shape) => shape.length === 2);
  expect(read.reduce((a, b) => a + b)).toBe(
    matrices.reduce((sum, [rows, columns]) => sum + rows * columns, 0),
  );
});

it("cuts the prompts' 3,200 tokens into submissions of at most 2 × 10¹⁰ multiplications", () => {
  expect(submissions.reduce((a, b) => a + b)).toBeGreaterThan(3e11);
  expect(Math.max(...submissions)).toBeLessThan(2.05e10);
});
