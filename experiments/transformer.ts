import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { keptAt, measureTable, minus, valuesAt } from "./tables";

const FILTER = "filter.enabled=true";

const arm = (preset: string, steps: number, ...set: string[]): Arm =>
  sparse({ preset, set: ["policy=transformer", ...set], steps }, 100);

const ARMS = {
  none: arm("template-collapse", 600),
  filter: arm("template-collapse", 600, FILTER),
  math: arm("math-collapse", 600),
  mathFilter: arm("math-collapse", 600, FILTER),
  bandit: arm("bandit-lock-in", 200),
  banditFilter: arm("bandit-lock-in", 200, FILTER),
  current: arm("memory", 200, "context.mode=current"),
  lastTwo: arm("memory", 200, "context.mode=last-k"),
  transcript: arm("memory", 200, "context.mode=transcript"),
};

/** Collapse and rescue with the transformer at the compact policy's settings, and what its context is worth. */
export async function transformer(): Promise<string> {
  const r = await trainArms(ARMS, freshSeeds(5));
  const mi = (runs: Reports[]): number[] => keptAt(runs, "probe/mi");
  const success = (runs: Reports[], step?: number): number[] => valuesAt(runs, "val/success", step);
  const gain = (a: Reports[], b: Reports[]): number[] => minus(success(a), success(b));
  return measureTable([
    ["`template-collapse`, no filter, step 600", "MI kept", mi(r.none)],
    ["", "entropy kept", keptAt(r.none, "probe/entropy")],
    ["filter", "MI kept", mi(r.filter)],
    ["", "success above no filter", gain(r.filter, r.none)],
    ["`math-collapse`, no filter, step 600", "MI kept", mi(r.math)],
    ["filter", "MI kept", mi(r.mathFilter)],
    ["", "success above no filter", gain(r.mathFilter, r.math)],
    ["`bandit-lock-in`, no filter, step 200", "success", success(r.bandit)],
    ["filter", "success", success(r.banditFilter)],
    ["`memory`, current turn, step 200", "success", success(r.current)],
    ["last 2 turns", "success", success(r.lastTwo)],
    ["whole transcript", "success at step 0", success(r.transcript, 0)],
    ["", "success", success(r.transcript)],
    ["", "success above current turn", gain(r.transcript, r.current)],
  ]);
}
