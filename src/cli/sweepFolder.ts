import { constants } from "node:buffer";
import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import * as z from "zod/mini";
import { TABLE_NAMES } from "../analysis/sweep/outputs";
import { isSettled, parseRecord, type RunRecord } from "../analysis/sweep/record";
import { InputError } from "../schema/errors";
import { checkDepth } from "../schema/formats/json";
import { checkVersion, opening, parseShape } from "../schema/formats/parseExperiment";
import { commandOf, isComparison, parseStudy, type Study } from "../schema/sweeps/study";
import { MAX_RUNS, type Plan, type SweepRun } from "../schema/sweeps/runs";
import { writeWhole } from "../node/files";
import { onFile } from "./resume";

/** The second version added comparisons. A sweep is still written as the first. */
const VERSIONS = { sweep: 1, comparison: 2 };
const MANIFEST = "sweep.json";
const SHARDS = "shards.txt";
const CONTENT = z.object({ version: z.int(), sweep: z.unknown() });
const OUR_NAMES = ["runs", "figures", SHARDS, ...TABLE_NAMES];

/** The manifest may hold the user's own levels and arms. */
const MANIFEST_MEGABYTES = 20;
/** A step takes about 2 kB of a record, so this leaves room for many metrics of the user's own. */
const RECORD_BYTES_A_STEP = 32_000;

function recordMegabytes(steps: number): number {
  return Math.floor(Math.min(2e6 + steps * RECORD_BYTES_A_STEP, constants.MAX_STRING_LENGTH) / 1e6);
}

function inflated(bytes: Uint8Array, megabytes: number): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: megabytes * 1e6 });
  } catch (cause) {
    const tooLarge = (cause as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    const fault = tooLarge
      ? `It unpacks to more than ${megabytes} MB, the limit for this sweep's runs.`
      : "It is not a whole gzip file.";
    throw new InputError(fault, { cause });
  }
}

function jsonIn(bytes: Uint8Array): unknown {
  try {
    return checkDepth(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    throw error instanceof SyntaxError ? new InputError("It is not JSON.", { cause: error }) : error;
  }
}

function unlessAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** A sweep on disk. Every file appears whole or not at all, and shards may share the folder. */
export class SweepFolder {
  private readonly label: string;

  constructor(readonly path: string) {
    if (path.trim() === "") throw new InputError("The name of the sweep's folder is empty.");
    this.label = JSON.stringify(path);
  }

  async write(name: string, contents: string | Uint8Array | AsyncIterable<string>): Promise<void> {
    const path = join(this.path, name);
    await onFile("write", path, async () => {
      await mkdir(dirname(path), { recursive: true });
      await writeWhole(path, contents, this.path);
    });
  }

  /** The sweep that the folder belongs to, if any. */
  async sweep(): Promise<Study | undefined> {
    const bytes = await this.read(MANIFEST, MANIFEST_MEGABYTES);
    if (!bytes) return undefined;
    return opening(JSON.stringify(join(this.path, MANIFEST)), () => {
      const { version, sweep } = parseShape(CONTENT, jsonIn(bytes));
      checkVersion(version, VERSIONS.comparison);
      return parseStudy(sweep);
    });
  }

  /** Makes the folder this sweep's, unless it is another's or the results would replace other files. */
  async claim(sweep: Study): Promise<void> {
    const names = await this.list(".");
    if (!(await this.sweep())) {
      const taken = names.find((name) => OUR_NAMES.includes(name));
      if (taken)
        throw new InputError(
          `${this.label} already has "${taken}" but is no sweep's folder; choose another --out.`,
        );
      const version = isComparison(sweep) ? VERSIONS.comparison : VERSIONS.sweep;
      await this.write(
        MANIFEST,
        `${JSON.stringify({ version, command: commandOf(sweep), sweep }, null, 2)}\n`,
      );
    }
    const found = (await this.sweep())!;
    if (JSON.stringify(found) !== JSON.stringify(sweep)) {
      if (commandOf(found) === commandOf(sweep))
        throw new InputError(
          `${this.label} holds this sweep on another version of your own task or module, so choose another --out.`,
        );
      throw new InputError(
        `${this.label} holds a different sweep, so choose another --out. It was made by: ${commandOf(found)}`,
      );
    }
  }

  /** Into how many shards the sweep was last split. */
  async shards(): Promise<number | undefined> {
    const count = Number(String(await this.read(SHARDS, 1)));
    return Number.isInteger(count) && count >= 1 && count <= MAX_RUNS ? count : undefined;
  }

  noteShards(count: number): Promise<void> {
    return this.write(SHARDS, `${count}\n`);
  }

  /** The runs that have a record, by index, and whether each is settled. File names alone tell. */
  async stored(): Promise<Map<number, boolean>> {
    const runs = new Map<number, boolean>();
    for (const name of await this.list("runs")) {
      const [, index, failed] = /^(\d{4})(\.failed)?\.json\.gz$/.exec(name) ?? [];
      if (index) runs.set(Number(index), !failed || runs.get(Number(index)) === true);
    }
    return runs;
  }

  async save(run: SweepRun, record: RunRecord): Promise<void> {
    await this.write(this.runFile(run, isSettled(record)), gzipSync(JSON.stringify(record), { level: 1 }));
    if (isSettled(record)) await rm(join(this.path, this.runFile(run, false)), { force: true });
  }

  async load({ arms }: Plan, run: SweepRun): Promise<RunRecord> {
    const { steps } = arms[run.arm];
    const megabytes = recordMegabytes(steps);
    const settled = await this.read(this.runFile(run, true), megabytes);
    const bytes = settled ?? (await this.read(this.runFile(run, false), megabytes));
    const path = JSON.stringify(join(this.path, this.runFile(run, settled !== undefined || !bytes)));
    if (!bytes) throw new InputError(`${path} has gone. Run the sweep again, which trains only that run.`);
    try {
      return parseRecord(jsonIn(inflated(bytes, megabytes)), steps);
    } catch (cause) {
      const fault = (cause as Error).message.replace(/^[a-z]/, (letter) => letter.toUpperCase());
      throw new InputError(
        `${path} is damaged. ${fault} Delete it and run the sweep again, which trains only that run.`,
        { cause },
      );
    }
  }

  /** Removes what killed processes left half written before this one began. */
  async tidy(): Promise<void> {
    for (const name of await this.list(".")) {
      if (!/^\.[\da-f-]{36}\.partial$/.test(name)) continue;
      const path = join(this.path, name);
      const stats = await stat(path).catch(unlessAbsent);
      if (stats && stats.mtimeMs < performance.timeOrigin) await rm(path, { force: true });
    }
  }

  private runFile({ index }: SweepRun, settled: boolean): string {
    return join("runs", `${String(index).padStart(4, "0")}${settled ? "" : ".failed"}.json.gz`);
  }

  private read(name: string, megabytes: number): Promise<Buffer | undefined> {
    const path = join(this.path, name);
    return onFile("read", path, async () => {
      const stats = await stat(path).catch(unlessAbsent);
      if (!stats) return undefined;
      const fault = !stats.isFile()
        ? "is not a file"
        : stats.size > megabytes * 1e6 && `is larger than the limit of ${megabytes} MB`;
      if (fault)
        throw new InputError(`${JSON.stringify(path)} ${fault}. Move it away, and run the sweep again.`);
      return readFile(path);
    });
  }

  private async list(name: string): Promise<string[]> {
    const path = join(this.path, name);
    return (await onFile("read", path, () => readdir(path).catch(unlessAbsent))) ?? [];
  }
}
