// A module worker that lays the trainer open to the WebGPU tests. It is never part of the page.
import wasmFile from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";
import { compactLayout } from "../../src/model/compact/layout";
import { TINY_RUN, tinyModelFiles } from "../../src/hub/testing";
import { differences, numbersOf, tinyCase } from "../../src/model/lm/comparison";
import { openModel } from "../../src/model/lm/open";
import { tinyModel } from "../../src/model/lm/tiny";
import { freshState } from "../../src/model/policy";
import { ADAM, differencesFromWasm, languageDifferences } from "../../src/model/webgpu/check";
import { findGraphics, startWebGpu } from "../../src/model/webgpu/start";
import { stream } from "../../src/rl/random";
import { environmentOf } from "../../src/config/environment";
import { presetConfig, suitedPreset } from "../../src/config/presets";
import { BUILT_IN_REGISTRY } from "../../src/config/registry";
import { networksOn, reproducibly, startBackend, tensorMemory } from "../../src/train/run/backend";
import { openRun } from "../../src/train/run/run";
import { shapeOf } from "../../src/agents/phrases/shape";
import { warmStart } from "../../src/agents/phrases/warmStart";
import { browserBaseStore } from "../../src/worker/baseStore";
import { counted, devices } from "./spy";

const wasmUrl = new URL(wasmFile, import.meta.url).href;
const store = browserBaseStore(new URL("base/", import.meta.url).href);

/** A shape of each network, by which its shaders are compiled. */
const SHAPES = {
  compact: { fields: [1], next: [[1]] },
  transformer: { fields: [1], next: [[1]], transformer: { layers: 1, width: 8, heads: 1, turns: 1 } },
};
/** Once `startGpu` has run, and until `start` chooses a backend as the page does. */
let onGpu;

function open(preset, overrides, seed = 1, factory = onGpu) {
  return openRun({ config: presetConfig(preset, overrides), seed, changes: [] }, store, factory);
}

/** Each step's metrics and use of WebGPU, from step 0. */
async function train(preset, overrides, steps, seed = 1, factory = onGpu) {
  const run = await open(preset, overrides, seed, factory);
  const reports = [];
  while (run.step < steps) {
    const report = await counted(() => run.advance());
    reports.push({ ...report, tensors: tensorMemory().tensors });
  }
  run.dispose();
  return reports;
}

globalThis.harness = {
  async startGpu(networks = Object.keys(SHAPES)) {
    await startBackend("wasm", { wasmUrl });
    const deadline = AbortSignal.timeout(120_000);
    const shapes = networks.map((name) => SHAPES[name]);
    onGpu = await startWebGpu(await findGraphics(deadline), shapes, { deadline, check: false });
  },
  start(choice, overrides, trials) {
    onGpu = undefined;
    return startBackend(choice, { wasmUrl, config: presetConfig("template-collapse", overrides), trials });
  },
  differences: (shape, rows) => differencesFromWasm(onGpu, shape, rows),
  /** A policy with one place, whose logits are these whatever it sees. */
  withLogits(logits, factory = onGpu) {
    const shape = { fields: [1], next: [logits.map(() => 1)] };
    const layout = compactLayout(shape);
    const weights = new Float32Array(layout.size);
    weights.set(logits, layout.places[0].head.bias);
    return factory(shape, freshState(weights));
  },
  warmStart(steps) {
    const config = presetConfig("template-collapse");
    const env = environmentOf(config);
    return reproducibly((wasm) => warmStart(networksOn(wasm), env, shapeOf(env), steps));
  },
  languageDifferences,
  /** How far a tiny language model on WebGPU lies from these numbers. */
  async languageAgainst(family, theirs) {
    const { architecture, tensors } = tinyModel(family);
    const model = await openModel(architecture, tensors, { backend: "webgpu", cacheTokens: 1024 });
    const tried = tinyCase(architecture);
    return differences(architecture, tried.shape, await numbersOf(model, tried), theirs);
  },
  /** Two steps of a tiny language model. With `lose`, its device is destroyed between them. */
  async trainLanguage(backend, lose) {
    const { architecture, tokenizer, tensors, hash } = await tinyModelFiles();
    const model = await openModel(architecture, tensors, { backend, cacheTokens: 1024 });
    const language = {
      findModel: async () => ({ architecture, tokenizer, load: async () => ({ model, hash }) }),
    };
    const config = presetConfig("lm-unstaged", {
      ...TINY_RUN,
      "metrics.probeEvery": 0,
      "metrics.validateEvery": 0,
    });
    const run = await openRun({ config, seed: 1, changes: [] }, { ...store, language }, onGpu);
    const first = await counted(() => run.advance());
    if (lose) [...devices].at(-1).destroy();
    return [first, await counted(() => run.advance().catch(({ name }) => ({ name })))];
  },
  ADAM,
  suitedPreset: (env, algorithm) => suitedPreset(env, algorithm, BUILT_IN_REGISTRY),
  open,
  train,
  trainOnWasm: (preset, overrides, steps, seed) =>
    reproducibly((wasm) => train(preset, overrides, steps, seed, wasm)),
  counted,
  devices,
  stream,
  tensorMemory,
};
postMessage("ready");
