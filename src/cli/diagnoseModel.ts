// `diagnose --model`: RAGEN-2's cross-scoring of saved rollouts, under a model that the user names.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { restorePrompt, restoreReasoning } from "../agents/language/savedPrompt";
import { printable } from "../analysis/logs/file";
import type { Source } from "../analysis/read/input";
import type { Log, ReadOptions } from "../analysis/logs/folder";
import { shownAmong, type Pool } from "../analysis/rollouts";
import { informationMetrics } from "../rl/information";
import { InputError } from "../config/errors";
import { sourcesAt } from "./diagnoseFiles";
import { modelSettings, type ModelFlags } from "./modelFlags";
import { findScorer, type Scorer } from "../node/scorer";

/** Every reply is scored after every prompt, so the cost is the square of the first times the others. */
const SAMPLE = { prompts: 8, replies: 2, tokens: 64 };

/** TRL's `checkpoint-50`, or verl's `global_step_50/actor/lora_adapter`. */
const CHECKPOINT = /^(.*(?:checkpoint|step|iter)[-_]?(\d+)(?:\/[^/]+){0,2})\/adapter_config\.json$/i;

type Measured = Record<string, number> | undefined;

async function measure(
  { groups }: Pool,
  { tokenizer, architecture, network, pacing }: Scorer,
): Promise<Measured> {
  const sample = groups.slice(0, SAMPLE.prompts);
  const texts = sample.map(({ prompt }) => restorePrompt(prompt, tokenizer));
  const longest = Math.min(SAMPLE.tokens, Math.floor(architecture.maxPositions / 2));
  const prompts = texts.map((text) => tokenizer.encode(text).slice(longest - architecture.maxPositions));
  const rows = sample
    .flatMap(({ reasonings, openings }, column) =>
      reasonings.slice(0, SAMPLE.replies).map((reasoning, at) => {
        const written = restoreReasoning(reasoning && openings[at] + reasoning, texts[column]);
        return { column, tokens: tokenizer.encodeAfter(written, texts[column]).slice(0, longest) };
      }),
    )
    .filter(({ tokens }) => tokens.length > 0);
  if (prompts.length < 2 || rows.length === 0) return undefined;
  const { metrics } = informationMetrics({
    logProbSum: await network.crossScore(prompts, rows, pacing),
    lengths: rows.map(({ tokens }) => tokens.length),
    rowColumn: rows.map(({ column }) => column),
    columnPrompt: prompts.map(String),
  })!;
  return {
    "model/mi": metrics.mi_seq_estimate,
    "model/mi_ceiling": metrics.mi_upper_bound,
    "model/retrieval": metrics.retrieval_accuracy,
  };
}

/** By step, the folders of LoRA adapters among these files that are named after one, as `checkpoint-50` is. */
function checkpointsAmong(files: readonly Source[]): Map<number, string> {
  const found = files.flatMap(({ name }) => {
    const [, folder, step] = CHECKPOINT.exec(name) ?? [];
    return folder ? [[Number(step), folder] as const] : [];
  });
  const checkpoints = new Map(found);
  if (checkpoints.size === found.length) return checkpoints;
  throw new InputError(
    "Several LoRA checkpoints are of one step. Name the folder of one run's with --adapter.",
  );
}

/** A step's replies are written before its update, so the checkpoint before it is theirs, and its own is one update on. */
function checkpointOf({ from, to }: Pool, checkpoints: ReadonlyMap<number, string>): string | undefined {
  const within = [...checkpoints.keys()].filter((step) => step >= from - 1 && step <= to);
  return checkpoints.get(within.includes(to - 1) ? to - 1 : Math.max(...within));
}

/** Calls `read` with what measures the steps that the report shows. The weights are loaded once rollouts are found. */
export async function withModel(
  flags: ModelFlags,
  logs: readonly Source[],
  read: (options?: ReadOptions) => Promise<Log>,
): Promise<Log> {
  const { "lm.model": model, "lm.adapter": given } = modelSettings(flags);
  if (given && !model) throw new InputError("--adapter needs --model, the model that it was trained on.");
  if (!model) return read();
  const isOne = given !== undefined && existsSync(join(given, "adapter_config.json"));
  const checkpoints = checkpointsAmong(isOne ? [] : given ? await sourcesAt([given]).catch(() => []) : logs);
  const adapterOf = (pool: Pool): string | undefined =>
    checkpoints.size > 0 ? checkpointOf(pool, checkpoints) : given;
  await findScorer(model, [...checkpoints.values()][0] ?? given);
  let loaded: { adapter?: string; scorer: Scorer } | undefined;
  let why: string | undefined = "these files hold no rollouts";

  async function measurePools(pools: readonly Pool[]): Promise<Measured[]> {
    const measured = new Map<Pool, Measured>();
    const shown = shownAmong(pools.filter((pool) => checkpoints.size === 0 || adapterOf(pool))).filter(
      Boolean,
    );
    why &&=
      shown.length > 0
        ? "no step has two prompts and some reasoning"
        : "no checkpoint is of a step that has rollouts";
    for (const pool of shown) {
      const adapter = adapterOf(pool);
      if (!loaded || loaded.adapter !== adapter) {
        loaded?.scorer.dispose();
        loaded = undefined;
        loaded = { adapter, scorer: await (await findScorer(model, adapter))() };
      }
      const under = checkpoints.size > 0 ? printable(adapter!) : "the model";
      console.error(`Scoring step ${pool.to} under ${under} (${measured.size + 1} of ${shown.length})…`);
      measured.set(pool, await measure(pool, loaded.scorer));
      if (measured.get(pool)) why = undefined;
    }
    return pools.map((pool) => measured.get(pool));
  }

  try {
    const log = await read({ measurePools, onProgress: undefined });
    return why ? { ...log, notes: [...log.notes, `--model has no effect, because ${why}.`] } : log;
  } finally {
    loaded?.scorer.dispose();
  }
}
