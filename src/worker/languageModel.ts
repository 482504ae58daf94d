/** A language model in a worker. It reads only what the page has stored, and never starts a download. */
import type { PretrainedModel } from "../agents/language/host";
import { browserStore, deviceMemory } from "../hub/browser";
import { openKept } from "../hub/store";
import type { OpenOptions } from "../model/lm/contract";
import { openModel } from "../model/lm/open";
import { InputError, quote } from "../config/errors";

export async function findKeptModel(name: string, options: OpenOptions): Promise<PretrainedModel> {
  const files = await openKept(browserStore(), name, deviceMemory());
  if (!files) {
    throw new InputError(
      `The model ${quote(name)} is not in this browser. Get it under “Model and prompt” in a language model's experiment.`,
    );
  }
  const { architecture, tensors, tokenizer, hash } = files;
  let loaded: ReturnType<PretrainedModel["load"]> | undefined;
  const load = async (): ReturnType<PretrainedModel["load"]> => ({
    model: await openModel(architecture, tensors, options),
    hash,
  });
  return { architecture, tokenizer, load: () => (loaded ??= load()) };
}
