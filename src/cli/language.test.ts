import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { loadModel } from "../api";
import { writeFolder } from "../hub/node";
import { TINY_RUN, tinyModelFolder } from "../hub/testing";
import { readRunFile } from "../formats/runFile";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const SET = Object.entries(TINY_RUN).flatMap(([path, value]) => ["--set", `${path}=${value}`]);
const TRAIN = ["train", "--preset", "lm-unstaged", "--model", "tiny", ...SET];
let program, trained;

const there = (threads = "1") => ({
  cwd: folder,
  encoding: "utf8",
  env: { ...process.env, COLLAPSE_LAB_THREADS: threads },
});
const bytesOf = (...names) => names.map((name) => readFileSync(join(folder, name), "base64"));

function refusal(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], there());
  expect([status, stdout]).toEqual([1, ""]);
  return stderr;
}

function run(args, threads) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], there(threads));
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

beforeAll(async () => {
  program = await cli();
  await writeFolder(join(folder, "tiny"), await tinyModelFolder("qwen2"));
  await writeFolder(join(folder, "deep"), await tinyModelFolder("llama", { layers: 6 }));
  trained = run([...TRAIN, "--steps", "3", "--adapter-out", "adapter", "--rollouts", "rollouts"]).split("\n");
});
afterAll(() => rmSync(folder, { recursive: true }));

it("a run on other threads, and resumed from its file, gives the same lines", () => {
  const lines = [
    run([...TRAIN, "--steps", "1", "--out", "run.json"], "3"),
    run(["train", "--resume", "run.json", "--steps", "3"]),
  ];
  expect(lines.join("\n").split("\n")).toEqual(trained);
  // The page shows what it wrote from these, and need not train it again.
  const { history } = readRunFile(readFileSync(join(folder, "run.json"), "utf8")).recordings.get(0);
  expect([...history.records.keys()]).toEqual([0, 1]);
});

it("the adapter that it writes changes loadModel's numbers, and a new run starts from it", async () => {
  const scores = [];
  for (const adapter of [undefined, join(folder, "adapter")]) {
    const model = await loadModel(join(folder, "tiny"), { adapter });
    const whole = await model.logProbs("ab", "cde");
    expect(await model.logProbs("abc", "de")).toEqual(whole.slice(1));
    await expect(model.logProbs("", "a")).rejects.toThrow("The prompt is empty");
    scores.push(whole);
    model.dispose();
  }
  expect(scores[0]).toHaveLength(3);
  expect(scores[1]).not.toEqual(scores[0]);
  const entropy = (line) => JSON.parse(line)["probe/entropy"];
  expect(entropy(run([...TRAIN, "--steps", "0", "--adapter", "adapter"]))).not.toBe(entropy(trained[0]));
});

it("goes on after kill -9 by the same command, and ends with the same lines and files", async () => {
  const into = (name, steps) => [...TRAIN, "--steps", `${steps}`, "--adapter-out", name, "--rollouts", name];
  const child = spawn(process.execPath, [program, ...into("killed", 5000)], there());
  let printed = "";
  child.stdout.on("data", (text) => (printed += text).includes('"step":1,') && child.kill("SIGKILL"));
  await once(child, "close");
  // In place of waiting until the lock is stale.
  utimesSync(join(folder, "killed/.collapse-lab.lock"), 0, 0);

  const last = Math.max(...[...printed.matchAll(/"step":(\d+)/g)].map(([, step]) => step));
  const { stdout, stderr } = spawnSync(process.execPath, [program, ...into("killed", last + 2)], there());
  expect(Number(/Resuming after step (\d+)/.exec(stderr)[1])).toBeGreaterThanOrEqual(last - 1);
  const parsed = (text) => JSON.parse(`[${text.trim().split("\n")}]`);
  expect(parsed(stdout)).toEqual(parsed(run(into("whole", last + 2))));
  const filesOf = (name) => bytesOf(`${name}/adapter_model.safetensors`, `${name}/0.jsonl`);
  expect(filesOf("killed")).toEqual(filesOf("whole"));
  expect(readdirSync(join(folder, "killed")).filter((name) => /partial|lock/.test(name))).toEqual([]);
});

it("leaves a trained adapter and the model alone", () => {
  const files = ["adapter/adapter_model.safetensors", "tiny/model.safetensors"];
  const before = bytesOf(...files);
  expect(refusal(...TRAIN, "--seed", "2", "--adapter-out", "adapter")).toMatch(/adapter of another run/);
  expect(refusal(...TRAIN, "--steps", "1", "--adapter-out", "adapter")).toMatch(/this run up to step 3/);
  expect(refusal(...TRAIN, "--force", "--out", files[1])).toMatch(/would write into "tiny"/);
  expect(refusal(...TRAIN, "--force", "--adapter", "adapter", "--out", files[0])).toMatch(/into "adapter"/);
  expect(bytesOf(...files)).toEqual(before);

  // Another program has trained it further.
  cpSync(join(folder, "adapter"), join(folder, "further"), { recursive: true });
  writeFileSync(join(folder, "further/adapter_model.safetensors"), "other weights");
  expect(refusal(...TRAIN, "--steps", "4", "--adapter-out", "further")).toMatch(/adapter of another run/);
});

it("diagnose measures rollouts under the model", () => {
  expect(run(["diagnose", "rollouts", "--model", "tiny"])).toMatch(/measured under the given model/i);
  cpSync(join(folder, "adapter"), join(folder, "saved/checkpoint-0"), { recursive: true });
  const saved = [program, "diagnose", "rollouts", "--model", "tiny", "--adapter", "saved"];
  expect(spawnSync(process.execPath, saved, there()).stderr).toMatch(
    /Scoring step 0 under saved.checkpoint-0/,
  );
});

it("bench times a step by phase, with twice the replies too", () => {
  const { step, doubled } = JSON.parse(run(["bench", "--model", "deep", "--json"]));
  expect([step.replies, doubled.replies]).toEqual([32, 64]);
  expect(doubled.gflop).toBeGreaterThan(1.5 * step.gflop);
});
