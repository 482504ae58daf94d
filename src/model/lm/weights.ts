/** Brings the frozen weights to a device, a few MB at a time. */
import { roundUp, type Device, type Matrix } from "../device/device";
import { at, type Pointer } from "../device/routines";
import { bytesOf, toFloats } from "../device/stored";
import type { Architecture, OpenOptions, StoredTensor, TensorSource } from "./contract";
import { requiredTensors, STACKS, type Stack } from "./layout";

const PIECE_BYTES = 4 * 2 ** 20;
/** The norms that come before two of the stacks. */
const NORMS: Partial<Record<Stack, string>> = { qkv: "input_layernorm", gateUp: "post_attention_layernorm" };

export interface BlockWeights {
  readonly stacks: Readonly<Record<Stack, { matrix: Matrix; bias?: Pointer; gain?: Pointer }>>;
  /** Qwen3 normalises each head of the queries and of the keys. Other families have null. */
  readonly headGains: Pointer;
}

export interface Weights {
  readonly embedding: Matrix;
  readonly blocks: readonly BlockWeights[];
  readonly finalNorm: Pointer;
  /** Its outputs are the vocabulary, rounded up to a whole word of a mask. */
  readonly head: Matrix;
}

const sizeOf = ({ shape, dtype }: StoredTensor): number => shape.reduce((a, b) => a * b, bytesOf(dtype));

/** Throws if the routines cannot run a model of this architecture. */
export function checkArchitecture({
  hiddenSize,
  intermediateSize,
  heads,
  kvHeads,
  headDim,
}: Architecture): void {
  if ([hiddenSize, intermediateSize, kvHeads * headDim, 2 * headDim].some((width) => width % 8))
    throw new Error(
      "This model is not supported: its widths must be multiples of 8, and that of a head a multiple of 4.",
    );
  if (heads % kvHeads)
    throw new Error(`This model's ${heads} heads cannot share ${kvHeads} keys and values evenly.`);
}

/** Throws unless the tensors are those that the architecture describes. */
export function checkTensors(architecture: Architecture, tensors: TensorSource): void {
  for (const [name, shape] of requiredTensors(architecture)) {
    const found = tensors.get(name)?.shape;
    if (!found) throw new Error(`The model's weights lack ${name}.`);
    if (String(found) !== String(shape))
      throw new Error(
        `The model's ${name} is ${found.join(" × ")}, but its configuration asks for ${shape.join(" × ")}.`,
      );
  }
}

export async function loadWeights(
  device: Device,
  architecture: Architecture,
  tensors: TensorSource,
  options: OpenOptions,
): Promise<Weights> {
  const required = requiredTensors(architecture);
  const total = [...required.keys()].reduce((sum, name) => sum + sizeOf(tensors.get(name)!), 0);
  let done = 0;

  async function read(name: string, from: number, to: number): Promise<Uint8Array> {
    await options.between?.();
    const bytes = await tensors.get(name)!.bytes(from, to);
    if (bytes.length !== to - from) throw new Error(`The model's weights are cut off in ${name}.`);
    if (required.has(name)) options.onProgress?.((done += bytes.length), total);
    return bytes;
  }

  /** Those of these tensors that there are, end to end, with zeros for the others. */
  async function vector(
    names: string[],
    lengths = names.map((name) => tensors.get(name)!.shape[0]),
  ): Promise<Pointer> {
    const start = device.allocate(lengths.reduce((sum, length) => sum + length));
    let to = start;
    for (const [i, name] of names.entries()) {
      const tensor = tensors.get(name);
      if (tensor) device.write(to, toFloats(await read(name, 0, sizeOf(tensor)), tensor.dtype));
      to = at(to, lengths[i]);
    }
    return start;
  }

  /** These tensors, one under the other. */
  async function matrix(names: string[], multiple = 1): Promise<Matrix> {
    const parts = names.map((name) => tensors.get(name)!);
    const [{ dtype }, [, inputs]] = [parts[0], parts[0].shape];
    if (parts.some((part) => part.dtype !== dtype))
      throw new Error(`This model is not supported: ${names.join(" and ")} are stored in different types.`);
    const outputs = parts.reduce((sum, { shape }) => sum + shape[0], 0);
    const result = device.matrix(roundUp(outputs, multiple), inputs, dtype);
    const rowBytes = inputs * bytesOf(dtype);
    const step = Math.ceil(PIECE_BYTES / rowBytes);
    for (let i = 0, first = 0; i < parts.length; first += parts[i++].shape[0])
      for (let row = 0, [rows] = parts[i].shape; row < rows; row += step)
        result.fill(first + row, await read(names[i], row * rowBytes, Math.min(rows, row + step) * rowBytes));
    return result;
  }

  async function block(prefix: string): Promise<BlockWeights> {
    const stacks = {} as Record<Stack, BlockWeights["stacks"][Stack]>;
    for (const stack of Object.keys(STACKS) as Stack[]) {
      const [weights, biases] = ["weight", "bias"].map((part) =>
        STACKS[stack].map((name) => `${prefix}.${name}.${part}`),
      );
      const heights = weights.map((name) => tensors.get(name)!.shape[0]);
      stacks[stack] = {
        matrix: await matrix(weights),
        bias: biases.some((name) => tensors.get(name)) ? await vector(biases, heights) : undefined,
        gain: stack in NORMS ? await vector([`${prefix}.${NORMS[stack]}.weight`]) : undefined,
      };
    }
    const headNorms = ["q", "k"].map((side) => `${prefix}.self_attn.${side}_norm.weight`);
    return { stacks, headGains: architecture.family === "qwen3" ? await vector(headNorms) : 0 };
  }

  const embedding = await matrix(["model.embed_tokens.weight"], 32);
  const blocks: BlockWeights[] = [];
  for (let i = 0; i < architecture.layers; i++) blocks.push(await block(`model.layers.${i}`));
  const finalNorm = await vector(["model.norm.weight"]);
  return {
    embedding,
    blocks,
    finalNorm,
    head: architecture.tieWordEmbeddings ? embedding : await matrix(["lm_head.weight"], 32),
  };
}
