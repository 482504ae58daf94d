import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { keptAt, measureTable, minus, valuesAt, type MeasureRow } from "./tables";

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

/** Template collapse and its rescue. */
export async function collapse(): Promise<string> {
  const r = await trainArms(ARMS, freshSeeds(5));
  const rows: MeasureRow[] = [
    ["`template-collapse`, no filter", "MI kept", mi(r.none)],
    ["", "change in entropy", change(r.none, "probe/entropy")],
    ["", "change in success", change(r.none, "val/success")],
    ["", "generic phrases at step 100", valuesAt(r.none, "probe/generic", 100)],
    ["filter from step 0", "MI kept", mi(r.filter)],
    ["", "success above no filter", gain(r.filter, r.none)],
    ["filter on at step 100", "MI kept at step 100", mi(r.late, 100)],
    ["", "MI kept at step 150", mi(r.late, 150)],
    ["", "MI kept at step 200", mi(r.late, 200)],
    ["", "MI kept", mi(r.late)],
    ["", "success above no filter", gain(r.late, r.none)],
    ["filter on at 30, off at 300", "MI kept at step 300", mi(r.relapse, 300)],
    ["", "MI kept", mi(r.relapse)],
    ["as many groups, at random", "MI kept", mi(r.random)],
    ["`hidden-collapse`, no filter", "change in success", change(r.hidden, "val/success")],
    ["", "change in entropy", change(r.hidden, "probe/entropy")],
    ["", "MI kept", mi(r.hidden)],
    ["`template-collapse-ppo`, no filter", "MI kept", mi(r.ppo)],
    ["filter", "MI kept", mi(r.ppoFilter)],
    ["", "success above no filter", gain(r.ppoFilter, r.ppo)],
    ["`math-collapse`, no filter", "MI kept", mi(r.math)],
    ["filter", "MI kept", mi(r.mathFilter)],
    ["", "success above no filter", gain(r.mathFilter, r.math)],
    ["`bandit-lock-in`, no filter", "success", success(r.bandit)],
    ["filter", "success", success(r.banditFilter)],
    ["`paper-coefficients`, no filter", "MI kept", mi(r.paper)],
    ["filter", "success above no filter", gain(r.paperFilter, r.paper)],
  ];
  return measureTable(rows);
}
