import { meanInterval } from "../analysis/figure";
import { earlyValues } from "../sweeps/results/notes";
import {
  defaultMetrics,
  drawnMetrics,
  shownOf,
  studyFiles,
  type StudyResults,
} from "../sweeps/results/outputs";
import { finalOf, isSettled, metricKeys } from "../sweeps/results/record";
import { readDigests } from "../sweeps/results/stored";
import { InputError } from "../config/errors";
import { comparesArms, type Study } from "../sweeps/plan/study";
import { runsOfArm, type Plan } from "../sweeps/plan/runs";
import { columns } from "./columns";
import { refuseFailures, type RunFolder } from "./runFolder";
import { comparisonJson, comparisonOverview } from "./sweepCompareReport";

const MOST_ARMS_PRINTED = 40;

/** Each arm's final values, as a mean and the half-width of its 95% interval. */
function sweepOverview({ plan, digests, metrics }: StudyResults): string {
  const rows = plan.arms.map(({ name }, arm) => {
    const cells = metrics.map((key) => {
      const interval = meanInterval(runsOfArm(plan, arm).map(({ index }) => finalOf(digests[index], key)));
      if (!interval) return "–";
      const margin = interval.high - interval.mean;
      return `${interval.mean.toPrecision(3)}${Number.isFinite(margin) ? ` ± ${margin.toPrecision(2)}` : ""}`;
    });
    return [name, ...cells];
  });
  return columns([["arm", ...metrics], ...rows]);
}

/** Writes the tables and figures of a study whose runs are all in the folder, and prints its answer. */
export async function report(
  folder: RunFolder<Plan<Study>>,
  chosen: readonly string[],
  asJson = false,
): Promise<void> {
  const { plan } = folder;
  if (asJson && !comparesArms(plan))
    throw new InputError("These folders hold a sweep, and --json reports only a comparison.");
  const metrics = chosen.length > 0 ? chosen : defaultMetrics(plan.sweep);
  const drawn = drawnMetrics(plan, metrics);
  const digests = await readDigests(plan.runs, folder, drawn);
  const results: StudyResults = { plan, metrics, digests, store: folder };
  const files = studyFiles(results);
  await folder.write(files);

  const measured = metricKeys(digests);
  for (const key of drawn)
    if (!measured.includes(key)) console.error(`No run measured ${key}, so its panels are empty.`);
  for (const note of earlyValues(plan, digests, shownOf(plan, metrics))) console.error(`warning: ${note}`);
  const tables = files.flatMap(({ name, arms }) => (arms ? [] : name));
  console.error(`Wrote ${tables.join(", ")} and figures in ${folder.path}.`);
  if (comparesArms(plan)) console.log((asJson ? comparisonJson : comparisonOverview)({ ...results, plan }));
  else if (plan.arms.length <= MOST_ARMS_PRINTED) console.log(sweepOverview(results));
  refuseFailures(plan.runs.filter(({ index }) => !isSettled(digests[index])).length, plan.runs.length);
}
