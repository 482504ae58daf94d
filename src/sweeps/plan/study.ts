/** A study is a sweep or a comparison. Both are stored, trained, resumed and sharded by the same code. */
import { PRESETS } from "../../config/presets";
import {
  asStored,
  compareCommand,
  comparisonFactors,
  parseComparison,
  planComparison,
  type Comparison,
} from "./comparison";
import { changeWords, settingWords } from "./flags";
import { axisName, parseSweep, planSweep, sweepCommand, type Sweep } from "./plan";
import { seedsName, type Plan, type Seeds } from "./runs";
import { BUILT_IN_REGISTRY } from "../../config/registry";

export type Study = Sweep | Comparison;

export const isStudy = (sweep: Seeds): sweep is Study => "axes" in sweep || "tasks" in sweep;

export function isComparison(study: unknown): study is Comparison {
  return typeof study === "object" && study !== null && "tasks" in study;
}

export function comparesArms(plan: Plan): plan is Plan<Comparison> {
  return isComparison(plan.sweep);
}

export function parseStudy(input: unknown, registry = BUILT_IN_REGISTRY): Study {
  return isComparison(input) ? parseComparison(input, registry) : parseSweep(input, registry);
}

/** What to train for `asked`, given these stored studies. A comparison goes on with the tasks that it began with. */
export function resumed(asked: Study, stored: readonly unknown[]): Study {
  if (!isComparison(asked)) return asked;
  return stored.filter(isComparison).find((each) => asStored(asked, each) === each) ?? asked;
}

export function planOf(study: Study): Plan<Study> {
  return isComparison(study) ? planComparison(study) : planSweep(study);
}

export function commandOf(study: Study): string {
  return isComparison(study) ? compareCommand(study) : sweepCommand(study);
}

/** The counts whose product is the number of runs. They need no plan, which takes long for many arms. */
export function factorsOf(study: Study): [count: number, noun: string][] {
  const seeds: [number, string] = [study.seeds, "seed"];
  if (isComparison(study)) return [...comparisonFactors(study), seeds];
  return [[study.axes.reduce((count, { values }) => count * values.length, 1), "arm"], seeds];
}

export function runCount(study: Study): number {
  return factorsOf(study).reduce((product, [count]) => product * count, 1);
}

export function titleOf(study: Study): string {
  if (!isComparison(study))
    return `${PRESETS[study.preset].title} by ${study.axes.map(axisName).join(" × ") || "seed"}`;
  const [baseline, ...arms] = study.arms.map(({ name }) => name);
  return `${arms.length > 3 ? `${arms.length} arms` : arms.join(", ")} against ${baseline}`;
}

/** What tells apart two studies of one title. */
export function detailsOf(study: Study): string {
  const own = isComparison(study)
    ? [study.tasks.map(({ title }) => title).join(", ")]
    : [...study.axes.map((axis) => `${axisName(axis)}=${axis.values.join(",")}`), `${study.steps} steps`];
  return [...own, ...settingWords(study.set), ...changeWords(study.changes), seedsName(study)].join(" · ");
}
