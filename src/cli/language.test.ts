import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { loadModel } from "../api";
import { writeFolder } from "../hub/node";
import { TINY_RUN, tinyModelFolder } from "../hub/testing";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const SET = Object.entries(TINY_RUN).flatMap(([path, value]) => ["--set", `${path}=${value}`]);
const TRAIN = ["train", "--preset", "lm-unstaged", "--model", "tiny", ...SET];
let program, trained;

function run(args, threads = "1") {
  const env = { ...process.env, COLLAPSE_LAB_THREADS: threads };
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd: folder,
    encoding: "utf8",
    env,
  });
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
});

it("the adapter that it writes changes loadModel's numbers, and a new run starts from it", async () => {
  expect(readdirSync(join(folder, "adapter")).sort()).toEqual([
    "adapter_config.json",
    "adapter_model.safetensors",
  ]);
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

it("diagnose measures rollouts under the model", () => {
  expect(run(["diagnose", "rollouts", "--model", "tiny"])).toMatch(/measured under the given model/i);
});

it("bench times a step by phase, with twice the replies too", () => {
  const { step, doubled } = JSON.parse(run(["bench", "--model", "deep", "--json"]));
  expect([step.replies, doubled.replies]).toEqual([32, 64]);
  expect(doubled.gflop).toBeGreaterThan(1.5 * step.gflop);
});
