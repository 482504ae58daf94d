/** `fixed` is `plain` with transposed products rerouted. `peer` is jax-js. */
export const IMPLEMENTATIONS = ["tuned", "plain", "fixed", "peer"] as const;
export type Implementation = (typeof IMPLEMENTATIONS)[number];

export const BENCH_PHASES = ["rollout", "credit", "update", "metrics"] as const;
export type PhaseTimes = Record<(typeof BENCH_PHASES)[number], number>;

/** The median, and the quartiles around it. */
export interface Spread {
  readonly median: number;
  readonly low: number;
  readonly high: number;
}

export interface Timing {
  readonly stepMs: Spread;
  /** Each phase's median. With the schedules off, `metrics` is only what every step reports. */
  readonly phaseMs: PhaseTimes;
  /** |g − tuned g| / |tuned g|, on one real batch. */
  readonly gradientError: number;
}

/** `peer` is null where jax-js is not installed. */
export type Timings = Record<Exclude<Implementation, "peer">, Timing> & { readonly peer: Timing | null };

/** Whole steps of one policy, on every implementation. */
export interface Comparison {
  readonly workload: {
    readonly preset: string;
    readonly episodes: number;
    readonly warmUpSteps: number;
    readonly timedSteps: number;
  };
  readonly implementations: Timings;
}

/** The resident memory of a process that does nothing but train. */
export interface MemoryUse {
  readonly beforeBytes: number;
  readonly peakBytes: number;
}

export interface BatchCost {
  readonly episodes: number;
  readonly stepMs: Spread;
  /** Null in a browser, which does not tell. */
  readonly memory: MemoryUse | null;
}

export interface Hardware {
  /** Null in a browser, which does not tell. */
  readonly cpu: string | null;
  readonly cores: number;
  readonly runtime: string;
}

/** What `collapse-lab bench --json` prints. Times are by the wall clock, and of the compact policy unless they say otherwise. */
export interface BenchReport extends Comparison {
  readonly version: 1;
  readonly hardware: Hardware;
  /** The same preset with `policy=transformer`. */
  readonly transformer: Comparison & {
    /** Of the tokens in the first update, those that repeat another turn's beginning. The tuned path skips them. */
    readonly repeatedTokenShare: number;
  };
  /** Of median step times. */
  readonly ratios: {
    readonly plainOverTuned: number;
    readonly fixedOverTuned: number;
    readonly peerOverTuned: number | null;
    readonly transformerPlainOverTuned: number;
    readonly transformerFixedOverTuned: number;
    readonly transformerPeerOverTuned: number | null;
  };
  /** Time spent measuring over time spent training, in each whole period of the default schedules. */
  readonly metrics: { readonly periodSteps: number; readonly share: Spread };
  /** The best rate of a bare matrix product here, and that of the tuned step's products over its whole time. */
  readonly limit: { readonly productGflops: number; readonly stepGflops: number; readonly share: number };
  readonly scaling: {
    readonly small: BatchCost;
    readonly large: BatchCost;
    readonly timeRatio: number;
    /** Of the memory that training adds to the process. */
    readonly memoryRatio: number | null;
  };
}

export interface BenchProgress {
  readonly task: string;
  /** From 0 to 1, within the task. */
  readonly done: number;
}

/** The benchmark's worker. */
export interface BenchWorker {
  run(baseUrl: string, onProgress: (progress: BenchProgress) => void): Promise<BenchReport>;
}
