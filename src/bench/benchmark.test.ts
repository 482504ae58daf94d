import { readFile } from "node:fs/promises";
import { afterEach, expect, it, vi } from "vitest";
import * as baselines from "../model/baselines";
import { tensorMemory } from "../model/wasm";
import { benchTables } from "../analysis/benchTables";
import { benchmark, type Host, type Plan } from "./benchmark";

const TINY: Plan = {
  overrides: {
    groups: 2,
    "metrics.probeEvery": 2,
    "metrics.validateEvery": 3,
    "metrics.informationEvery": 0,
    "metrics.validationSize": 4,
  },
  comparison: { warmUp: 1, timed: 2, steps: 1 },
  transformer: { warmUp: 0, timed: 1, steps: 1 },
  scaling: { warmUp: 0, timed: 1, steps: 1 },
  periods: 1,
  productTries: 1,
};

/** Its clock moves on by 1 ms at each reading, so that no figure depends on the machine. */
function host(more: Partial<Host> = {}): Host {
  let time = 0;
  return {
    store: { read: (file) => readFile(`public/base/${file}`) },
    hardware: { cpu: "Test CPU", cores: 2, runtime: "Test" },
    now: () => time++,
    onProgress: () => {},
    ...more,
  };
}

async function withFactories(change: (factories: baselines.Factories) => Partial<baselines.Factories>) {
  const factories = await baselines.startFactories();
  vi.spyOn(baselines, "startFactories").mockResolvedValue({ ...factories, ...change(factories) });
}

/** The same implementation, but `cost` is called in every update, and told whether it is a transformer's. */
const costing = (factory, cost: (transformer: boolean) => void) => (shape, state) => {
  const policy = factory(shape, state);
  const update = policy.update.bind(policy);
  return Object.assign(policy, { update: (...given) => (cost("transformer" in shape), update(...given)) });
};

afterEach(() => vi.restoreAllMocks());

it("charges time to the right implementation and phase, and derives the ratios from it", async () => {
  // A step reads the clock at its start, at each of its six phases and at its end: 7 ms, 2 of them in metrics.
  let time = 0;
  await withFactories(({ tuned, plain, fixed }) => ({
    tuned: costing(tuned, (transformer) => (time += transformer ? 13 : 3)),
    plain: costing(plain, (transformer) => (time += transformer ? 93 : 113)),
    fixed: costing(fixed, (transformer) => (time += transformer ? 43 : 28)),
    // A stand-in, since jax-js takes seconds to compile.
    peer: costing(tuned, (transformer) => (time += transformer ? 73 : 43)),
  }));
  const memory = [
    { beforeBytes: 100e6, peakBytes: 120e6 },
    { beforeBytes: 110e6, peakBytes: 160e6 },
  ] as const;
  const before = tensorMemory();
  const report = await benchmark(host({ now: () => time++, memory }), TINY);
  expect(tensorMemory()).toEqual(before);

  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  expect(report.workload).toEqual({
    preset: "template-collapse",
    episodes: 8,
    warmUpSteps: 1,
    timedSteps: 2,
  });
  expect(report.implementations.tuned).toEqual({
    stepMs: { median: 10, low: 10, high: 10 },
    phaseMs: { rollout: 2, credit: 2, update: 4, metrics: 2 },
    gradientError: 0,
  });
  expect(report.ratios).toEqual({
    plainOverTuned: 12,
    fixedOverTuned: 3.5,
    peerOverTuned: 5,
    transformerPlainOverTuned: 5,
    transformerFixedOverTuned: 2.5,
    transformerPeerOverTuned: 4,
  });
  expect(report.transformer).toMatchObject({
    workload: { episodes: 8, warmUpSteps: 0, timedSteps: 1 },
    implementations: { tuned: { stepMs: { median: 20 } }, plain: { phaseMs: { update: 94 } } },
  });
  expect(report.metrics).toMatchObject({ periodSteps: 6, share: { median: 2 / 8 } });
  expect(report.limit.productGflops).toBeCloseTo((64 * 2 * 128 ** 3) / 1e6);
  expect(report.limit.share).toBeCloseTo(report.limit.stepGflops / report.limit.productGflops);
  expect(report.scaling).toMatchObject({ large: { episodes: 80 }, timeRatio: 1, memoryRatio: 2.5 });
  expect(benchTables(report)[0].rows.slice(0, 2)).toEqual([
    ["Speed against plain TensorFlow.js", "12.0×"],
    ["Speed against it, transposing first", "3.5×"],
  ]);
  expect(benchTables(report)[0].rows.slice(-3)).toEqual([
    ["Transformer against plain TensorFlow.js", "5.0×"],
    ["Transformer against it, transposing first", "2.5×"],
    ["Transformer against jax-js", "4.0×"],
  ]);
  expect(benchTables(report)[2].rows[1].slice(0, 2)).toEqual([
    "Plain TensorFlow.js",
    "100.0 (100.0 to 100.0)",
  ]);
});

it("reports jax-js and memory as absent where they are", async () => {
  await withFactories(() => ({ peer: null }));
  const report = await benchmark(host(), TINY);
  expect([report.implementations.peer, report.ratios.peerOverTuned, report.scaling.memoryRatio]).toEqual([
    null,
    null,
    null,
  ]);
  expect([report.transformer.implementations.peer, report.ratios.transformerPeerOverTuned]).toEqual([
    null,
    null,
  ]);
  for (const { rows } of benchTables(report).slice(1, 3))
    expect(rows[3].slice(0, 2)).toEqual(["jax-js with jit", "not installed"]);
});

it.each(["compact", "transformer"])(
  "times nothing if a baseline computes another gradient: %s",
  async (policy) => {
    await withFactories(({ tuned }) => ({
      fixed(shape, state) {
        const factor = "transformer" in shape === (policy === "transformer") ? 1.01 : 1;
        return tuned(shape, { ...state, weights: state.weights.map((weight) => factor * weight) });
      },
    }));
    const now = vi.fn(() => 0);
    await expect(benchmark(host({ now }), TINY)).rejects.toThrow(
      new RegExp(`Nothing was timed.*${policy}.*transposing first`),
    );
    expect(now).not.toHaveBeenCalled();
  },
);
