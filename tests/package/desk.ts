/** A user's folder beside the installed package, with the files that the manual takes for granted. */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { offeredModel } from "../../src/hub/catalogue";
import { tinyModelFolder } from "../../src/hub/testing";
import { DEFAULTS } from "../../src/config";

const HOME = process.env.USER_FOLDER!;
export const INSTALLED = join(HOME, "node_modules/collapse-lab");
export const PROGRAM = join(HOME, "node_modules/.bin/collapse-lab");

/** A tiny random model lies in the Hub's cache under the default model's name, so nothing is downloaded. */
const MODEL = DEFAULTS["lm.model"];
const SNAPSHOT = join(
  HOME,
  `hub/models--${MODEL.replace("/", "--")}/snapshots/${offeredModel(MODEL)!.revision}`,
);
mkdirSync(SNAPSHOT, { recursive: true });
for (const [name, bytes] of Object.entries(await tinyModelFolder("llama", { layers: 6, maxPositions: 8192 })))
  writeFileSync(join(SNAPSHOT, name), bytes);

const ENV = {
  ...process.env,
  PATH: `${dirname(PROGRAM)}:${process.env.PATH}`,
  HF_HUB_CACHE: join(HOME, "hub"),
  HF_HUB_OFFLINE: "1",
  XDG_CACHE_HOME: join(HOME, "cache"),
  COLLAPSE_LAB_CACHE: "",
  COLLAPSE_LAB_MODELS: "",
  COLLAPSE_LAB_THREADS: "1",
};

const example = (name: string): string => join(INSTALLED, "examples", name);
const log = (): string => readFileSync(example("logs/ragen-bandit-ppo.csv"), "utf8");
const rollouts = (): Record<string, unknown>[] =>
  jsonLines(gunzipSync(readFileSync(example("logs/lab-rollouts.jsonl.gz"))).toString());
const asLines = (rows: readonly unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

const sums = (from: number): string =>
  asLines([0, 1, 2, 3, 4, 5].map((n) => ({ question: `What is ${from} + ${n}?`, answer: from + n })));

/** Stand-ins for the reader's own files. Those of `examples` need none. */
const OWN_FILES: Record<string, (desk: Desk, name: string) => void> = {
  "path/to/model": (desk, name) => cpSync(SNAPSHOT, desk.at(name), { recursive: true }),
  "path/to/your/run": (desk, name) => desk.write(`${name}/log.csv`, log()),
  "runs/today": (desk, name) => cpSync(example("logs/ragen2-no-filter.csv"), desk.at(name, "log.csv")),
  "problems.jsonl": (desk, name) => desk.write(name, sums(2)),
  "test.jsonl": (desk, name) => desk.write(name, sums(3)),
  "scores.csv": (desk, name) => desk.write(name, log().replace("reward/mean", "pts")),
  "train.log"(desk, name) {
    const rows = log()
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => row.split(","));
    const lines = rows.map(([step, reward]) => `step:${step} - critic/rewards/mean:${reward}\n`);
    desk.write(name, lines.join(""));
  },
  rollouts: (desk, name) => desk.write(`${name}/0.jsonl`, asLines(rollouts().slice(0, 32))),
  "samples.jsonl"(desk, name) {
    const renamed = rollouts().map(({ step, input, output, score }) => ({
      step,
      task: input,
      text: output,
      info: { total: score },
    }));
    desk.write(name, asLines(renamed));
  },
};

export function jsonLines<Row = Record<string, number>>(text: string): Row[] {
  return JSON.parse(`[${text.trim().split("\n")}]`);
}

export interface Ended {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export class Desk {
  readonly folder = mkdtempSync(join(HOME, "desk-"));

  constructor() {
    cpSync(example(""), this.at("examples"), { recursive: true });
    cpSync(join(INSTALLED, "docs/sweep.sbatch"), this.at("sweep.sbatch"));
  }

  at = (...names: string[]): string => join(this.folder, ...names);
  read = (...names: string[]): string => readFileSync(this.at(...names), "utf8");

  write(name: string, text: string): void {
    mkdirSync(dirname(this.at(name)), { recursive: true });
    writeFileSync(this.at(name), text, { mode: 0o755 });
  }

  /** Lays out a file that an example reads and that no earlier one has made. */
  provide(name: string): void {
    if (existsSync(this.at(name))) return;
    if (Object.hasOwn(OWN_FILES, name)) OWN_FILES[name](this, name);
    else if (/\.\w+$/.test(name) && existsSync(example(name))) cpSync(example(name), this.at(name));
  }

  start(program: string, args: readonly string[], env = {}): ChildProcessWithoutNullStreams {
    return spawn(program, args, { cwd: this.folder, env: { ...ENV, ...env }, timeout: 240_000 });
  }

  async try(program: string, args: readonly string[], env = {}): Promise<Ended> {
    const child = this.start(program, args, env);
    child.stdin.end();
    const text = async (stream: typeof child.stdout): Promise<string> =>
      (await stream.setEncoding("utf8").toArray()).join("");
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }

  /** It must succeed. */
  async run(program: string, args: readonly string[], env = {}): Promise<Ended> {
    const ended = await this.try(program, args, env);
    if (ended.status !== 0) throw new Error(`${args.join(" ")} ended with ${ended.status}:\n${ended.stderr}`);
    return ended;
  }
}
