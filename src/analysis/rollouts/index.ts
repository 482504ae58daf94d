// Finds template collapse in the text of a run's rollouts, with no model.
import { diagnose, type Finding } from "../diagnosis";
import type { InputFile } from "../read/input";
import type { Mapping } from "../read/cells";
import { excerptOf } from "./excerpts";
import { gramsOf } from "./grams";
import { ENOUGH_PROMPTS, poolsOf, type Pool } from "./pools";
import { readInto } from "./read";
import type { Excerpt, RolloutReport, RolloutStep } from "./report";
import { closeness, estimate } from "./similarity";
import { MAX_REPLIES, RolloutStore, type StoredStep } from "./store";
import { templatesOf } from "./templates";
import { scaleOf, tiesOf } from "./ties";

export { describeRollouts, shownAmong } from "./describe";
export type { Pool } from "./pools";
export { isRollouts, seriesAmong } from "./files";
export { type RolloutReport } from "./report";

const SHOWN_STEPS = 12;

export interface RolloutOptions {
  readonly map?: Mapping;
  /** Told what share of the comparing is done, which follows the reading and takes longer. */
  readonly onProgress?: (share: number) => void;
  /** Further metrics of the replies that are compared, such as their MI under a model: by key, for each pool. */
  readonly measurePools?: (
    pools: readonly Pool[],
  ) => Promise<readonly (Record<string, number> | undefined)[]>;
}

function measure(stored: StoredStep, pool: Pool | undefined, scale: number): RolloutStep {
  const { step, replies, characters, rewarded, rewardSum } = stored;
  const values = {
    "text/length": characters / replies,
    ...(rewarded > 0 && { "reward/mean": rewardSum / rewarded }),
    ...tiesOf(stored, scale),
  };
  if (!pool) return { step, values };
  const grams = gramsOf(pool.groups.map(({ reasonings }) => reasonings));
  return {
    step,
    values: { ...estimate(grams, closeness(grams)), ...values },
    ...(pool.from < step && { pooledFrom: pool.from }),
    templates: templatesOf(grams),
  };
}

/** What the diagnosis finds in the text alone. */
export function findingsIn(steps: readonly RolloutStep[]): Finding[] {
  const { findings } = diagnose(steps.map(({ step, values }) => ({ step, metrics: values })));
  return findings.filter(({ kind }) => kind === "input-independent" || kind === "identical-replies");
}

/** Evenly spaced pools from the first to the last, and those in which something began. */
function excerptsOf(pools: readonly Pool[], onsets: readonly number[]): Excerpt[] {
  const spaced = Array.from({ length: SHOWN_STEPS }, (_, n) =>
    Math.round((n * (pools.length - 1)) / (SHOWN_STEPS - 1)),
  );
  const early = new Set(pools[0].groups.map(({ id }) => id));
  const lasting = new Set(pools.at(-1)!.groups.flatMap(({ id }) => (early.has(id) ? id : [])));
  return pools
    .filter(({ from }, index) => spaced.includes(index) || onsets.includes(from))
    .map((pool) => excerptOf(pool, lasting));
}

function methodNotes(
  { limited, sampleSize }: RolloutStore,
  pools: readonly Pool[],
  hasMatch: boolean,
): string[] {
  const pooled = pools.find(({ from, to }) => from < to);
  const limits = [
    limited.prompts && `${sampleSize.prompts} prompts a step`,
    limited.replies && `${MAX_REPLIES} replies a prompt`,
    limited.characters && `the first ${sampleSize.characters.toLocaleString("en")} characters of a reasoning`,
  ].filter((limit) => limit !== false);
  const isLone = pools.every(({ groups }) => groups[0].reasonings.length === 1);
  return [
    pooled &&
      `Steps with fewer than ${ENOUGH_PROMPTS} prompts were pooled for the estimates from text, such as steps ${pooled.from} to ${pooled.to}. In a pool, a drift in style can pass for dependence on the prompt.`,
    limits.length > 0 &&
      `The text was sampled: at most ${new Intl.ListFormat("en").format(limits)}. Rewards and ties count every reply.`,
    isLone &&
      "There is one reply a prompt, so text/match, text/within and ties cannot be told. text/across and the templates can: they show one fixed template, but not varied reasoning that ignores the prompt.",
    !isLone && !hasMatch && "No two prompts have several replies each, so text/match cannot be told.",
  ].filter((note) => typeof note === "string");
}

/** Reads the files of one run. */
export async function readRollouts(
  files: readonly InputFile[],
  { map = {}, onProgress, measurePools }: RolloutOptions = {},
): Promise<RolloutReport> {
  const store = new RolloutStore();
  const { format, columns, notes } = await readInto(store, files, map);
  const stored = store.steps();
  const pools = poolsOf(stored);
  const scale = scaleOf(stored);
  const poolAt = new Map(pools.map((pool) => [pool.to, pool]));
  const further = new Map((await measurePools?.(pools))?.map((values, index) => [pools[index].to, values]));
  const steps = stored.map((step, index) => {
    if (index % Math.ceil(stored.length / 100) === 0) onProgress?.(index / stored.length);
    const measured = measure(step, poolAt.get(step.step), scale);
    return { ...measured, values: { ...measured.values, ...further.get(step.step) } };
  });
  const hasMatch = steps.some(({ values }) => "text/match" in values);
  return {
    format,
    columns,
    replies: stored.reduce((sum, { replies }) => sum + replies, 0),
    notes: [...notes, ...methodNotes(store, pools, hasMatch)],
    steps,
    excerpts: excerptsOf(
      pools,
      findingsIn(steps).map(({ step }) => step),
    ),
  };
}
