/** An adapter and its optimiser on a shared decoder. */
import { roundUp } from "../device/device";
import { at, type Pointer } from "../device/routines";
import { adamAttributes, normsOf, type OptimiserSettings, type UpdateResult } from "../optimiser";
import type { PolicyState } from "../policy";
import { DeviceLayout } from "./adapter";
import type { AdapterShape, LanguageNetwork, ScoreOptions } from "./contract";
import type { Decoder } from "./decoder";
import { gradientOf } from "./gradient";
import type { Call } from "./head";
import { adapterLayout } from "./layout";
import { sample } from "./sampling";
import { crossScore, likeliest, score } from "./scoring";

/** Runs a job on the model's decoder when all earlier ones have ended. */
export type InTurn = <Result>(job: (decoder: Decoder) => Promise<Result>) => Promise<Result>;

let lastVersion = 0;

/** One step of Adam. The state is kept off the device, so that it can be saved after the GPU is lost. */
async function stepped(
  { work }: Decoder,
  state: PolicyState,
  gradient: Float32Array,
  settings: OptimiserSettings,
  critic: number,
): Promise<{ state: PolicyState; result: UpdateResult }> {
  const { device } = work;
  const [{ length }, size, updates] = [gradient, roundUp(gradient.length, 4), state.updates + 1];
  const upload = (...parts: Float32Array[]): Pointer => {
    const values = new Float32Array(parts.length * size);
    parts.forEach((part, i) => values.set(part, i * size));
    return device.upload(values);
  };
  const written = [
    upload(state.weights),
    upload(state.firstMoments, state.secondMoments),
    device.temporary(3),
  ] as const;
  device.adam([...written, upload(gradient)], size, adamAttributes(settings, critic, updates));
  const [weights, firstMoments, secondMoments, squares] = await work.read(
    [written[0], length],
    [written[1], length],
    [at(written[1], size), length],
    [written[2], 3],
  );
  const moved = Number.isFinite(squares[0] + squares[1]);
  return {
    state: moved ? { weights, firstMoments, secondMoments, updates } : state,
    result: normsOf(squares),
  };
}

export function adaptedNetwork(
  architecture: Decoder["architecture"],
  inTurn: InTurn,
  shape: AdapterShape,
  first: PolicyState,
): LanguageNetwork {
  const { size, critic } = adapterLayout(architecture, shape);
  const layout = new DeviceLayout(architecture, shape);
  const versionOf = (state: PolicyState): { state: PolicyState; version: number; values: Float32Array } => {
    if (state.weights.length !== size)
      throw new Error(
        `These ${state.weights.length} weights are not an adapter of this model at rank ${shape.rank} on ${shape.trainedBlocks} blocks, which has ${size}.`,
      );
    return { state, version: ++lastVersion, values: layout.toDevice(state.weights) };
  };
  const reference = versionOf(copyOf(first));
  let present = reference;
  /** Resolves when the calls so far have ended. */
  let settled: Promise<unknown> = Promise.resolve();
  let sampledWith = present.version;

  function run<Result>(options: ScoreOptions, job: (call: Call) => Promise<Result>): Promise<Result> {
    const result = inTurn((decoder) =>
      decoder.work.paced(options, () => {
        const { state, version, values } = options.reference ? reference : present;
        const { device } = decoder.work;
        decoder.setTrainedBlocks(shape.trainedBlocks);
        const adapter = {
          device,
          version,
          layout,
          weights: device.upload(values),
          critic: state.weights.subarray(critic),
        };
        return job({ decoder, adapter, temperature: options.temperature || 1 });
      }),
    );
    settled = result.catch(() => undefined);
    return result;
  }

  return {
    sample: (writers, options = {}) =>
      run(options, (call) => {
        // The first replies after an update begin a new step.
        if (sampledWith !== present.version) call.decoder.tree.sweep();
        sampledWith = present.version;
        return sample(call, writers, options.temperature === 0);
      }),
    score: (passages, options = {}) => run(options, (call) => score(call, passages)),
    crossScore: (prompts, replies, options = {}) =>
      run(options, (call) => crossScore(call, prompts, replies)),
    likeliest: (prompt, count, options = {}) =>
      run(options, (call) => likeliest(call, prompt, count, options.choice ?? "any")),
    gradient: (passages, options = {}) => run(options, (call) => gradientOf(call, passages)),
    update: (passages, settings, options = {}) =>
      run(options, async (call) => {
        const gradient = await gradientOf(call, passages);
        const { state, result } = await stepped(call.decoder, present.state, gradient, settings, critic);
        if (state !== present.state) present = versionOf(state);
        return result;
      }),
    save: () => settled.then(() => copyOf(present.state)),
    load(state) {
      const loaded = versionOf(copyOf(state));
      settled = inTurn(async () => (present = loaded)).catch(() => undefined);
    },
  };
}

function copyOf({ weights, firstMoments, secondMoments, updates }: PolicyState): PolicyState {
  return {
    weights: weights.slice(),
    firstMoments: firstMoments.slice(),
    secondMoments: secondMoments.slice(),
    updates,
  };
}
