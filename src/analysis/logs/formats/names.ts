// How steps and metrics are named, in every format.
import type { Mapping } from "../../read/cells";

/** Best first. Weights & Biases counts its own `_step`, which is the trainer's only in verl. */
const STEP_NAMES = [
  "train/global_step",
  "rollout/step",
  "eval/global_step",
  "_step",
  "step",
  "global_step",
  "global_step/max_steps",
  "training/global_step",
  "trainer/global_step",
  "train/step",
  "training_step",
  "train_step",
  "iteration",
  "iter",
];

/** Most trainers' keys have a slash, which tells their lines from the steps that an agent prints. */
const METRIC = /^[\w.@-]+\/\S+$/;

export function stepNames({ step }: Mapping): readonly string[] {
  return step === undefined ? STEP_NAMES : [step, ...STEP_NAMES];
}

export function looksLikeMetric(key: string): boolean {
  return METRIC.test(key.trim());
}

/** The last record of a Hugging Face trainer sums the run up, and may repeat `reward`. */
export const SUMMARY_KEY = "train_runtime";
