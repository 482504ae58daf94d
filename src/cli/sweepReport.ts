import { join } from "node:path";
import { meanInterval } from "../analysis/figure";
import {
  differenceRecords,
  differencesOf,
  differenceText,
  methodNote,
  scoreText,
  verdictText,
  type ComparisonResults,
} from "../analysis/sweep/differences";
import { earlyValues } from "../analysis/sweep/notes";
import { drawnMetrics, figuresOf, shownOf, tablesOf, type StudyResults } from "../analysis/sweep/outputs";
import { aligned, digestOf, finalOf, metricKeys, type Digest } from "../analysis/sweep/record";
import { InputError } from "../schema/errors";
import { commandOf, comparesArms, type Study } from "../schema/sweeps/study";
import { runsOfArm, seedList, seedsName, type Plan } from "../schema/sweeps/runs";
import { columns } from "./columns";
import type { SweepFolder } from "./sweepFolder";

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

function comparisonOverview(results: ComparisonResults): string {
  const { sweep } = results.plan;
  const scored = differencesOf(results);
  const lines = scored.flatMap(({ task, metric, rows, decimals }) =>
    rows.map((row) => [
      task.name,
      metric,
      row.arm,
      scoreText(row.mean, decimals),
      scoreText(row.baselineMean, decimals),
      differenceText(row),
      verdictText(row),
    ]),
  );
  const header = ["task", "metric", "arm", "mean", "baseline", "difference [95% interval]", "verdict"];
  const pairing = `Each arm is compared with “${sweep.arms[0].name}” on ${seedsName(sweep)}.`;
  return `${columns([header, ...lines])}\n\n${pairing} ${methodNote(scored)}`;
}

function comparisonJson(results: ComparisonResults): string {
  const { plan, digests } = results;
  const [baseline, ...arms] = plan.sweep.arms;
  const unfinished = plan.runs.flatMap(({ index, arm, seed }) => {
    const { status, lastStep, error } = digests[index]!;
    const { name, values } = plan.arms[arm];
    return status === "finished"
      ? []
      : { task: values[0], arm: name, seed, status, last_step: lastStep, error };
  });
  const differences = differenceRecords(differencesOf(results));
  const seeds = seedList(plan.sweep);
  return JSON.stringify(
    { command: commandOf(plan.sweep), baseline, arms, seeds, differences, unfinished },
    null,
    2,
  );
}

/** Writes the tables and figures of a study whose runs are all in the folder. They depend on nothing else. */
export async function writeReport(
  folder: SweepFolder,
  plan: Plan<Study>,
  metrics: readonly string[],
): Promise<StudyResults> {
  const drawn = drawnMetrics(plan, metrics);
  const digests: Digest[] = [];
  for (const run of plan.runs) digests.push(digestOf(await folder.load(plan, run), drawn));
  const results: StudyResults = {
    plan,
    metrics,
    digests: aligned(digests),
    read: (run) => folder.load(plan, run),
  };

  const tables = tablesOf(results);
  for (const [name, table] of Object.entries(tables)) await folder.write(name, table());
  for (const { name, pages, draw } of figuresOf(plan)) {
    for (const [page, arms] of pages.entries()) {
      const number =
        pages.length > 1 ? `-${String(page + 1).padStart(String(pages.length).length, "0")}` : "";
      await folder.write(join("figures", `${name}${number}.svg`), draw({ ...results, arms }));
    }
  }
  await folder.tidy();

  const measured = metricKeys(digests);
  for (const key of drawn)
    if (!measured.includes(key)) console.error(`No run measured ${key}, so its panels are empty.`);
  for (const note of earlyValues(plan, results.digests, shownOf(plan, metrics)))
    console.error(`warning: ${note}`);
  console.error(`Wrote ${Object.keys(tables).join(", ")} and figures in ${folder.path}.`);
  return results;
}

/** The answer, on stdout. */
export function printReport(results: StudyResults, asJson = false): void {
  const { plan } = results;
  if (comparesArms(plan)) console.log((asJson ? comparisonJson : comparisonOverview)({ ...results, plan }));
  else if (asJson) throw new InputError("These folders hold a sweep, and --json reports only a comparison.");
  else if (plan.arms.length <= MOST_ARMS_PRINTED) console.log(sweepOverview(results));
}
