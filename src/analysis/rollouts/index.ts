// Finds template collapse in the text of a run's rollouts, with no model.
import { quote } from "../../config/errors";
import { diagnoseTrends, TrendTracker, type Finding } from "../diagnosis";
import { listed } from "../diagnosis/words";
import { describeFlaws } from "../read/flaws";
import type { Columns } from "./columns";
import { shownAmong } from "./describe";
import { excerptOf } from "./excerpts";
import { gramsOf } from "./grams";
import { ENOUGH_PROMPTS, poolsOf, reasons, type Pool } from "./pools";
import type { Excerpt, RolloutReport, RolloutStep, RolloutValues } from "./report";
import { stepsOf, type RolloutSeries } from "./series";
import { closeness, estimate } from "./similarity";
import { MAX_REPLIES, type RolloutStore, type StoredStep } from "./store";
import { templatesOf } from "./templates";
import { scaleOf, tiesOf } from "./ties";

export { describeRollouts, shownAmong } from "./describe";
export type { Pool } from "./pools";
export { holdsRollouts, isRollouts, RolloutFile } from "./files";
export { seriesAmong, type RolloutSeries } from "./series";
export { RolloutStore } from "./store";
export { type RolloutReport } from "./report";

const SHOWN_STEPS = 12;

export interface RolloutOptions {
  /** Given while the files may still grow. */
  readonly earlier?: Measurements;
  /** Told what share of the comparing is done, which follows the reading and takes longer. */
  readonly onProgress?: (share: number) => void;
  /** Further metrics of the replies that are compared, such as their MI under a model: by key, for each pool. */
  readonly measurePools?: (
    pools: readonly Pool[],
  ) => Promise<readonly (Record<string, number> | undefined)[]>;
}

function totalsOf(stored: StoredStep, scale: number): RolloutValues {
  const { replies, characters, rewarded, rewardSum } = stored;
  return {
    "text/length": characters / replies,
    ...(rewarded > 0 && { "reward/mean": rewardSum / rewarded }),
    ...tiesOf(stored, scale),
  };
}

function compare(step: number, pool: Pool | undefined): RolloutStep {
  if (!pool) return { step, values: {} };
  const grams = gramsOf(pool.groups.map(({ reasonings }) => reasonings));
  return {
    step,
    values: estimate(grams, closeness(grams)),
    ...(pool.from < step && { pooledFrom: pool.from }),
    templates: templatesOf(grams),
  };
}

/** What the diagnosis finds in the text alone. */
export function findingsIn(steps: readonly RolloutStep[]): Finding[] {
  const tracker = new TrendTracker();
  for (const { step, values } of steps) tracker.add({ step, metrics: values });
  const { findings } = diagnoseTrends(tracker.trends);
  return findings.filter(({ kind }) => kind === "input-independent" || kind === "identical-replies");
}

/** Evenly spaced pools from the first to the last, and those in which something began. */
function excerptsOf(pools: readonly Pool[], onsets: readonly number[]): Excerpt[] {
  const spaced = shownAmong(pools, SHOWN_STEPS);
  const early = new Set(pools[0].groups.map(({ id }) => id));
  const lasting = new Set(pools.at(-1)!.groups.flatMap(({ id }) => (early.has(id) ? id : [])));
  return pools
    .filter((pool) => spaced.includes(pool) || onsets.includes(pool.from))
    .map((pool) => excerptOf(pool, lasting));
}

function methodNotes(
  { limited, sampleSize, stride }: RolloutStore,
  pools: readonly Pool[],
  hasMatch: boolean,
): string[] {
  const pooled = pools.find(({ from, to }) => from < to);
  const limits = [
    stride > 1 && `one step in ${stride}`,
    limited.prompts && `${sampleSize.prompts} prompts a step`,
    limited.replies && `${MAX_REPLIES} replies a prompt`,
    limited.characters && `the first ${sampleSize.characters.toLocaleString("en")} characters of a reasoning`,
  ].filter((limit) => limit !== false);
  const isLone = pools.every(({ groups }) => groups[0].reasonings.length === 1);
  return [
    pooled &&
      `Steps with fewer than ${ENOUGH_PROMPTS} prompts were pooled for the estimates from text, such as steps ${pooled.from} to ${pooled.to}. In a pool, a drift in style can pass for dependence on the prompt.`,
    limits.length > 0 &&
      `The text was sampled: at most ${listed(limits)}. Rewards and ties count every reply.`,
    isLone &&
      "There is one reply a prompt, so text/match, text/within and ties cannot be told. text/across and the templates can: they show one fixed template, but not varied reasoning that ignores the prompt.",
    !isLone && !hasMatch && "No two prompts have several replies each, so text/match cannot be told.",
  ].filter((note) => typeof note === "string");
}

function rewardNote({ rewards, advantage }: Columns): string | undefined {
  const ties = advantage ? ` Ties and the filter go by ${quote(advantage)}.` : "";
  if (rewards.length === 0)
    return `No column of rewards was recognised; --map reward=COLUMN names one.${ties}`;
  if (!advantage) return undefined;
  const sum = rewards.length > 1 ? "the unweighted sum of " : "";
  return `The reward is ${sum}${rewards.map(quote).join(", ")}; --map reward=COLUMN names another.`;
}

function readingNotes(series: RolloutSeries, stored: readonly StoredStep[]): string[] {
  const notes = series.flatMap(({ file: { rows }, named }) => [
    rewardNote(rows.columns!),
    named === undefined &&
      rows.columns!.step === undefined &&
      "Neither a column nor a file's name gives the step, so the replies count as step 0; --map step=COLUMN names one.",
  ]);
  if (!reasons(stored))
    notes.push("The replies have no reasoning before their answers, so all their words are compared.");
  const flaws = describeFlaws(
    series.map(({ file }) => file.rows),
    true,
  );
  return [...new Set(notes), ...flaws].filter((note) => typeof note === "string");
}

/** What has been measured of a run's steps, so that a run that grows has only its new steps measured. */
export type Measurements = Map<number, { readonly of: string; readonly step: RolloutStep }>;

/** Measures the files of one run. */
export async function reportOnRollouts(
  series: RolloutSeries,
  store: RolloutStore,
  { onProgress, measurePools, earlier }: RolloutOptions = {},
): Promise<RolloutReport> {
  const stored = stepsOf(series, store);
  // A step that is still being written would pass for one of few prompts, or of one reply to each.
  if (earlier && stored.length > 1 && stored.at(-1)!.replies < stored.at(-2)!.replies) stored.pop();
  const pools = poolsOf(stored);
  const scale = scaleOf(stored);
  const poolAt = new Map(pools.map((pool) => [pool.to, pool]));
  const further = new Map((await measurePools?.(pools))?.map((values, index) => [pools[index].to, values]));
  const steps = stored.map((one, index) => {
    if (index % Math.ceil(stored.length / 100) === 0) onProgress?.(index / stored.length);
    const pool = poolAt.get(one.step);
    const [of, known] = [`${one.replies} ${one.characters} ${pool?.from}`, earlier?.get(one.step)];
    const step = known?.of === of ? known.step : compare(one.step, pool);
    earlier?.set(one.step, { of, step });
    Object.assign(step.values, totalsOf(one, scale), further.get(one.step));
    return step;
  });
  const hasMatch = steps.some(({ values }) => "text/match" in values);
  return {
    format: series[0].file.format,
    columns: series.at(-1)!.file.rows.names ?? [],
    replies: stored.reduce((sum, { replies }) => sum + replies, 0),
    notes: [...readingNotes(series, stored), ...methodNotes(store, pools, hasMatch)],
    steps,
    excerpts: excerptsOf(
      pools,
      findingsIn(steps).map(({ step }) => step),
    ),
  };
}
