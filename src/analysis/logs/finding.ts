// What can go wrong in a real training run.

export type FindingKind =
  | "reward-crash"
  | "entropy-explosion"
  | "entropy-collapse"
  | "length-collapse"
  | "length-runaway"
  | "kl-blowup"
  | "gradient-spike"
  | "non-finite"
  | "no-signal"
  | "input-independent"
  | "identical-replies";

export interface Finding {
  readonly kind: FindingKind;
  /** The step at which it began. */
  readonly step: number;
  /** The metric that shows it, such as `text/match`. The step is marked on that chart. */
  readonly key: string;
  /** What was measured, such as `{ from: 0.99, to: 0.5 }`. */
  readonly numbers: Readonly<Record<string, number>>;
  /** The same in one whole sentence. */
  readonly evidence: string;
}
