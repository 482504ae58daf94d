import { findScorer, type Scorer } from "../node/scorer";
import { InputError, quote } from "../config/errors";
import type { LoadedModel, ModelOptions } from "./types";

const isName = (value: unknown): boolean => typeof value === "string" && value.trim() !== "";

async function logProbs(scorer: Scorer, promptText: string, replyText: string): Promise<number[]> {
  if (typeof promptText !== "string" || typeof replyText !== "string")
    throw new InputError("logProbs takes a prompt and a reply, both as strings.");
  const prompt = scorer.tokenizer.encode(promptText);
  const tokens = scorer.tokenizer.encodeAfter(replyText, promptText);
  if (prompt.length === 0)
    throw new InputError("The prompt is empty, so the reply's first token has nothing to follow.");
  if (tokens.length === 0) return [];
  const [scores] = await scorer.network.score([{ prompt, tokens }], scorer.pacing);
  return [...scores.logProbs];
}

/**
 * Loads a Llama, Qwen2 or Qwen3 model from a folder, or by its name on Hugging Face, which is downloaded once.
 *
 *     const model = await loadModel("HuggingFaceTB/SmolLM2-135M-Instruct", { adapter: "adapter" });
 *     console.log(await model.logProbs("The capital of France is", " Paris."));
 */
export async function loadModel(nameOrFolder: string, options: ModelOptions = {}): Promise<LoadedModel> {
  const unknown = Object.keys(options).find((key) => key !== "adapter");
  if (unknown) throw new InputError(`loadModel has no option ${quote(unknown)}. Its only option is adapter.`);
  if (!isName(nameOrFolder))
    throw new InputError("loadModel takes a model's name or its folder, as a string.");
  if (options.adapter !== undefined && !isName(options.adapter))
    throw new InputError("adapter takes a folder, as a string.");
  const load = await findScorer(nameOrFolder, options.adapter);
  const scorer = await load();
  return { logProbs: (prompt, reply) => logProbs(scorer, prompt, reply), dispose: scorer.dispose };
}
