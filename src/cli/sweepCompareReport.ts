/** What `compare` prints. */
import {
  differenceRecords,
  differencesOf,
  HEADINGS,
  methodNote,
  rowsOf,
  type ComparisonResults,
} from "../sweeps/results/differences";
import { compareCommand } from "../sweeps/plan/comparison";
import { seedList, seedsName } from "../sweeps/plan/runs";
import { columns } from "./columns";

export function comparisonOverview(results: ComparisonResults): string {
  const { sweep } = results.plan;
  const scored = differencesOf(results);
  const lines = scored.flatMap((score) =>
    rowsOf(score).map((cells) => [score.task.name, score.metric, ...cells]),
  );
  const header = ["task", "metric", ...HEADINGS.map((heading) => heading.toLowerCase())];
  const pairing = `Each arm is compared with “${sweep.arms[0].name}” on ${seedsName(sweep)}.`;
  return `${columns([header, ...lines])}\n\n${pairing} ${methodNote(scored)}`;
}

export function comparisonJson(results: ComparisonResults): string {
  const { plan, digests } = results;
  const [baseline, ...arms] = plan.sweep.arms;
  const unfinished = plan.runs.flatMap(({ index, arm, seed }) => {
    const { status, lastStep, error } = digests[index]!;
    const { name, values, config } = plan.arms[arm];
    const run = { task: values[0], arm: name, learning_rate: config.learningRate, seed };
    return status === "finished" ? [] : { ...run, status, last_step: lastStep, error };
  });
  const scored = differencesOf(results);
  const [differences, method] = [differenceRecords(scored), methodNote(scored)];
  const seeds = seedList(plan.sweep);
  return JSON.stringify(
    { command: compareCommand(plan.sweep), baseline, arms, seeds, method, differences, unfinished },
    null,
    2,
  );
}
