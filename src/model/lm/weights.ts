/** Brings the frozen weights to a device, a few MB at a time. */
import type { Architecture, OpenOptions, StoredTensor, TensorSource } from "./contract";
import { PROJECTIONS, requiredTensors, type Projection } from "./layout";
import { bytesOf, roundUp, type Buffer, type Device, type Matrix } from "./routines";

const PIECE_BYTES = 4 * 2 ** 20;

export interface Linear {
  readonly matrix: Matrix;
  readonly bias?: Buffer;
}

export interface BlockWeights {
  readonly linears: Readonly<Record<Projection, Linear>>;
  readonly attentionNorm: Buffer;
  readonly mlpNorm: Buffer;
  /** Qwen3 normalises each head of the queries and of the keys. */
  readonly qNorm?: Buffer;
  readonly kNorm?: Buffer;
}

export interface Weights {
  readonly embedding: Matrix;
  readonly blocks: readonly BlockWeights[];
  readonly finalNorm: Buffer;
  /** Its outputs are the vocabulary, rounded up to a whole word of a mask. */
  readonly head: Matrix;
}

const sizeOf = ({ shape, dtype }: StoredTensor): number => shape.reduce((a, b) => a * b, bytesOf(dtype));

/** Throws if the kernels cannot run this model, or if its tensors are not those that it describes. */
export function checkModel(architecture: Architecture, tensors: TensorSource): void {
  const { hiddenSize, intermediateSize, heads, kvHeads, headDim } = architecture;
  if ([hiddenSize, intermediateSize, kvHeads * headDim, 2 * headDim].some((width) => width % 8))
    throw new Error(
      "This model is not supported: its widths must be multiples of 8, and that of a head a multiple of 4.",
    );
  if (heads % kvHeads)
    throw new Error(`This model's ${heads} heads cannot share ${kvHeads} keys and values evenly.`);
  for (const [name, shape] of requiredTensors(architecture)) {
    const found = tensors.get(name)?.shape;
    if (!found) throw new Error(`The model's weights lack ${name}.`);
    if (String(found) !== String(shape))
      throw new Error(
        `The model's ${name} is ${found.join(" × ")}, but its configuration asks for ${shape.join(" × ")}.`,
      );
  }
}

function halfToFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

function toFloats(bytes: Uint8Array, dtype: StoredTensor["dtype"]): Float32Array {
  const { buffer } = Uint8Array.from(bytes);
  if (dtype === "f32") return new Float32Array(buffer);
  if (dtype === "f16") return Float32Array.from(new Uint16Array(buffer), halfToFloat);
  return new Float32Array(Uint32Array.from(new Uint16Array(buffer), (bits) => bits << 16).buffer);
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

  async function vector(name: string): Promise<Buffer> {
    const tensor = tensors.get(name)!;
    const values = toFloats(await read(name, 0, sizeOf(tensor)), tensor.dtype);
    const buffer = device.allocate(values.length);
    device.write(buffer, values);
    return buffer;
  }

  async function matrix(name: string, multiple = 1): Promise<Matrix> {
    const {
      dtype,
      shape: [rows, inputs],
    } = tensors.get(name)!;
    const result = device.matrix(roundUp(rows, multiple), inputs, dtype);
    const rowBytes = inputs * bytesOf(dtype);
    const step = Math.ceil(PIECE_BYTES / rowBytes);
    for (let row = 0; row < rows; row += step)
      result.fill(row, await read(name, row * rowBytes, Math.min(rows, row + step) * rowBytes));
    return result;
  }

  async function block(prefix: string): Promise<BlockWeights> {
    const linears = {} as Record<Projection, Linear>;
    for (const projection of PROJECTIONS) {
      const name = `${prefix}.${projection}`;
      linears[projection] = {
        matrix: await matrix(`${name}.weight`),
        bias: tensors.get(`${name}.bias`) && (await vector(`${name}.bias`)),
      };
    }
    return {
      linears,
      attentionNorm: await vector(`${prefix}.input_layernorm.weight`),
      mlpNorm: await vector(`${prefix}.post_attention_layernorm.weight`),
      ...(architecture.family === "qwen3" && {
        qNorm: await vector(`${prefix}.self_attn.q_norm.weight`),
        kNorm: await vector(`${prefix}.self_attn.k_norm.weight`),
      }),
    };
  }

  const embedding = await matrix("model.embed_tokens.weight", 32);
  const blocks: BlockWeights[] = [];
  for (let i = 0; i < architecture.layers; i++) blocks.push(await block(`model.layers.${i}`));
  const finalNorm = await vector("model.norm.weight");
  return {
    embedding,
    blocks,
    finalNorm,
    head: architecture.tieWordEmbeddings ? embedding : await matrix("lm_head.weight", 32),
  };
}
