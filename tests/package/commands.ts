/** Runs a command of the manual, made short, and checks what it did. One that nothing here knows is a failure. */
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import Papa from "papaparse";
import { expect } from "vitest";
import { mockOpenEnv } from "../mockOpenEnv";
import { Desk, jsonLines, PROGRAM, type Ended } from "./desk";

/** A command as it was run. */
interface Done extends Ended {
  readonly desk: Desk;
  readonly args: readonly string[];
  /** The values of a flag, and the last of them. */
  all(flag: string): string[];
  one(flag: string): string | undefined;
}

interface Check {
  /** Flags that make it short, put after the page's own. */
  shorten?(given: Pick<Done, "all" | "one" | "args">): string[];
  check(done: Done): void | Promise<void>;
}

/** Every flag that has been run. */
export const FLAGS_RUN = new Set<string>();

const OURS =
  /^((?:[A-Z_]+=\S+ +)*)(?:npx collapse-lab|collapse-lab|npm run -s cli --) +([^|;&<>$`]*?)(?: +> *(\S+))?$/;
const SWITCHES = ["json", "list", "yes", "force", "watch", "serve", "help", "version"];
const TINY_BATCH = [
  "groups=2",
  "groupSize=2",
  "lm.maxTokens=6",
  "metrics.probePrompts=2",
  "metrics.validationSize=2",
];
/** A run of more steps than this is this many times shorter, and so are its changes. */
const SHRINK = 50;

const setting = (pairs: readonly string[]): string[] => pairs.flatMap((pair) => ["--set", pair]);
const rowsOf = (csv: string): Record<string, string>[] =>
  Papa.parse(csv.trim(), { header: true }).data as never;
const needsModel = (args: readonly string[]): boolean =>
  /\blm[-.]|--(model|adapter|data|openenv)|language-model|parity/.test(args.join(" "));

function flagsOf(args: readonly string[]): Pick<Done, "all" | "one" | "args"> {
  const names = args.flatMap((arg) => /^--([\w-]+)/.exec(arg)?.[1] ?? []);
  const kinds = names.map((name) => [
    name,
    { type: SWITCHES.includes(name) ? "boolean" : "string", multiple: true },
  ]);
  const { values } = parseArgs({
    args: [...args],
    options: Object.fromEntries(kinds),
    allowPositionals: true,
  });
  const all = (flag: string): string[] => ((values as Record<string, unknown[]>)[flag] ?? []).map(String);
  return { args, all, one: (flag) => all(flag).at(-1) };
}

function shrunk(args: readonly string[]): string[] {
  if (!/^(train|sweep)$/.test(args[0])) return [...args];
  const steps = flagsOf(args).one("steps");
  if (Number(steps) <= SHRINK && !needsModel(args)) return [...args];
  const less = (step: string): string => String(Math.ceil(Number(step) / SHRINK));
  return [...args, ...(steps ? [] : ["--steps", needsModel(args) ? "1" : "600"])].map((arg, place, all) =>
    /^--(steps|at|ramp|grid)$/.test(all[place - 1]) ? arg.replace(/(?<=^|^\d+:)\d+(?=:|$)/g, less) : arg,
  );
}

function checkTraining({ desk, stdout, all, one }: Done): void {
  const lines = jsonLines(stdout);
  const { experiment, recordings, backend } = JSON.parse(desk.read(one("out")!));
  const [{ history, checkpoints }] = recordings;
  const last = Number(one("steps"));
  expect([lines.at(-1)!.step, history.last, checkpoints[0].step]).toEqual([last, last, last]);
  expect(lines[0].step > 0).toBe(one("resume") !== undefined);
  expect(lines.at(-1)!["reward/mean"]).toBeTypeOf("number");

  expect(experiment).toMatchObject({
    preset: one("preset") ?? experiment.preset,
    seed: Number(one("seed") ?? 1),
  });
  expect(backend).toBe(one("backend") ?? "wasm");
  const { config, arms } = experiment;
  for (const [path, value] of new Map(all("set").map((pair) => pair.split(/=(.*)/s, 2) as [string, string])))
    expect(String(config[path]), path).toBe(value);
  const changes = arms[0].changes.map(({ step, path, value }: never) => `${step}:${path}=${value}`);
  expect(changes).toEqual(expect.arrayContaining(all("at")));
  for (const [, path, to] of all("ramp").map((ramp) => /:([^:]*)=.*:(.*)/.exec(ramp)!))
    expect(lines.findLast((line) => `setting/${path}` in line)![`setting/${path}`]).toBeCloseTo(
      Number(to),
      6,
    );

  // An environment with no name takes its file's.
  if (one("env") && one("env") !== `${config.env}.js`)
    expect(desk.read(one("env")!)).toContain(`"${config.env}"`);
  if (one("data")) expect(config["data.file"]).toBe(one("data"));
  if (one("test-data")) expect(config["data.testFile"]).toBe(one("test-data"));
  if (one("grader")) expect(config["data.grader"]).toBe(one("grader"));
  for (const [role, name] of all("column").map((pair) => pair.split("=")))
    expect(config[`data.${role}`]).toBe(name);
  if (one("reward"))
    expect(lines.at(-1)).toHaveProperty([`reward/term/${config["reward.functions"].split(" ")[0]}`]);
  if (one("openenv")) expect(config.env).toBe("openenv");
  if (one("levels")) expect(config["sokoban.levels"]).toContain("#");
  if (one("payoffs"))
    expect(config["bandit.arms"]).toContain(/^(\w+),.*\d/m.exec(desk.read(one("payoffs")!))![1]);
  for (const flag of ["model", "adapter"]) if (one(flag)) expect(config[`lm.${flag}`]).toBe(one(flag));
  if (one("rollouts")) expect(jsonLines(desk.read(one("rollouts")!, "0.jsonl"))[0]).toHaveProperty("output");
  if (one("adapter-out")) expect(desk.read(one("adapter-out")!, "adapter_config.json")).toContain('"LORA"');
}

/** Gives the finished runs of a sweep's folder. */
function runsIn(desk: Desk, folder: string): Record<string, string>[] {
  const runs = rowsOf(desk.read(folder, "runs.csv"));
  expect(new Set(runs.map(({ status }) => status))).toEqual(new Set(["finished"]));
  expect(desk.read(folder, "figures/curves.svg")).toContain("<path");
  return runs;
}

let unnamed = 0;

const CHECKS: Record<string, Check> = {
  train: {
    shorten: ({ one, args }) => [
      ...(one("out") ? [] : ["--out", `unnamed-${unnamed++}.json`]),
      ...(needsModel(args) && !one("resume") ? setting(TINY_BATCH) : []),
    ],
    check: checkTraining,
  },
  check: {
    shorten: ({ one, args }) => [
      ...(one("prompts") ? [] : ["--prompts", "4"]),
      ...(needsModel(args) ? setting(TINY_BATCH) : []),
    ],
    check({ stdout, one }) {
      if (one("json"))
        return expect(JSON.parse(stdout).prompts).toBeGreaterThanOrEqual(Number(one("prompts")));
      expect(stdout).toMatch(/^Carry a signal +\d+%.*to change|^Carry a signal +\d+%.*Change one/ms);
    },
  },
  eval: {
    shorten: ({ one }) => [...(one("limit") ? [] : ["--limit", "4"]), ...setting(["lm.maxTokens=6"])],
    check({ desk, stdout, one }) {
      if (one("out")) expect(jsonLines(desk.read(one("out")!))[0]).toHaveProperty("reply");
      if (one("json")) return expect(JSON.parse(stdout).success).toBeTypeOf("number");
      expect(stdout).toMatch(one("adapter") ? /^Paired difference +\S+ \(/m : /^Base model +\S+ \(/m);
      if (one("samples")) expect(stdout).toContain(`pass@${one("samples")}`);
    },
  },
  export: {
    check({ desk, one }) {
      const [to = "trl", folder = to] = [one("to"), one("out")];
      expect(desk.read(folder, "reward.py")).toContain("WEIGHTS = {\n");
      if (to === "verl") return expect(desk.read(folder, "train.parquet")).toMatch(/^PAR1/);
      expect(desk.read(folder, "train.py")).toContain('"lora_r": ');
      expect(jsonLines(desk.read(folder, "train.jsonl"))[0]).toHaveProperty("prompt");
    },
  },
  sweep: {
    shorten: ({ one, args }) =>
      one("merge") ? [] : ["--seeds", "2", "--steps", "2", ...(needsModel(args) ? setting(TINY_BATCH) : [])],
    check({ desk, stderr, all, one }) {
      if (one("shard")) return expect(stderr).toMatch(/Shard \d+ of \d+ has ended/);
      const runs = runsIn(desk, one("out") ?? one("merge") ?? "sweep");
      const arms = all("grid").reduce((count, axis) => count * axis.split(",").length, 1);
      if (!one("merge")) expect(runs).toHaveLength(2 * arms);
    },
  },
  compare: {
    // The whole suite takes minutes, so one short task stands in for it.
    shorten: ({ one }) => [
      ...["--seeds", "2"],
      ...(one("task") ? [] : ["--preset", one("preset") ?? "bandit-lock-in", "--steps", "2"]),
    ],
    check({ desk, stdout, all, one }) {
      const folder = one("out") ?? "compare";
      runsIn(desk, folder);
      const arms = new Set(rowsOf(desk.read(folder, "differences.csv")).map(({ arm }) => arm));
      expect(arms.size).toBe(all("arm").length);
      for (const text of [stdout, desk.read(folder, "figures/differences.svg")])
        for (const arm of arms) expect(text).toContain(arm);
      if (one("json")) expect(JSON.parse(stdout).differences).not.toEqual([]);
    },
  },
  reproduce: {
    shorten: ({ one, args }) =>
      one("list") ? [] : ["--seeds", "2", "--steps", "10", ...(needsModel(args) ? setting(TINY_BATCH) : [])],
    check({ desk, stdout, stderr, args, one }) {
      if (one("list")) return expect(stdout).toMatch(/^headline-demo /m);
      expect(stdout).toContain(`${args[1]}: inconclusive`);
      const figure = join(one("out") ?? "reproduced", /\S+\.svg/.exec(stderr)![0]);
      expect(desk.read(figure)).toContain("<svg");
      expect(desk.read(figure.replace(".svg", ".txt")).trim()).toBe(stdout.trim());
    },
  },
  diagnose: {
    check({ desk, stdout, all, one }) {
      if (one("html")) expect(desk.read(one("html")!)).toContain(one("baseline") ? "runs part" : "<svg");
      if (one("tensorboard"))
        expect(readdirSync(desk.at(one("tensorboard")!), { recursive: true }).join()).toContain("tfevents");
      if (one("fail-on")) return expect(stdout).toMatch(/stopped depending on the prompt|ignores the prompt/);
      if (one("json")) return expect(JSON.parse(stdout).runs[0].steps).not.toEqual([]);
      expect(stdout).toMatch(/\(\d+ steps?\b|Does the reasoning depend on the prompt/);
      if (one("figure")) expect(desk.read(one("figure")!)).toContain("<path");
      if (one("model")) expect(stdout).toMatch(/under the given model/i);
      if (all("map").some((pair) => pair.startsWith("reward"))) expect(stdout).toMatch(/^ +Reward /m);
    },
  },
  bench: {
    check: ({ stdout, one }) => expect(stdout).toMatch(one("model") ? /replies/ : /plain/i),
  },
};

/** Starts `serve` on a free port, for as long as `visit` takes. */
export async function serving(
  desk: Desk,
  args: string[],
  visit: (url: string) => Promise<void>,
): Promise<void> {
  const server = desk.start(PROGRAM, [...args, "--port", "0"]);
  FLAGS_RUN.add("--port");
  try {
    const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    await visit(/http\S+/.exec(line)![0]);
  } finally {
    server.kill();
  }
}

/** Runs the installed command with these arguments as they are, and checks it. */
export async function perform(desk: Desk, args: string[], env = {}): Promise<Ended> {
  const flags = flagsOf(args);
  for (const arg of args) if (arg.startsWith("--")) FLAGS_RUN.add(arg);
  if (args[0] === "serve") {
    await serving(desk, args, async (url) => {
      expect(await (await fetch(url)).text()).toContain("Collapse Lab");
      const { sources } = await (await fetch(`${url}environments.json`)).json();
      expect(sources.map(({ file }: never) => file)).toEqual([...flags.all("env"), ...flags.all("plugin")]);
    });
    return { status: 0, stdout: "", stderr: "" };
  }
  const ended = await desk.try(PROGRAM, args, env);
  // Dawn is not installed with the package, and a benchmark must not time WASM in its place.
  if (args[0] === "bench" && flags.one("backend") === "webgpu") {
    expect([ended.status, ended.stderr]).toEqual([1, expect.stringContaining("npm package webgpu")]);
    return ended;
  }
  // A watch ends only by a finding, so the logs that stand in for the reader's have one.
  expect(ended.status, ended.stderr).toBe(flags.one("fail-on") ? 3 : 0);
  if (flags.one("help")) expect(ended.stdout).toContain("Usage:");
  else await CHECKS[args[0]].check({ ...ended, ...flags, desk });
  return ended;
}

/** Stands in for Slurm: it runs the tasks of an array one after another, and makes do with two. */
const SBATCH = `#!/bin/bash
export SLURM_CPUS_PER_TASK=1
while [[ $1 == --* ]]; do [[ $1 == --array=* ]] && array=1; shift; done
if [[ -z $array ]]; then exec bash "$@"; fi
export SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=2 SLURM_ARRAY_TASK_COUNT=2
for task in 1 2; do SLURM_ARRAY_TASK_ID=$task bash "$@" --seeds 2 --steps 1 >&2 || exit 1; done
echo "7;cluster"`;

/** Commands for a checkout, which the package cannot run. They must name what is there. */
function checkInCheckout(command: string): boolean {
  const [, script, name] = /^npm (?:run (?:-s )?)?([\w:]+)(?: -- (.*))?/.exec(command) ?? [];
  // The tests stand in a package that was packed and installed so.
  if (/^(init|pack|install)$/.test(script)) return true;
  if (script) expect(JSON.parse(readFileSync("package.json", "utf8")).scripts).toHaveProperty([script]);
  const file = /^(?:node|bash|npx vitest run) (\S+\/\S+)/.exec(command)?.[1];
  if (file) expect(existsSync(file), file).toBe(true);
  if (script === "results" && name) {
    const source = readFileSync("experiments/results.ts", "utf8");
    for (const word of name.match(/\b[a-z]+\b/g) ?? []) expect(source).toContain(word);
  }
  return Boolean(script ?? file);
}

/** Does what a line of the manual says. */
export async function follow(desk: Desk, command: string): Promise<Ended | undefined> {
  if (command.includes("sbatch ")) {
    const cluster = new Desk();
    cluster.write("slurm/sbatch", SBATCH);
    await cluster.run("bash", ["-ec", `PATH=$PWD/slurm:$PATH\n${command}`]);
    expect(runsIn(cluster, /--merge (\S+)/.exec(command)![1]).length).toBeGreaterThan(2);
    return void FLAGS_RUN.add("--shard").add("--merge");
  }
  // `npm run test:export` runs these, since they need the real trainers.
  if (/^pip install "?trl\b/.test(command)) return;
  const [, exported] = /^(?:python|bash|accelerate launch) (\S+\/train\.(?:py|sh))\b/.exec(command) ?? [];
  if (exported) return void expect(desk.read(exported)).toContain("Collapse Lab");
  const [, variables, words, target] = OURS.exec(command) ?? [];
  if (!words && checkInCheckout(command)) return;
  if (!["serve", ...Object.keys(CHECKS)].includes(words?.split(" ")[0]))
    throw new Error(`No test knows this command: ${command}`);

  const { stdout: split } = await desk.run("bash", [
    "-c",
    `printf '%s\\0' ${words.replace(/\bNAME\b/, "path/to/model")}`,
  ]);
  const given = split.split("\0").slice(0, -1);
  const written = ["--out", "--rollouts", "--adapter-out", "--figure"];
  for (const [place, word] of given.entries()) if (!written.includes(given[place - 1])) desk.provide(word);
  const address = given.indexOf("--openenv") + 1;
  if (given.some((word, place) => place !== address && /^https?:/.test(word)))
    throw new Error(`No test knows this address: ${command}`);
  const server = address > 0 ? await mockOpenEnv() : undefined;
  const args = shrunk(server ? given.with(address, server.url) : given);
  const env = Object.fromEntries(
    variables
      .split(" ")
      .filter(Boolean)
      .map((pair) => pair.split("=")),
  );
  const ended = await perform(
    desk,
    [...args, ...(CHECKS[args[0]]?.shorten?.(flagsOf(args)) ?? [])],
    env,
  ).finally(server?.close);
  if (target && target !== "/dev/null") desk.write(target, ended.stdout);
  return ended;
}
