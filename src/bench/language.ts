/** Times a language model's step by phase, on the batch of the preset `lm-unstaged`. */
import { mean } from "simple-statistics";
import type { BenchTable } from "../analysis/benchTables";
import type { Overrides } from "../config";
import type { RunSpec } from "../config/run";
import { BENCH_PHASES, type PhaseTimes } from "../messages/bench";
import { presetConfig } from "../config/presets";
import { measurePolicy } from "../train/measure";
import type { BaseStore } from "../train/run/base";
import { openRun } from "../train/run/run";
import { timeStep, totalOf, type Clock } from "./timing";

const TIMED_STEPS = 3;
const UNMEASURED = { "metrics.probeEvery": 0, "metrics.validateEvery": 0 };

export interface LanguageBenchHost {
  readonly store: BaseStore;
  /** The name of the one that has been started. */
  readonly backend: string;
  readonly now: Clock;
  peakBytes(): number;
  onProgress(task: string): void;
}

/** Means over the timed steps. */
export interface StepCost {
  readonly replies: number;
  readonly tokensAReply: number;
  readonly phaseSeconds: PhaseTimes;
  readonly seconds: number;
  /** In the products with the model's own matrices. */
  readonly gflop: number;
}

export interface LanguageReport {
  readonly model: string;
  readonly backend: string;
  readonly threads: number;
  readonly step: StepCost;
  /** With twice the prompts. */
  readonly doubled: StepCost;
  /** One probe and one validation, and how many steps apart they come by default. */
  readonly measuring: { readonly seconds: number; readonly every: number };
  /** Of the usual batch, with its measurements. */
  readonly peakBytes: number;
}

export function languageSpec(settings: Overrides): RunSpec {
  return { config: presetConfig("lm-unstaged", settings), seed: 1, changes: [] };
}

export async function benchLanguageModel(
  settings: Overrides,
  host: LanguageBenchHost,
): Promise<LanguageReport> {
  const { store, now, onProgress } = host;
  const { config } = languageSpec(settings);
  const every = config["metrics.probeEvery"];
  onProgress("Loading the model");
  const { model } = await (await store.language!.findModel(config["lm.model"])).load();

  async function timed(groups: number): Promise<{ cost: StepCost; measure(): Promise<number> }> {
    onProgress(`Timing ${groups} × ${config.groupSize} replies`);
    const run = await openRun(languageSpec({ ...settings, ...UNMEASURED, groups }), store);
    // Step 0 takes the instruction through the frozen blocks, which a run does once.
    await run.advance();
    const before = model.multiplications();
    const [steps, lengths]: [PhaseTimes[], number[]] = [[], []];
    while (run.step < TIMED_STEPS)
      steps.push(await timeStep(run, now, ({ metrics }) => lengths.push(metrics["response_length/mean"]!)));
    const phaseSeconds = Object.fromEntries(
      BENCH_PHASES.map((phase) => [phase, mean(steps.map((times) => times[phase])) / 1000]),
    ) as PhaseTimes;
    const cost = {
      replies: groups * config.groupSize,
      tokensAReply: mean(lengths),
      phaseSeconds,
      seconds: totalOf(phaseSeconds),
      gflop: (2 * (model.multiplications() - before)) / 1e9 / TIMED_STEPS,
    };
    async function measure(): Promise<number> {
      onProgress("Timing the measurements");
      const began = now();
      await measurePolicy({ ...run.contextAt(every), config });
      return (now() - began) / 1000;
    }
    return { cost, measure };
  }

  const usual = await timed(config.groups);
  const measuring = { seconds: await usual.measure(), every };
  const peakBytes = host.peakBytes();
  const doubled = (await timed(2 * config.groups)).cost;
  return {
    model: config["lm.model"],
    backend: host.backend,
    threads: model.threads,
    step: usual.cost,
    doubled,
    measuring,
    peakBytes,
  };
}

export function languageTable({
  model,
  backend,
  threads,
  step,
  doubled,
  measuring,
  peakBytes,
}: LanguageReport): BenchTable {
  const added = Math.round((100 * measuring.seconds) / measuring.every / step.seconds);
  const where = backend === "webgpu" ? "WebGPU" : `${threads} ${threads === 1 ? "thread" : "threads"}`;
  return {
    title: `Seconds a step of ${model}, on ${where}`,
    header: ["Replies", "Tokens each", "Sampling", "Credit", "Update", "Metrics", "In all", "GFLOP"],
    rows: [step, doubled].map(({ replies, tokensAReply, phaseSeconds, seconds, gflop }) => [
      String(replies),
      tokensAReply.toFixed(1),
      ...[...BENCH_PHASES.map((phase) => phaseSeconds[phase]), seconds].map((each) => each.toFixed(2)),
      gflop.toFixed(0),
    ]),
    note: `Means of ${TIMED_STEPS} steps. The default probe and validation take ${measuring.seconds.toFixed(1)} s every ${measuring.every} steps, which adds ${added}%. With ${step.replies} replies, memory peaked at ${(peakBytes / 1e9).toFixed(2)} GB.`,
  };
}
