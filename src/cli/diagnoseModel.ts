// `diagnose --model`: RAGEN-2's cross-scoring of saved rollouts, under a model that the user names.
import { restorePrompt, restoreReasoning } from "../agents/language/savedPrompt";
import type { Log, ReadOptions } from "../analysis/logs/folder";
import { shownAmong, type Pool } from "../analysis/rollouts";
import { informationMetrics } from "../rl/information";
import { InputError } from "../schema/errors";
import { modelSettings, type ModelFlags } from "./modelFlags";
import { findScorer, type Scorer } from "../node/scorer";

/** Every reply is scored after every prompt, so the cost is the square of the first times the others. */
const SAMPLE = { prompts: 8, replies: 2, tokens: 64 };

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
    .flatMap(({ reasonings }, column) =>
      reasonings.slice(0, SAMPLE.replies).map((reasoning) => {
        return {
          column,
          tokens: tokenizer
            .encodeAfter(restoreReasoning(reasoning, texts[column]), texts[column])
            .slice(0, longest),
        };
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

/** Calls `read` with what measures the steps that the report shows. The weights are loaded once rollouts are found. */
export async function withModel(
  flags: ModelFlags,
  read: (options?: ReadOptions) => Promise<Log>,
): Promise<Log> {
  const { "lm.model": model, "lm.adapter": adapter } = modelSettings(flags);
  if (adapter && !model) throw new InputError("--adapter needs --model, the model that it was trained on.");
  if (!model) return read();
  const load = await findScorer(model, adapter);
  let scorer: Scorer | undefined;
  let anyMeasured = false;

  async function measureShown(pools: readonly Pool[]): Promise<Measured[]> {
    scorer ??= await load();
    const measured = new Map<Pool, Measured>();
    const shown = shownAmong(pools);
    for (const pool of shown) {
      console.error(`Scoring step ${pool.to} under the model (${measured.size + 1} of ${shown.length})…`);
      measured.set(pool, await measure(pool, scorer));
      anyMeasured ||= measured.get(pool) !== undefined;
    }
    return pools.map((pool) => measured.get(pool));
  }

  // The reader skips rollouts that raise an `InputError`, but the model's faults are not theirs.
  const measurePools = (pools: readonly Pool[]): Promise<Measured[]> =>
    measureShown(pools).catch((cause: Error) => Promise.reject(new Error(cause.message, { cause })));
  try {
    const log = await read({ measurePools, onProgress: undefined });
    const why = scorer ? "no step has two prompts and some reasoning" : "these files hold no rollouts";
    return anyMeasured ? log : { ...log, notes: [...log.notes, `--model has no effect, because ${why}.`] };
  } finally {
    scorer?.dispose();
  }
}
