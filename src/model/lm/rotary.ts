/** Rotary position embeddings (Su et al. 2021, arXiv:2104.09864). */
import type { Architecture } from "./contract";

/** θᵢ = base^(−2i/d). Llama 3 slows the long waves by `factor`, and blends those of middling length. */
function frequency({ ropeTheta, headDim, ropeScaling }: Architecture, i: number): number {
  const plain = ropeTheta ** ((-2 * i) / headDim);
  if (!ropeScaling) return plain;
  const { factor, lowFreqFactor, highFreqFactor, originalMaxPositions } = ropeScaling;
  const turns = (originalMaxPositions * plain) / (2 * Math.PI);
  const kept = Math.min(1, Math.max(0, (turns - lowFreqFactor) / (highFreqFactor - lowFreqFactor)));
  return plain * (kept + (1 - kept) / factor);
}

/** Gives a position's cosines and then its sines. The angles are rounded to single precision, as in transformers. */
export function rotaryTable(architecture: Architecture): (position: number) => Float32Array {
  const frequencies = Float32Array.from({ length: architecture.headDim / 2 }, (_, i) =>
    frequency(architecture, i),
  );
  const rows: Float32Array[] = [];
  return (position) => {
    if (rows[position]) return rows[position];
    const angles = frequencies.map((each) => each * position);
    return (rows[position] = Float32Array.of(...angles.map(Math.cos), ...angles.map(Math.sin)));
  };
}
