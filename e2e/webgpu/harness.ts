// A module worker that lays the trainer open to the WebGPU tests and benchmark. It is never part of the page.
import wasmFile from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";
import { compactLayout } from "../../src/model/compact/layout";
import { freshState } from "../../src/model/policy";
import { ADAM, differencesFromWasm } from "../../src/model/webgpu/check";
import { attemptWebGpu, isSoftware } from "../../src/model/webgpu/start";
import { stream } from "../../src/rl/random";
import { environmentOf } from "../../src/schema/environment";
import { presetConfig, suitedPreset } from "../../src/schema/presets";
import { activeEngine, reproducibly, startBackend, tensorMemory } from "../../src/train/backend";
import { openRun } from "../../src/train/run";
import { shapeOf } from "../../src/train/shape";
import { warmStart } from "../../src/train/warmStart";
import { browserBaseStore } from "../../src/worker/baseStore";
import { counted, devices } from "./spy";

const wasmUrl = new URL(wasmFile, import.meta.url).href;
const store = browserBaseStore(new URL("base/", import.meta.url).href);

function open(preset, overrides, seed = 1, engine = activeEngine()) {
  return openRun({ config: presetConfig(preset, overrides), seed, changes: [] }, store, engine);
}

/** Each step's metrics, time and use of WebGPU, from step 0. */
async function train(preset, overrides, steps, seed = 1, engine = activeEngine()) {
  const run = await open(preset, overrides, seed, engine);
  const reports = [];
  while (run.step < steps) {
    const start = performance.now();
    const report = await counted(() => run.advance());
    reports.push({ ...report, ms: performance.now() - start, tensors: tensorMemory().tensors });
    if (run.step % 10 === 0) console.debug(`step ${run.step}/${steps}`);
  }
  run.dispose();
  return reports;
}

globalThis.harness = {
  start: (choice) => startBackend(choice, { wasmUrl }),
  differences: (shape, rows) => differencesFromWasm(activeEngine(), shape, rows, wasmUrl),
  /** A policy with one place, whose logits are these whatever it sees. */
  withLogits(logits, engine = activeEngine()) {
    const shape = { fields: [1], next: [logits.map(() => 1)] };
    const layout = compactLayout(shape);
    const weights = new Float32Array(layout.size);
    weights.set(logits, layout.places[0].head.bias);
    return engine(shape, freshState(weights));
  },
  warmStart(steps) {
    const config = presetConfig("template-collapse");
    const env = environmentOf(config);
    return reproducibly((wasm) => warmStart(wasm, env, shapeOf(env, config), steps));
  },
  ADAM,
  suitedPreset,
  open,
  train,
  trainOnWasm: (preset, overrides, steps, seed) =>
    reproducibly((wasm) => train(preset, overrides, steps, seed, wasm)),
  async adapter() {
    const info = (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }))?.info;
    return info && { name: `${info.vendor} ${info.architecture}`, software: isSoftware(info) };
  },
  attemptWebGpu: (cautious, seconds) => attemptWebGpu(cautious, seconds, wasmUrl),
  counted,
  devices,
  stream,
  tensorMemory,
};
postMessage("ready");
