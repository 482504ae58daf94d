/** A key is absent where it was not due, and null where it was due but cannot be computed. */
export type Metrics = Record<string, number | null>;

export interface Notice {
  readonly kind:
    | "reward-variance-collapse"
    | "empty-filtered-steps"
    | "low-validation-success"
    | "non-finite-reward"
    | "coherence-without-diversity"
    | "controller";
  readonly message: string;
}

/**
 * What one step did. Step n plays with the weights of step n − 1, updates them, and then measures `probe/`
 * and `val/` on the result. Step 0 plays and measures the base policy, and does not update it.
 */
export interface StepReport {
  readonly step: number;
  readonly metrics: Metrics;
  readonly notices: readonly Notice[];
  /** Whether a notice ended the run, which happens only with `earlyStop` on. */
  readonly stopped: boolean;
}

export const BACKENDS = ["auto", "wasm", "webgpu", "wasm-plain"] as const;

/** `wasm-plain` is the slow reference: stock TensorFlow.js ops, without our kernels. */
export type BackendChoice = (typeof BACKENDS)[number];

export interface BackendInfo {
  readonly name: Exclude<BackendChoice, "auto">;
  /** Why this one runs, as a sentence. */
  readonly reason: string;
}
