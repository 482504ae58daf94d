/** Records what transformers and PEFT compute on the tiny models, for `src/model/lm/network.test.ts`. */
import { mkdirSync, writeFileSync } from "node:fs";
import { tinyCase, type Numbers } from "../../src/model/lm/comparison";
import type { Architecture } from "../../src/model/lm/contract";
import { adapterLayout } from "../../src/model/lm/layout";
import { FAMILIES, tinyModel } from "../../src/model/lm/tiny";
import { inPython } from "./peer";

function configOf({ ropeScaling, ...architecture }: Architecture): object {
  const scaling = ropeScaling && {
    rope_type: "llama3",
    factor: ropeScaling.factor,
    low_freq_factor: ropeScaling.lowFreqFactor,
    high_freq_factor: ropeScaling.highFreqFactor,
    original_max_position_embeddings: ropeScaling.originalMaxPositions,
  };
  return {
    model_type: architecture.family,
    vocab_size: architecture.vocabSize,
    hidden_size: architecture.hiddenSize,
    intermediate_size: architecture.intermediateSize,
    num_hidden_layers: architecture.layers,
    num_attention_heads: architecture.heads,
    num_key_value_heads: architecture.kvHeads,
    head_dim: architecture.headDim,
    rms_norm_eps: architecture.rmsNormEps,
    rope_parameters: { rope_type: "default", rope_theta: architecture.ropeTheta, ...scaling },
    tie_word_embeddings: architecture.tieWordEmbeddings,
    max_position_embeddings: architecture.maxPositions,
  };
}

mkdirSync("src/model/lm/fixtures", { recursive: true });
for (const family of FAMILIES) {
  const model = tinyModel(family);
  const { weights, ...tried } = tinyCase(model.architecture);
  const tensors: Record<string, string> = {};
  for (const [name, { bytes }] of model.tensors)
    tensors[name] = Buffer.from(await bytes(0, Infinity)).toString("hex");
  const numbers = inPython<Numbers>("reference.py", {
    ...tried,
    config: configOf(model.architecture),
    tensors,
    weights: [...weights],
    matrices: adapterLayout(model.architecture, tried.shape).matrices,
  });
  const rounded = JSON.stringify(numbers, (_, value) =>
    typeof value === "number" ? +value.toPrecision(6) : value,
  );
  writeFileSync(`src/model/lm/fixtures/${family}.json`, `${rounded}\n`);
}
