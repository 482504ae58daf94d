// Logs for tests: one run's metrics, written as each trainer and service writes them.
import { readLog, type Log } from "./folder";
import type { Source } from "../read/input";
import type { Mapping } from "../read/cells";
import { reportOn, type RunReport } from "./report";

export type Logged = { readonly step: number; readonly data: Readonly<Record<string, number>> };

export const MI = "collapse_first_turn_sample/mi_seq_estimate";
export const ENTROPY = "collapse_first_turn_sample/conditional_entropy_est";

/** A metric's value at the start, then at even distances up to the end. */
type Path = readonly number[];

export const HEALTHY: Readonly<Record<string, Path>> = {
  "val-env/Sokoban/success": [0.1, 0.3, 0.38],
  "train/Sokoban/episodic_return": [-0.4, 2, 3.1],
  [MI]: [1.7, 1.9],
  "collapse_first_turn_sample/mi_upper_bound": [Math.log(8)],
  [ENTROPY]: [1.8, 1.6],
  "rollout/in_group_reward_std": [2.4, 2.8],
  "actor/grad_norm": [1.2, 1.5],
  "actor/entropy": [0.9, 0.7],
  "critic/score/mean": [1, 5],
  "timing_s/step": [31, 29],
};
export const COLLAPSED = {
  ...HEALTHY,
  "val-env/Sokoban/success": [0.1, 0.17, 0.15, 0.01],
  "train/Sokoban/episodic_return": [-0.4, 1.1, 0.8, -0.9],
  [MI]: [1.7, 1.4, 0.4, 0.2],
  [ENTROPY]: [1.8, 2.7],
};

function isDue(key: string, step: number): boolean {
  if (key.startsWith("val")) return step % 10 === 0;
  return step > 0 && (!key.startsWith("collapse") || step === 1 || step % 5 === 0);
}

/** A run on RAGEN's schedule, rounded to 3 decimals. */
export function ragenRun(paths: Readonly<Record<string, Path>>, steps = 200): Logged[] {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const entries = Object.entries(paths).map(([key, path]) => {
      const place = (step / steps) * (path.length - 1);
      const [from, to = from] = path.slice(Math.floor(place));
      return [key, Math.round(1000 * (from + (place % 1) * (to - from))) / 1000 + 0] as const;
    });
    return { step, data: Object.fromEntries(entries.filter(([key]) => isDue(key, step))) };
  });
}

const keysOf = (run: readonly Logged[]): string[] => [
  ...new Set(run.flatMap(({ data }) => Object.keys(data))),
];
const joined = (lines: readonly string[]): string => `${lines.join("\n")}\n`;

export function asConsole(run: readonly Logged[]): string {
  return joined(
    run.map(({ step, data }) => {
      const pairs = Object.entries(data).map(([key, value], index) =>
        index % 3 === 2 ? `${key}:np.float64(${value})` : `${key}:${value.toFixed(3)}`,
      );
      const noise = `The agent says: Step: 1 - push up\nTraining Progress: ${step}%|##  |\r`;
      return `${noise}\x1b[36m(TaskRunner pid=123)\x1b[0m ${[`step:${step}`, ...pairs].join(" - ")}`;
    }),
  );
}

export function asJsonLines(run: readonly Logged[]): string {
  return joined(run.map((line) => JSON.stringify(line)));
}

export function asHistory(run: readonly Logged[]): string {
  const keys = keysOf(run);
  const rows = run.map(({ step, data }, index) => [index, step, ...keys.map((key) => data[key])]);
  return joined([["", "_step", ...keys], ...rows].map((cells) => cells.join(",")));
}

/** As W&B saves it: all in quotes, and with no line break at the end. */
export function asPanel(runs: readonly (readonly [name: string, run: readonly Logged[]])[]): string {
  const columns = runs.flatMap(([name, run]) =>
    keysOf(run).flatMap((key) =>
      ["", "__MIN", "__MAX"].map((end) => ({ title: `${name} - ${key}${end}`, key, run })),
    ),
  );
  const rows = runs[0][1].map(({ step }) => [
    step,
    ...columns.map(({ key, run }) => run[step]?.data[key] ?? ""),
  ]);
  return [["Step", ...columns.map(({ title }) => title)], ...rows]
    .map((cells) => `"${cells.join('","')}"`)
    .join("\n");
}

/** A file that arrives in pieces of `size` bytes. */
export function sourceOf(name: string, contents: string | Uint8Array, size = 5000): Source {
  const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : new Uint8Array(contents);
  return {
    name,
    size: bytes.length,
    slice: async (start, end) => bytes.slice(start, end).buffer,
    async *stream() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    },
  };
}

/** Reads files, given by name. */
export function logOf(files: Readonly<Record<string, string | Uint8Array>>, mapping?: Mapping): Promise<Log> {
  const sources = Object.entries(files).map(([name, contents]) => sourceOf(name, contents));
  return readLog(sources, { mapping });
}

export function reportOf({ runs }: Log, index = 0): RunReport {
  return reportOn(runs[index]);
}

/** A run's steps as flat objects. */
export function stepsOf({ runs }: Log, index = 0): Record<string, number>[] {
  const run = runs[index];
  return Array.from(run.rows(), ({ step, values }) => {
    const entries = run.keys.map((key, place) => [key, values[place]] as const);
    return { step, ...Object.fromEntries(entries.filter(([, value]) => Number.isFinite(value))) };
  });
}
