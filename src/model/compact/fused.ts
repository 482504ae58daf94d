import * as tf from "@tensorflow/tfjs-core";
import type { Network } from "../network";
import { fusedAdam, runKernel } from "../optimiser";
import type { CompactLayout } from "./layout";

/** The compact policy's kernels, which WASM and WebGPU each register. Shapes are as in `Network`. */
export const COMPACT_SAMPLE = "CompactSample"; // → scores
export const COMPACT_SCORE = "CompactScore"; // → [scores, activations, laid out as the backend likes]
export const COMPACT_SCORE_GRAD = "CompactScoreGrad"; // → the gradient by the weights
export const COMPACT_CROSS_SCORE = "CompactCrossScore"; // → [replies, observations]

export interface CompactAttributes {
  readonly layout: CompactLayout;
}
export interface SampleAttributes extends CompactAttributes {
  readonly temperature: number;
}
export type SampleInputs = Record<"weights" | "observations" | "noise", tf.TensorInfo>;
export type ScoreInputs = Record<"weights" | "observations" | "replies", tf.TensorInfo>;
export type ScoreGradInputs = ScoreInputs & Record<"activations" | "byScores", tf.TensorInfo>;

export function fusedCompact(layout: CompactLayout, maxRows: number): Network {
  return {
    layout,
    inputsOf: (prompt) => prompt.observation,
    maxRows,
    sample: (weights, observations, noise, temperature) =>
      runKernel(COMPACT_SAMPLE, { weights, observations, noise }, { layout, temperature }),
    score(weights, observations, replies) {
      const differentiated = tf.engine().isTapeOn();
      const scoreWithGradient = tf.customGrad(() => {
        const inputs = { weights, observations, replies };
        const [scores, activations] = runKernel<tf.Tensor[]>(COMPACT_SCORE, inputs, { layout });
        // Kept by hand, since on WASM `save` would copy these megabytes.
        if (differentiated) tf.keep(activations);
        const gradFunc = (byScores: tf.Tensor): tf.Tensor => {
          try {
            return runKernel(COMPACT_SCORE_GRAD, { ...inputs, activations, byScores }, { layout });
          } finally {
            activations.dispose();
          }
        };
        return { value: scores, gradFunc };
      });
      return scoreWithGradient(weights);
    },
    crossScore: (weights, observations, replies) =>
      runKernel(COMPACT_CROSS_SCORE, { weights, observations, replies }, { layout }),
    adam: fusedAdam,
  };
}
