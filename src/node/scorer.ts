/** A language model that only scores text, for the library's `loadModel` and for `diagnose --model`. */
import type { Adapter, PretrainedModel } from "../agents/language/host";
import type { Architecture, LanguageNetwork, Pacing } from "../model/lm/contract";
import { initialAdapter } from "../model/lm/layout";
import { freshState } from "../model/policy";
import { stream } from "../rl/random";
import { languageHost } from "./languageHost";

export interface Scorer extends Omit<PretrainedModel, "load"> {
  readonly network: LanguageNetwork;
  readonly pacing: Pacing;
  dispose(): void;
}

/** A new adapter changes nothing. */
function neutralAdapter(architecture: Architecture): Adapter {
  const shape = { trainedBlocks: 1, rank: 1, scale: 1 };
  return { shape, weights: initialAdapter(architecture, shape, stream(0, "adapter")) };
}

/** Checks the model and the adapter. What it gives loads the weights, and first downloads them if it must. */
export async function findScorer(name: string, adapter?: string): Promise<() => Promise<Scorer>> {
  const { findModel, readAdapter, between } = languageHost();
  const { architecture, tokenizer, load } = await findModel(name);
  const { shape, weights } =
    adapter === undefined
      ? neutralAdapter(architecture)
      : await readAdapter(adapter, architecture, stream(0, "adapter"));
  return async () => {
    const { model } = await load();
    const network = model.adapt(shape, freshState(weights));
    return { architecture, tokenizer, network, pacing: { between }, dispose: () => model.dispose() };
  };
}
