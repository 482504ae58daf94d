/**
 * Exported runs under the real trainers, on a tiny model: `npm run test:export`. It needs a Python with `trl[peft]`, and
 * for verl `hydra-core` and `pip install --no-deps verl`. COLLAPSE_LAB_PYTHON names that Python.
 */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { afterAll, beforeAll, expect, it } from "vitest";
import { diskFolder } from "../../src/hub/disk";
import { writeFolder } from "../../src/hub/node";
import { readSafetensors } from "../../src/hub/safetensors";
import { tinyModelFolder } from "../../src/hub/testing";

const PYTHON = process.env.COLLAPSE_LAB_PYTHON || "python3";
const MODEL = `it's a "\${tiny}" $(model)`;
const INSTRUCTION = `Say """it""" \\n {now} $(please)`;
const ROWS = ["cat", "oak", "dog", "élm", "hen", "fir", "pig", "yew"].map((word, i) => ({
  question: `What's "${word}"?`,
  answer: i % 2 ? "tree" : "beast",
  size: i % 3 ? i : String(i),
}));
const FILES = {
  "rows.jsonl": ROWS.map((row) => `${JSON.stringify(row)}\n`).join(""),
  "helper.py": "def spaces(text):\n    return text.count(' ')\n",
  "own.py": `from helper import spaces
async def spread(prompts, completions, size, **_):
    return [spaces(prompt) + len(reply.encode()) / 4 + float(each) for prompt, reply, each in zip(prompts, completions, size)]`,
  "short.js":
    "export default ({ prompt, completion, answer }) => completion.length < 3 && prompt > answer[0].toUpperCase();",
};

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const read = (name: string): string => readFileSync(join(folder, name), "utf8");

function run(program: string, args: string[], env = {}): string {
  const all = {
    ...process.env,
    COLLAPSE_LAB_THREADS: "1",
    HF_HOME: join(folder, "cache"),
    HF_HUB_OFFLINE: "1",
    ...env,
  };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: "utf8", env: all });
  expect(status, stderr).toBe(0);
  return stdout;
}

const lab = (line: string, ...more: string[]): string =>
  run(process.execPath, [resolve("dist/cli.js"), ...line.split(" "), ...more]);

async function shapesIn(adapter: string): Promise<Record<string, readonly number[]>> {
  const tensors = await readSafetensors(await diskFolder(join(folder, adapter)), "adapter_model.safetensors");
  return Object.fromEntries([...tensors].map(([name, { shape }]) => [name, shape]));
}

beforeAll(async () => {
  await writeFolder(join(folder, MODEL), await tinyModelFolder("llama", { layers: 3, maxPositions: 2048 }));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const settings = [
    "groups=3",
    "groupSize=2",
    "lm.trainedBlocks=2",
    "lm.rank=2",
    "lm.maxTokens=6",
    "learningRate=0.004",
  ];
  const more = [
    "formatPenalty=0.5",
    "reward.weights=1 0.5 2",
    "metrics.probePrompts=2",
    `lm.instruction=${INSTRUCTION}`,
  ];
  lab(
    "train --data rows.jsonl --reward built-in --reward own.py --reward short.js --steps 1 --out run.json --rollouts rollouts",
    ...["--model", MODEL, ...[...settings, ...more].flatMap((pair) => ["--set", pair])],
  );
});
afterAll(() => rmSync(folder, { recursive: true }));

it("TRL trains the same adapter on the same prompts and rewards, and the lab reads the result", async () => {
  lab("export run.json --to trl --out trl");
  run(PYTHON, ["trl/train.py", "--max_steps", "2", "--log_completions"]);
  const { log_history: steps } = JSON.parse(read("trl/output/checkpoint-2/trainer_state.json"));
  expect(steps.map(({ learning_rate }: never) => learning_rate)).toEqual([0.004, 0.004]);
  expect(steps[0].grad_norm).toBeGreaterThan(0);
  expect(await shapesIn("trl/output")).toEqual(await shapesIn("trl/adapter"));
  expect(JSON.parse(read("trl/output/adapter_config.json")).lora_alpha).toBe(4);

  const file = await asyncBufferFromFile(join(folder, "trl/output/completions/completions_00001.parquet"));
  const logged = await parquetReadObjects({ file });
  expect(logged).toHaveLength(6);
  const ours: string = JSON.parse(read("rollouts/0.jsonl").split("\n")[0]).input;
  let promptTokens = 0;
  for (const { prompt, completion, spread, short } of logged) {
    const [{ content: reply }] = completion;
    const { question, size } = ROWS.find((row) => row.question === prompt[1].content)!;
    expect(prompt[0]).toEqual({ role: "system", content: INSTRUCTION });
    expect([spread, short]).toEqual([
      1 + Buffer.byteLength(reply) / 4 + Number(size),
      Number(reply.length < 3),
    ]);
    // The tiny model has a token for each byte, and for each mark of its template.
    promptTokens += Buffer.byteLength(ours.replace(/What's "\S+"\?/, question).replace(/<\|\w+\|>/g, "."));
  }
  expect(steps[0].num_tokens - 6 * steps[0]["completions/mean_length"]).toBeCloseTo(promptTokens, 3);
  const mean = (name: string): number => steps[0][`rewards/${name}/mean`];
  const total = mean("grader") + 0.5 * mean("spread") + 2 * mean("short") + 0.5 * mean("format_penalty");
  expect(steps[0].reward).toBeCloseTo(total, 4);

  expect(JSON.parse(read("trl/output/adapter_settings.json")).settings["lm.instruction"]).toBe(INSTRUCTION);
  expect(JSON.parse(lab("eval --data rows.jsonl --adapter trl/output --json")).items).toBe(ROWS.length);
});

it("TRL goes on from the lab's adapter, with minibatches and a KL term", async () => {
  const settings = [
    "groups=4",
    "groupSize=2",
    "minibatchSize=4",
    "klCoef=0.1",
    "temperature=2",
    "lm.trainedBlocks=1",
    "lm.rank=3",
  ];
  lab(
    "train --data rows.jsonl --steps 1 --out plain.json",
    "--model",
    MODEL,
    ...settings.flatMap((pair) => ["--set", pair]),
  );
  lab("export plain.json --out further");
  run(PYTHON, [
    "further/train.py",
    "--adapter",
    "further/adapter",
    "--eval_strategy",
    "steps",
    "--eval_steps",
    "2",
  ]);
  const { log_history: steps } = JSON.parse(read("further/output/checkpoint-2/trainer_state.json"));
  expect([steps[1].kl, steps[2].eval_reward]).toEqual([expect.any(Number), expect.any(Number)]);
  expect(await shapesIn("further/output")).toEqual(await shapesIn("further/adapter"));
});

it("verl knows every override, and can read the data and call the reward", () => {
  lab("export run.json --to verl --out verl");
  mkdirSync(join(folder, "bin"));
  const standIn = `#!/bin/sh\nPATH=$USUAL_PATH exec "$PYTHON" "$READER" "$@"`;
  writeFileSync(join(folder, "bin/python3"), standIn, { mode: 0o755 });
  const { PATH } = process.env;
  const env = {
    PATH: `${join(folder, "bin")}:${PATH}`,
    USUAL_PATH: PATH,
    PYTHON,
    READER: resolve("tests/export/read_verl.py"),
  };
  const { row, scores, trained, chosen } = JSON.parse(
    run("bash", ["verl/train.sh", "trainer.nnodes=2"], env),
  );
  const { answer, size } = ROWS.find(({ question }) => question === row.prompt[1].content)!;
  expect([row.prompt[0], row.reward_model.ground_truth]).toEqual([
    { role: "system", content: INSTRUCTION },
    answer,
  ]);
  const spread = (reply: string): number => 1 + reply.length / 4 + Number(size);
  expect(scores).toMatchObject([
    { acc: 1, score: 1 + 0.5 * spread(answer) },
    { acc: 0, score: 0.5 * spread("") + 2 - 0.5 },
  ]);
  expect(trained.map((name: string) => name.split(".")[2]).join("")).toBe("11111112222222");
  expect(Object.values(chosen)).toEqual([0.004, 2]);
});
