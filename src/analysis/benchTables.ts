import {
  BENCH_PHASES,
  IMPLEMENTATIONS,
  type BatchCost,
  type BenchReport,
  type Comparison,
  type Implementation,
  type Spread,
} from "../messages/bench";

export const IMPLEMENTATION_NAMES: Record<Implementation, string> = {
  tuned: "Tuned SIMD kernels",
  plain: "Plain TensorFlow.js",
  fixed: "Plain, transposing first",
  peer: "jax-js with jit",
};

export interface BenchTable {
  readonly title: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly note: string;
}

const count = (value: number): string => value.toLocaleString("en");
const times = (ratio: number): string => `${ratio.toFixed(1)}×`;
const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);
const withQuartiles = ({ median, low, high }: Spread): string =>
  `${median.toFixed(1)} (${low.toFixed(1)} to ${high.toFixed(1)})`;

function summary({ ratios, metrics, scaling, hardware }: BenchReport): BenchTable {
  const batches = `${count(scaling.large.episodes)} episodes against ${count(scaling.small.episodes)}`;
  const row = (name: string, value: number | null, show = times): string[] => [
    name,
    value === null ? "not measured" : show(value),
  ];
  return {
    title: "Summary",
    header: ["Comparison", "Measured"],
    rows: [
      row("Speed against plain TensorFlow.js", ratios.plainOverTuned),
      row("Speed against it, transposing first", ratios.fixedOverTuned),
      row("Speed against jax-js", ratios.peerOverTuned),
      row("Default metrics and validation, on top of training", metrics.share.median, percent),
      row(`Time of ${batches}`, scaling.timeRatio),
      row(`Memory of ${batches}`, scaling.memoryRatio),
      row("Transformer against plain TensorFlow.js", ratios.transformerPlainOverTuned),
      row("Transformer against it, transposing first", ratios.transformerFixedOverTuned),
      row("Transformer against jax-js", ratios.transformerPeerOverTuned),
    ],
    note: `On one core of ${hardware.cores}${hardware.cpu ? `, ${hardware.cpu}` : ""}. ${hardware.runtime}.`,
  };
}

function steps({ implementations, workload }: Comparison, variant: string, remark: string): BenchTable {
  return {
    title: `One step of ${workload.preset}${variant}, ${count(workload.episodes)} episodes, in ms`,
    header: ["Implementation", "Median (quartiles)", "Rollout", "Credit", "Update", "Metrics"],
    rows: IMPLEMENTATIONS.map((name) => {
      const timing = implementations[name];
      const phases = BENCH_PHASES.map((phase) => timing?.phaseMs[phase].toFixed(1) ?? "");
      return [IMPLEMENTATION_NAMES[name], timing ? withQuartiles(timing.stepMs) : "not installed", ...phases];
    }),
    note: `${workload.timedSteps} steps each, after ${workload.warmUpSteps} to warm up. ${remark}`,
  };
}

function batches({ scaling }: BenchReport): BenchTable {
  const row = ({ episodes, stepMs, memory }: BatchCost): string[] => [
    count(episodes),
    withQuartiles(stepMs),
    ...(memory ? [memory.peakBytes, memory.peakBytes - memory.beforeBytes].map(megabytes) : []),
  ];
  const known = scaling.small.memory !== null;
  return {
    title: "Larger batches, tuned",
    header: ["Episodes", "Step, ms", ...(known ? ["Peak memory, MB", "Added by training, MB"] : [])],
    rows: [row(scaling.small), row(scaling.large)],
    note: known
      ? "Memory is the peak resident size of a fresh process, garbage and compiled code included."
      : "A browser does not tell its peak memory. The command line measures it.",
  };
}

/** The report in words, the same for the terminal, the page and the docs. */
export function benchTables(report: BenchReport): BenchTable[] {
  const { limit, transformer } = report;
  const rate =
    `A bare matrix product runs at ${limit.productGflops.toFixed(1)} GFLOP/s here, ` +
    `and a whole tuned step reaches ${percent(limit.share)} of that.`;
  const sharing =
    `In the first update, ${percent(transformer.repeatedTokenShare)} of the tokens repeat another turn's beginning. ` +
    "Only the tuned path computes such a beginning once.";
  return [
    summary(report),
    steps(report, "", rate),
    steps(transformer, " with the transformer", sharing),
    batches(report),
  ];
}
