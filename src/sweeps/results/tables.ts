/** Tidy tables of a set's runs. The long ones come in parts, and read one record at a time. */
import { chunk } from "simple-statistics";
import { InputError } from "../../config/errors";
import { runsOfArm, type Plan, type SweepRun } from "../plan/runs";
import { meanInterval } from "../../analysis/figure/series";
import { csvLines } from "./csv";
import { ENDINGS } from "./ending";
import { finalOf, metricKeys, type Digests } from "./record";
import type { RunStore } from "./stored";

export interface SetResults {
  readonly plan: Plan;
  readonly digests: Digests;
  readonly store: RunStore;
}

const ROWS_A_PART = 1000;

const header = ({ columns }: Plan, ...names: string[]): string => csvLines([["arm", ...columns, ...names]]);
const armCells = ({ arms }: Plan, arm: number): unknown[] => [arms[arm].name, ...arms[arm].values];

/** Arm by arm, whatever order they were trained in. */
function endedRuns({ plan, digests }: SetResults): SweepRun[] {
  const runs = plan.arms.flatMap((_, arm) => runsOfArm(plan, arm));
  return runs.filter(({ index }) => digests[index] && digests[index].status !== "running");
}

export async function* stepsTable(results: SetResults): AsyncGenerator<string> {
  const { plan, digests, store } = results;
  const keys = metricKeys(digests);
  yield header(plan, "seed", "step", ...keys);
  for (const run of endedRuns(results)) {
    const record = await store.load(run);
    if (!record) throw new InputError("Some of the runs were deleted meanwhile.");
    const { lastStep, tracks } = record;
    const head = [...armCells(plan, run.arm), run.seed];
    const rows = Array.from({ length: lastStep + 1 }, (_, step) => [...head, step, ...keys.map(() => null)]);
    keys.forEach((key, column) =>
      tracks[key]?.steps.forEach(
        (step, place) => (rows[step][head.length + 1 + column] = tracks[key].values[place]),
      ),
    );
    for (const part of chunk(rows, ROWS_A_PART)) yield csvLines(part);
  }
}

export async function* runsTable(results: SetResults): AsyncGenerator<string> {
  const { plan, digests } = results;
  const keys = metricKeys(digests);
  yield header(plan, "seed", "status", "last_step", "error", ...keys);
  for (const { index, arm, seed } of endedRuns(results)) {
    const { status, lastStep, error, finals } = digests[index]!;
    const cells = [seed, status, lastStep < 0 ? null : lastStep, error, ...keys.map((key) => finals[key])];
    yield csvLines([[...armCells(plan, arm), ...cells]]);
  }
}

export async function* summaryTable({ plan, digests }: SetResults): AsyncGenerator<string> {
  const keys = metricKeys(digests);
  yield header(plan, "metric", "seeds", "mean", "ci95_low", "ci95_high");
  for (const arm of plan.arms.keys()) {
    const own = runsOfArm(plan, arm).map(({ index }) => digests[index]);
    const rows = keys.flatMap((key) => {
      const values = own.map((digest) => finalOf(digest, key)).filter((value) => value !== null);
      const interval = meanInterval(values);
      if (!interval) return [];
      const ends = values.length > 1 ? [interval.low, interval.high] : [null, null];
      return [[...armCells(plan, arm), key, values.length, interval.mean, ...ends]];
    });
    yield csvLines(rows);
  }
}

/** What the map shows. */
export function outcomesTable(results: SetResults): string {
  const { plan, digests } = results;
  const rows = endedRuns(results).map(({ index, arm, seed }) => [
    ...armCells(plan, arm),
    seed,
    ENDINGS[digests[index]!.ending].name,
  ]);
  return header(plan, "seed", "outcome") + csvLines(rows);
}
