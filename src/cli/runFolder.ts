/** A set of runs on disk, for `sweep`, `compare`, `reproduce` and the experiments. */
import { constants } from "node:buffer";
import { existsSync } from "node:fs";
import { mkdir, readFile, stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { version } from "../../package.json";
import type { OutputFile } from "../sweeps/results/outputs";
import { timeWarning } from "../sweeps/results/progress";
import { isSettled } from "../sweeps/results/record";
import { schedule, workersFor, type Pool } from "../sweeps/results/schedule";
import { parseRecord, type RunStore, type StoredRecord } from "../sweeps/results/stored";
import { contentHash } from "../node/outputs";
import { forgetJob } from "../node/recorder";
import { onFile, writeTogether, type Contents } from "../node/write";
import { parseWhole } from "../config/values";
import { InputError } from "../config/errors";
import { checkDepth } from "../formats/json";
import { jobOf, runName, runsHash, type Plan, type SweepRun } from "../sweeps/plan/runs";
import { registryOf } from "../config/registry";
import { modelFingerprint } from "../node/languageHost";
import { progressLine } from "./progress";
import { threads } from "./sweepPool";

/** A step takes about 2 kB of a record, so this leaves room for many metrics of the user's own. */
const RECORD_BYTES_A_STEP = 32_000;
const MAX_JOBS = 1024;

/** The value of `--jobs`. */
export function parseJobs(given: string | undefined): number | undefined {
  return given === undefined ? undefined : parseWhole("--jobs", given, 1, MAX_JOBS);
}

/** Nothing if there is no such file. A name that ends in `.gz` is unpacked. */
export async function readJson(path: string, megabytes: number): Promise<unknown> {
  if (!existsSync(path)) return undefined;
  const bytes = await onFile("read", path, async () => {
    const stats = await stat(path);
    if (!stats.isFile()) throw new InputError("It is not a file.");
    if (stats.size > megabytes * 1e6) throw new InputError(`It is larger than the limit of ${megabytes} MB.`);
    return readFile(path);
  });
  try {
    const text = path.endsWith(".gz") ? gunzipSync(bytes, { maxOutputLength: megabytes * 1e6 }) : bytes;
    return checkDepth(JSON.parse(new TextDecoder().decode(text)));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    const tooLarge = (cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    const fault = tooLarge ? `It unpacks to more than ${megabytes} MB.` : "It is cut short, or is not JSON.";
    throw new InputError(fault, { cause });
  }
}

/** The fingerprint of the model that each arm begins from, or "" for a policy of our own. */
export async function modelsOf({ arms }: Plan): Promise<string[]> {
  const models: string[] = [];
  for (const { config } of arms) models.push((await modelFingerprint(config)) ?? "");
  return models;
}

/** A run's record is `runs/NAME.json.gz`. Every file appears whole or not at all, so machines may share the folder. */
export class RunFolder<Of extends Plan = Plan> implements RunStore {
  constructor(
    readonly path: string,
    readonly plan: Of,
    private readonly nameOf = ({ index }: SweepRun): string => String(index).padStart(4, "0"),
  ) {}

  /** A folder for any number of plans. A run is named after all that decides it, so they share what they can. */
  static async shared(path: string, plan: Plan): Promise<RunFolder> {
    const models = await modelsOf(plan);
    return new RunFolder(path, plan, (run) => contentHash([version, models[run.arm], runsHash(plan, [run])]));
  }

  /** File names alone tell whether a run is settled, or has failed. */
  has(run: SweepRun, status: "settled" | "failed" = "settled"): boolean {
    return existsSync(join(this.path, this.fileOf(run, status)));
  }

  async load(run: SweepRun): Promise<StoredRecord | undefined> {
    const { steps } = this.plan.arms[run.arm];
    const most = Math.min(2e6 + steps * RECORD_BYTES_A_STEP, constants.MAX_STRING_LENGTH);
    const path = join(this.path, this.fileOf(run, this.has(run) ? "settled" : "failed"));
    try {
      const json = await readJson(path, Math.floor(most / 1e6));
      return json === undefined ? undefined : parseRecord(json, steps);
    } catch (cause) {
      const fault = (cause as Error).message.replace(/^[a-z]/, (letter) => letter.toUpperCase());
      throw new InputError(
        `${JSON.stringify(path)} cannot be used. ${fault} Delete it and run the command again, which trains only that run.`,
        { cause },
      );
    }
  }

  save(run: SweepRun, record: StoredRecord): Promise<void> {
    const bytes = gzipSync(JSON.stringify(record), { level: 1 });
    const failed = this.fileOf(run, "failed");
    return this.put(
      isSettled(record) ? { [this.fileOf(run, "settled")]: bytes, [failed]: undefined } : { [failed]: bytes },
    );
  }

  /** Writes all of these files or none, and removes those without contents. */
  async put(files: Record<string, Contents | undefined>): Promise<void> {
    const placed = Object.entries(files).map(
      ([name, contents]) => [join(this.path, name), contents] as const,
    );
    for (const folder of new Set(placed.map(([path]) => dirname(path))))
      await onFile("write to", folder, () => mkdir(folder, { recursive: true }));
    await writeTogether(placed, this.path);
  }

  write(files: readonly OutputFile[]): Promise<void> {
    return this.put(Object.fromEntries(files.map(({ name, make }) => [name, make()])));
  }

  /** Trains those of `runs` that have no result, or with `fresh` all of them, and gives how many failed. */
  async train(
    runs: readonly SweepRun[],
    { workers, signal, fresh }: Partial<Pick<Pool, "workers" | "signal">> & { fresh?: boolean },
  ): Promise<number> {
    const { plan, path } = this;
    const distinct = [...new Map(runs.map((run) => [this.nameOf(run), run])).values()];
    const waiting = distinct.filter((run) => fresh || !this.has(run));
    const done = distinct.length - waiting.length;
    console.error(`Runs to train: ${waiting.length}${done > 0 ? `, after ${done} already in ${path}` : ""}.`);
    const warning = timeWarning(plan, waiting);
    if (warning) console.error(warning);

    const unfinished = join(path, "unfinished");
    const line = progressLine(done, distinct.length);
    let failed = 0;
    const save: Pool["save"] = async (run, record) => {
      await this.save(run, record);
      if (isSettled(record)) await forgetJob(unfinished, jobOf(plan, run));
      else failed++;
      if (record.error !== undefined)
        line.say(`The run ${runName(plan, run)} ${record.status}. ${record.error}`);
    };
    workers = Math.min(workers ?? workersFor(plan, availableParallelism()), waiting.length);
    const spawn = threads(workers, unfinished, registryOf(plan.arms[0].config));
    await schedule(plan, waiting, { spawn, workers, signal, save, onProgress: line.show }).finally(
      line.clear,
    );
    if (signal?.aborted) console.error("Stopped. The same command goes on from here.");
    return failed;
  }

  private fileOf(run: SweepRun, status: "settled" | "failed"): string {
    return join("runs", `${this.nameOf(run)}${status === "failed" ? ".failed" : ""}.json.gz`);
  }
}

export function refuseFailures(failed: number, total: number): void {
  if (failed > 0)
    throw new Error(`${failed} of ${total} runs failed. Running the command again retries only those.`);
}
