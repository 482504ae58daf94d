import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { keptAt, minus, table, valuesAt, withInterval, withRange } from "./tables";
import { targetTable, type TargetRow } from "./targets";

const FILTER = "filter.enabled=true";

const arm = (preset: string, set?: string[], at?: string[]): Arm =>
  sparse({ preset, set, at, steps: 600 }, 50);

const ARMS = {
  none: arm("template-collapse"),
  filter: arm("template-collapse", [FILTER]),
  late: arm("template-collapse", [], [`100:${FILTER}`]),
  relapse: arm("template-collapse", [], [`30:${FILTER}`, "300:filter.enabled=false"]),
  random: arm("template-collapse", [FILTER, "filter.strategy=random"]),
  hidden: arm("hidden-collapse"),
  ppo: arm("template-collapse-ppo"),
  ppoFilter: arm("template-collapse-ppo", [FILTER]),
  math: arm("math-collapse"),
  mathFilter: arm("math-collapse", [FILTER]),
  bandit: arm("bandit-lock-in"),
  banditFilter: arm("bandit-lock-in", [FILTER]),
  paper: arm("paper-coefficients"),
  paperFilter: arm("paper-coefficients", [FILTER]),
};

const mi = (runs: Reports[], step?: number): number[] => keptAt(runs, "probe/mi", step);
const success = (runs: Reports[]): number[] => valuesAt(runs, "val/success");
const gain = (a: Reports[], b: Reports[]): number[] => minus(success(a), success(b));
const change = (runs: Reports[], key: string): number[] => minus(valuesAt(runs, key), valuesAt(runs, key, 0));

/** Template collapse and its rescue, against the targets that the presets must meet. */
export async function collapse(): Promise<string> {
  const r = await trainArms(ARMS, freshSeeds(5));
  const rows: TargetRow[] = [
    ["`template-collapse`, no filter", "MI kept", mi(r.none), "≤", 0.15],
    ["", "change in entropy", change(r.none, "probe/entropy"), "≥", 0],
    ["", "change in success", change(r.none, "val/success"), "≤", 0],
    ["", "generic phrases at step 100", valuesAt(r.none, "probe/generic", 100), "≥", 0.6],
    ["filter from step 0", "MI kept", mi(r.filter), "≥", 0.9],
    ["", "success above no filter", gain(r.filter, r.none), "≥", 0.4],
    ["filter on at step 100", "MI kept at step 100", mi(r.late, 100), "≤", 0.5],
    ["", "MI kept at step 150", mi(r.late, 150)],
    ["", "MI kept at step 200", mi(r.late, 200)],
    ["", "MI kept", mi(r.late), "≥", 0.55],
    ["", "success above no filter", gain(r.late, r.none), "≥", 0.2],
    ["filter on at 30, off at 300", "MI kept at step 300", mi(r.relapse, 300), "≥", 0.85],
    ["", "MI kept", mi(r.relapse), "≤", 0.65],
    ["as many groups, at random", "MI kept", mi(r.random), "≤", 0.4],
    ["`hidden-collapse`, no filter", "change in success", change(r.hidden, "val/success"), "≥", 0],
    ["", "change in entropy", change(r.hidden, "probe/entropy"), "≥", 0],
    ["", "MI kept", mi(r.hidden), "≤", 0.8],
    ["`template-collapse-ppo`, no filter", "MI kept", mi(r.ppo), "≤", 0.25],
    ["filter", "MI kept", mi(r.ppoFilter), "≥", 0.8],
    ["", "success above no filter", gain(r.ppoFilter, r.ppo), "≥", 0.3],
    ["`math-collapse`, no filter", "MI kept", mi(r.math), "≤", 0.25],
    ["filter", "MI kept", mi(r.mathFilter), "≥", 0.8],
    ["", "success above no filter", gain(r.mathFilter, r.math), "≥", 0.3],
    ["`bandit-lock-in`, no filter", "success", success(r.bandit), "≤", 0.2],
    ["filter", "success", success(r.banditFilter), "≥", 0.9],
    ["`paper-coefficients`, no filter", "MI kept", mi(r.paper)],
    ["filter", "success above no filter", gain(r.paperFilter, r.paper), "≥", 0.05],
  ];
  return targetTable(rows);
}

/** What the preset's short steps and low momentum do for a late rescue, against Adam's usual settings. */
export async function rescue(): Promise<string> {
  const usual = arm("template-collapse", ["learningRate=0.001", "adam.beta1=0.9"], [`100:${FILTER}`]);
  const r = await trainArms({ preset: ARMS.late, usual }, freshSeeds(5));
  const rows = [100, 150, 200, 300, 600].map((step) => {
    const [ours, theirs] = [mi(r.preset, step), mi(r.usual, step)];
    return [String(step), withRange(ours), withRange(theirs), withInterval(ours, theirs)];
  });
  return table(["MI kept at step", "The preset", "Rate 0.001, β₁ 0.9", "Difference [95% interval]"], rows);
}
