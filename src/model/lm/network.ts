/** An adapter and its optimiser on a shared decoder. */
import type { PolicyState } from "../policy";
import { adamStep, copyOf } from "./adam";
import { transposeB } from "./adapter";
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

export function adaptedNetwork(
  architecture: Decoder["architecture"],
  inTurn: InTurn,
  shape: AdapterShape,
  first: PolicyState,
): LanguageNetwork {
  const layout = adapterLayout(architecture, shape);
  const versionOf = (
    state: PolicyState,
  ): { state: PolicyState; version: number; transposed: Float32Array } => {
    if (state.weights.length !== layout.size)
      throw new Error(
        `These ${state.weights.length} weights are not an adapter of this model at rank ${shape.rank} on ${shape.trainedBlocks} blocks, which has ${layout.size}.`,
      );
    return { state, version: ++lastVersion, transposed: transposeB(layout, state.weights, "device") };
  };
  const reference = versionOf(copyOf(first));
  let present = reference;
  /** Resolves when the calls so far have ended. */
  let settled: Promise<unknown> = Promise.resolve();
  let sampledWith = present.version;

  function run<Result>(options: ScoreOptions, job: (call: Call) => Promise<Result>): Promise<Result> {
    const result = inTurn((decoder) =>
      decoder.work.paced(options, () => {
        const { version, transposed } = options.reference ? reference : present;
        decoder.setTrainedBlocks(shape.trainedBlocks);
        const weights = decoder.work.upload(transposed);
        const adapter = { ...shape, version, layout, weights, valueBias: transposed.at(-1)! };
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
        const { state, result } = adamStep(
          present.state,
          await gradientOf(call, passages),
          layout.critic,
          settings,
        );
        if (state !== present.state) present = versionOf(state);
        return result;
      }),
    // The state is kept off the device, so it can be saved after the GPU is lost.
    save: () => settled.then(() => copyOf(present.state)),
    load(state) {
      const loaded = versionOf(copyOf(state));
      settled = inTurn(async () => (present = loaded)).catch(() => undefined);
    },
    dispose() {},
  };
}
