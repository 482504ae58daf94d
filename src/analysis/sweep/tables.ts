import { runsOfArm, type Plan, type SweepRun } from "../../schema/sweeps/runs";
import { meanInterval } from "../figure/series";
import { csvLines } from "./csv";
import { OUTCOMES } from "./outcome";
import { finalOf, metricKeys, type Digests, type RunRecord } from "./record";

export interface Results {
  readonly plan: Plan;
  readonly digests: Digests;
  /** The whole record of a run that has a digest. Tables read one at a time, so a sweep need not fit in memory. */
  read(run: SweepRun): Promise<RunRecord>;
}

type Table = (results: Results) => AsyncGenerator<string>;

const ROWS_A_PART = 1000;

function armHeader({ columns }: Plan): string[] {
  return ["arm", ...columns];
}

function armCells({ arms }: Plan, arm: number): unknown[] {
  return [arms[arm].name, ...arms[arm].values];
}

/** Arm by arm, whatever order they were trained in. */
function endedRuns({ plan, digests }: Results): SweepRun[] {
  return plan.arms.flatMap((_, arm) => runsOfArm(plan, arm)).filter(({ index }) => digests[index]);
}

async function* steps(results: Results): ReturnType<Table> {
  const { plan, digests, read } = results;
  const keys = metricKeys(digests);
  yield csvLines([[...armHeader(plan), "seed", "step", ...keys]]);
  for (const run of endedRuns(results)) {
    const { lastStep, tracks } = await read(run);
    const head = [...armCells(plan, run.arm), run.seed];
    const rows = Array.from({ length: lastStep + 1 }, (_, step) => [...head, step, ...keys.map(() => null)]);
    keys.forEach((key, column) =>
      tracks[key]?.steps.forEach(
        (step, place) => (rows[step][head.length + 1 + column] = tracks[key].values[place]),
      ),
    );
    for (let first = 0; first < rows.length; first += ROWS_A_PART)
      yield csvLines(rows.slice(first, first + ROWS_A_PART));
  }
}

async function* runs(results: Results): ReturnType<Table> {
  const { plan, digests } = results;
  const keys = metricKeys(digests);
  yield csvLines([[...armHeader(plan), "seed", "status", "last_step", "error", ...keys]]);
  for (const { index, arm, seed } of endedRuns(results)) {
    const { status, lastStep, error, finals } = digests[index]!;
    const cells = [seed, status, lastStep < 0 ? null : lastStep, error, ...keys.map((key) => finals[key])];
    yield csvLines([[...armCells(plan, arm), ...cells]]);
  }
}

async function* summary({ plan, digests }: Results): ReturnType<Table> {
  const keys = metricKeys(digests);
  yield csvLines([[...armHeader(plan), "metric", "seeds", "mean", "ci95_low", "ci95_high"]]);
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

/** What the map shows: a row for each run. */
export async function* outcomesTable(results: Results): ReturnType<Table> {
  const { plan, digests } = results;
  const rows = endedRuns(results).map(({ index, arm, seed }) => [
    ...armCells(plan, arm),
    seed,
    OUTCOMES[digests[index]!.outcome].name,
  ]);
  yield csvLines([[...armHeader(plan), "seed", "outcome"], ...rows]);
}

/** Tidy tables, each in parts: a row for each run and step, for each run, and for each arm and metric. */
export const TABLES = { "steps.csv": steps, "runs.csv": runs, "summary.csv": summary } satisfies Record<
  string,
  Table
>;
