/** Tiny random models of each family, on which the network is checked with no download. */
import { gaussian, stream } from "../../rl/random";
import type { Architecture, StoredTensor } from "./contract";
import { requiredTensors } from "./layout";

export const FAMILIES = ["llama", "qwen2", "qwen3"] as const;

const TINY = {
  vocabSize: 301,
  hiddenSize: 32,
  intermediateSize: 56,
  layers: 3,
  heads: 4,
  kvHeads: 2,
  headDim: 8,
  rmsNormEps: 1e-5,
  ropeTheta: 10_000,
  tieWordEmbeddings: true,
  maxPositions: 2048,
};

/** Between them, the three have every feature that a real model may have. */
const DIFFERENCES: Record<Architecture["family"], Partial<Architecture>> = {
  llama: {
    tieWordEmbeddings: false,
    ropeScaling: { factor: 8, lowFreqFactor: 1, highFreqFactor: 4, originalMaxPositions: 64 },
  },
  qwen2: { kvHeads: 1, rmsNormEps: 1e-6 },
  qwen3: { headDim: 16, ropeTheta: 1_000_000 },
};

export interface TinyModel {
  readonly architecture: Architecture;
  /** All are bf16. */
  readonly tensors: Map<string, StoredTensor>;
}

export function tinyModel(
  family: Architecture["family"],
  changes: Partial<Architecture> = {},
  seed = 0,
): TinyModel {
  const architecture: Architecture = { family, ...TINY, ...DIFFERENCES[family], ...changes };
  const shapes = requiredTensors(architecture);
  for (const [name, [outputs]] of [...shapes])
    if (family === "qwen2" && /[qkv]_proj/.test(name)) shapes.set(name.replace("weight", "bias"), [outputs]);
  const tensors = new Map<string, StoredTensor>();
  for (const [name, shape] of shapes) {
    const random = stream(seed, name);
    const [mean, spread] = name.includes("norm") ? [1, 0.2] : [0, shape[1] ? 1.5 / Math.sqrt(shape[1]) : 0.3];
    const values = Float32Array.from(
      { length: shape[0] * (shape[1] ?? 1) },
      () => mean + spread * gaussian(random),
    );
    const halves = Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16);
    const bytes = async (from: number, to: number): Promise<Uint8Array> =>
      new Uint8Array(halves.buffer).slice(from, to);
    tensors.set(name, { dtype: "bf16", shape, bytes });
  }
  return { architecture, tensors };
}
