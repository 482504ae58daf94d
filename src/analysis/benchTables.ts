import {
  BENCH_PHASES,
  IMPLEMENTATIONS,
  type BatchCost,
  type BenchReport,
  type Comparison,
  type Implementation,
  type Spread,
} from "../schema/messages/bench";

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

function target(name: string, value: number | null, sign: "≥" | "≤", bound: number, show = times): string[] {
  const goal = `${sign} ${show(bound).replace(".0", "")}`;
  if (value === null) return [name, "not measured", goal, ""];
  return [name, show(value), goal, (sign === "≥" ? value >= bound : value <= bound) ? "yes" : "no"];
}

function withoutTarget(name: string, ratio: number | null): string[] {
  return [name, ratio === null ? "not measured" : times(ratio), "", ""];
}

function targets({ ratios, metrics, scaling, hardware }: BenchReport): BenchTable {
  const batches = `${count(scaling.large.episodes)} episodes against ${count(scaling.small.episodes)}`;
  return {
    title: "Targets",
    header: ["Comparison", "Measured", "Target", "Met"],
    rows: [
      target("Speed against plain TensorFlow.js", ratios.plainOverTuned, "≥", 8),
      target("Speed against it, transposing first", ratios.fixedOverTuned, "≥", 4),
      target("Speed against jax-js", ratios.peerOverTuned, "≥", 3),
      target("Default metrics and validation, on top of training", metrics.share.median, "≤", 0.25, percent),
      target(`Time of ${batches}`, scaling.timeRatio, "≤", 11),
      target(`Memory of ${batches}`, scaling.memoryRatio, "≤", 11),
      target("Transformer against plain TensorFlow.js", ratios.transformerPlainOverTuned, "≥", 3),
      withoutTarget("Transformer against it, transposing first", ratios.transformerFixedOverTuned),
      withoutTarget("Transformer against jax-js", ratios.transformerPeerOverTuned),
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
    targets(report),
    steps(report, "", rate),
    steps(transformer, " with the transformer", sharing),
    batches(report),
  ];
}
