import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import * as z from "zod/mini";
import { isSettled, type RunRecord } from "../analysis/sweep/record";
import { TABLES } from "../analysis/sweep/tables";
import { InputError } from "../schema/errors";
import { checkVersion, opening, parseShape } from "../schema/parseExperiment";
import { commandOf, parseSweep, type Sweep, type SweepRun } from "../schema/sweepPlan";
import { writeWhole } from "./files";
import { onFile } from "./resume";

const VERSION = 1;
const MANIFEST = "sweep.json";
const SHARDS = "shards.txt";
const CONTENT = z.object({ version: z.int(), sweep: z.unknown() });
const OUR_NAMES = ["runs", "figures", SHARDS, ...Object.keys(TABLES)];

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
  async sweep(): Promise<Sweep | undefined> {
    const bytes = await this.read(MANIFEST);
    if (!bytes) return undefined;
    return opening(JSON.stringify(join(this.path, MANIFEST)), () => {
      let content: unknown;
      try {
        content = JSON.parse(new TextDecoder().decode(bytes));
      } catch {
        throw new InputError("It is not JSON.");
      }
      const { version, sweep } = parseShape(CONTENT, content);
      checkVersion(version, VERSION);
      return parseSweep(sweep);
    });
  }

  /** Makes the folder this sweep's, unless it is another's or the results would replace other files. */
  async claim(sweep: Sweep): Promise<void> {
    const names = await this.list(".");
    if (!(await this.sweep())) {
      const taken = names.find((name) => OUR_NAMES.includes(name));
      if (taken)
        throw new InputError(
          `${this.label} already has "${taken}" but is no sweep's folder; choose another --out.`,
        );
      await this.write(
        MANIFEST,
        `${JSON.stringify({ version: VERSION, command: commandOf(sweep), sweep }, null, 2)}\n`,
      );
    }
    const found = (await this.sweep())!;
    if (JSON.stringify(found) !== JSON.stringify(sweep)) {
      if (commandOf(found) === commandOf(sweep))
        throw new InputError(
          `${this.label} holds this sweep on another version of your own task, so choose another --out.`,
        );
      throw new InputError(
        `${this.label} holds a different sweep, so choose another --out. It was made by: ${commandOf(found)}`,
      );
    }
  }

  /** Into how many shards the sweep was last split. */
  async shards(): Promise<number | undefined> {
    return Number(String(await this.read(SHARDS))) || undefined;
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

  async load(run: SweepRun): Promise<RunRecord> {
    const settled = await this.read(this.runFile(run, true));
    const bytes = settled ?? (await this.read(this.runFile(run, false)));
    try {
      return JSON.parse(gunzipSync(bytes!).toString());
    } catch (cause) {
      const path = JSON.stringify(join(this.path, this.runFile(run, settled !== undefined)));
      throw new InputError(
        `${path} is damaged. Delete it and run the sweep again, which trains only that run.`,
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

  private read(name: string): Promise<Buffer | undefined> {
    const path = join(this.path, name);
    return onFile("read", path, () => readFile(path).catch(unlessAbsent));
  }

  private async list(name: string): Promise<string[]> {
    const path = join(this.path, name);
    return (await onFile("read", path, () => readdir(path).catch(unlessAbsent))) ?? [];
  }
}
