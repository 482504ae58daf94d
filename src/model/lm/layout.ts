/** Where each trained weight lies in the one flat vector that Adam, checkpoints and exports see. */
import type { Random } from "../../rl/random";
import type { AdapterShape, Architecture } from "./contract";

/** A block's projections. Those that read the same input are stacked, and multiplied as one matrix. */
export const STACKS = {
  qkv: ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
  o: ["self_attn.o_proj"],
  gateUp: ["mlp.gate_proj", "mlp.up_proj"],
  down: ["mlp.down_proj"],
} as const;

export type Stack = keyof typeof STACKS;
export const PROJECTIONS = Object.values(STACKS).flat();
export type Projection = (typeof PROJECTIONS)[number];

/** The shape of a projection's matrix, as transformers stores it. */
export function shapeOf(
  architecture: Architecture,
  projection: Projection,
): [outputs: number, inputs: number] {
  const { hiddenSize, intermediateSize, heads, kvHeads, headDim } = architecture;
  const shapes: Record<Projection, [number, number]> = {
    "self_attn.q_proj": [heads * headDim, hiddenSize],
    "self_attn.k_proj": [kvHeads * headDim, hiddenSize],
    "self_attn.v_proj": [kvHeads * headDim, hiddenSize],
    "self_attn.o_proj": [hiddenSize, heads * headDim],
    "mlp.gate_proj": [intermediateSize, hiddenSize],
    "mlp.up_proj": [intermediateSize, hiddenSize],
    "mlp.down_proj": [hiddenSize, intermediateSize],
  };
  return shapes[projection];
}

/** One matrix of the adapter, row by row as PEFT stores it: A is [rank, inputs], and B is [outputs, rank]. */
export interface AdapterMatrix {
  /** Its key in `adapter_model.safetensors`. */
  readonly name: string;
  readonly block: number;
  readonly projection: Projection;
  readonly side: "A" | "B";
  readonly shape: readonly [number, number];
  readonly offset: number;
}

export interface AdapterLayout {
  readonly matrices: readonly AdapterMatrix[];
  /** Where the value head begins: a weight for each hidden unit, and then its bias. It comes last. */
  readonly critic: number;
  readonly size: number;
}

export function adapterLayout(
  architecture: Architecture,
  { trainedBlocks, rank }: AdapterShape,
): AdapterLayout {
  const { layers, hiddenSize } = architecture;
  if (!Number.isInteger(trainedBlocks) || trainedBlocks < 1 || trainedBlocks > layers)
    throw new Error(`This model has ${layers} blocks, so ${trainedBlocks} of them cannot be trained.`);
  const matrices: AdapterMatrix[] = [];
  let offset = 0;
  for (let block = layers - trainedBlocks; block < layers; block++) {
    for (const projection of PROJECTIONS) {
      const [outputs, inputs] = shapeOf(architecture, projection);
      for (const side of ["A", "B"] as const) {
        const name = `base_model.model.model.layers.${block}.${projection}.lora_${side}.weight`;
        const shape = side === "A" ? ([rank, inputs] as const) : ([outputs, rank] as const);
        matrices.push({ name, block, projection, side, shape, offset });
        offset += shape[0] * shape[1];
      }
    }
  }
  return { matrices, critic: offset, size: offset + hiddenSize + 1 };
}

/** As PEFT starts: A is uniform within ±1/√inputs and B is 0, so the adapter changes nothing yet. */
export function initialAdapter(
  architecture: Architecture,
  shape: AdapterShape,
  random: Random,
): Float32Array {
  const { matrices, size } = adapterLayout(architecture, shape);
  const weights = new Float32Array(size);
  for (const { shape, offset } of matrices.filter(({ side }) => side === "A"))
    for (let i = 0; i < shape[0] * shape[1]; i++)
      weights[offset + i] = (2 * random() - 1) / Math.sqrt(shape[1]);
  return weights;
}

/** The frozen tensors that a model must have, with their shapes. Biases are read where they are present. */
export function requiredTensors(architecture: Architecture): Map<string, number[]> {
  const { family, vocabSize, hiddenSize, headDim, layers, tieWordEmbeddings } = architecture;
  const shapes = new Map([["model.embed_tokens.weight", [vocabSize, hiddenSize]]]);
  for (let block = 0; block < layers; block++) {
    const add = (name: string, shape: number[]): unknown =>
      shapes.set(`model.layers.${block}.${name}.weight`, shape);
    for (const norm of ["input_layernorm", "post_attention_layernorm"]) add(norm, [hiddenSize]);
    for (const projection of PROJECTIONS) add(projection, shapeOf(architecture, projection));
    if (family === "qwen3") for (const norm of ["q_norm", "k_norm"]) add(`self_attn.${norm}`, [headDim]);
  }
  shapes.set("model.norm.weight", [hiddenSize]);
  if (!tieWordEmbeddings) shapes.set("lm_head.weight", [vocabSize, hiddenSize]);
  return shapes;
}
