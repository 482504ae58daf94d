import { readdirSync, readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { logOf } from "../logs/testing";
import { asLines, generic, readRollouts as read, specific, stepOf } from "./testing";

const STEPS = [stepOf(10, specific), stepOf(20, generic)];
const ROWS = STEPS.flat();
const chat = (role, content) => ({ role, content });
const verl = ({ step, prompt, reply, reward }) => ({
  input: prompt,
  output: reply,
  gts: "4",
  score: reward,
  step,
});
const stepless = (rows) =>
  asLines(rows.map(({ prompt, reply, reward }) => ({ prompt, response: reply, reward })));
const column = (rows, name) => rows.map((row) => row[name]);

const isRead = (text) =>
  logOf({ text }).then(
    ({ runs }) => runs[0].text !== undefined,
    () => false,
  );

function samples(folder) {
  const path = new URL(`../../../tests/trl/${folder}/`, import.meta.url);
  return Object.fromEntries(
    readdirSync(path).map((name) => [`${folder}/${name}`, readFileSync(new URL(name, path))]),
  );
}

const SHAPES = {
  "verl's folder": { "20.jsonl": asLines(STEPS[1].map(verl)), "10.jsonl": asLines(STEPS[0].map(verl)) },
  "a folder a step": {
    "run_7/grpo_step_000010/sample_rollouts.jsonl": stepless(STEPS[0]),
    "run_7/grpo_step_000020/sample_rollouts.jsonl": stepless(STEPS[1]),
  },
  "ms-swift's lists, with the last step twice": {
    "completions.jsonl": asLines(
      [...STEPS, STEPS[1]].map((rows) => ({
        step: column(rows, "step").map(String),
        prompt: column(rows, "prompt"),
        completion: column(rows, "reply"),
        Accuracy: rows.map(({ reward }) => reward - 0.25),
        Format: rows.map(() => 0.25),
        advantages: rows.map(({ reward }) => reward - 0.5),
        entropy: rows.map(() => 3),
      })),
    ),
  },
  "a table whose name has another number": {
    "completions_7_0123456789abcdef0123.table.json": JSON.stringify({
      columns: ["step", "prompt", "completion", "reward"],
      data: ROWS.map(({ step, prompt, reply, reward }) => [String(step), prompt, reply, reward]),
    }),
  },
  "a group a line": {
    "groups.jsonl": asLines(
      [...new Set(column(ROWS, "prompt"))].map((prompt) => {
        const rows = ROWS.filter((row) => row.prompt === prompt);
        return {
          step: rows[0].step,
          prompt,
          responses: column(rows, "reply"),
          rewards: column(rows, "reward"),
        };
      }),
    ),
  },
  "chat messages": {
    "chat.jsonl": asLines(
      ROWS.map((row) => ({
        ...row,
        prompt: [chat("user", row.prompt)],
        reply: [chat("assistant", row.reply)],
      })),
    ),
  },
  "a conversation in one field": {
    "chat.jsonl": asLines(
      ROWS.map(({ prompt, reply, ...row }) => ({
        ...row,
        messages: [chat("user", prompt), chat("assistant", reply)],
      })),
    ),
  },
  "the whole transcript as input and output": {
    "all.jsonl": asLines(
      ROWS.map((row) => {
        const transcript = `${row.prompt}\nassistant\n${row.reply}`;
        return verl({ ...row, prompt: transcript, reply: transcript });
      }),
    ),
  },
  "replies that repeat their prompt": {
    "a.jsonl": asLines(ROWS.map((row) => ({ ...row, reply: row.prompt + row.reply }))),
  },
  "a reward for each token": {
    "a.jsonl": asLines(ROWS.map((row) => ({ ...row, reward: [0, 0, row.reward] }))),
  },
  "a list inside an object": { "a.json": JSON.stringify({ model: "m", samples: ROWS }, null, 1) },
  "the same on one line": { "a.json": JSON.stringify({ samples: ROWS }) },
  "the files of two processes": Object.fromEntries(
    [0, 1].map((rank) => [
      `rank${rank}.jsonl`,
      asLines(ROWS.filter((_, at) => Math.floor(at / 16) % 2 === rank)),
    ]),
  ),
  "verl's wide table": {
    "a.table.json": JSON.stringify({
      columns: [
        "step",
        ...STEPS[0].flatMap((_, at) => ["input", "output", "score"].map((name) => `${name}_${at + 1}`)),
      ],
      data: STEPS.map((rows) => [
        rows[0].step,
        ...rows.flatMap(({ prompt, reply, reward }) => [prompt, reply, reward]),
      ]),
    }),
  },
  "RAGEN's evaluation, with a tool's turn": {
    "a.jsonl": asLines(
      ROWS.map(({ step, prompt, reply, reward }) => ({
        messages: [chat("user", prompt), chat("assistant", reply), chat("tool", "One record was found.")],
        metadata: { step, total_reward: reward },
      })),
    ),
  },
  "an indented list": { "a.json": JSON.stringify(ROWS, null, 2) },
  "a list under a comment": { "a.json": `// step 10 and 20\r\n${JSON.stringify(ROWS, null, 2)}` },
  CSV: { "a.csv": Papa.unparse(ROWS) },
  "a spreadsheet's CSV": {
    "a.csv": `\ufeffMy run\r\n\r\n${Papa.unparse(
      {
        fields: ["Step", "Prompt", "Model output", "Reward"],
        data: ROWS.map((row) => Object.values({ ...row, reward: String(row.reward).replace(".", ",") })),
      },
      { delimiter: ";" },
    )}\r\n;;;\r\n`,
  },
};

describe("shapes of rollouts", async () => {
  const plain = await read({ "a.jsonl": asLines(ROWS) });

  it.each(Object.keys(SHAPES))("reads %s", async (shape) => {
    const { steps, replies } = await read(SHAPES[shape]);
    expect(replies).toBe(64);
    expect(steps).toEqual(plain.steps);
  });

  it("reads home-made and nested columns once they are named", async () => {
    const files = {
      "a.jsonl": asLines(
        ROWS.map(({ step, prompt, reply, reward }) => ({
          t: step,
          q: prompt,
          gen: reply,
          info: { r: reward },
        })),
      ),
    };
    const map = { prompt: "q", reply: "gen", reward: "info.r", step: "t" };
    expect(await isRead(files["a.jsonl"])).toBe(false);
    expect((await read(files, map)).steps).toEqual(plain.steps);
    await expect(read(files, { ...map, reward: "info.x" })).rejects.toThrow(
      /no column "info.x".*"t", "q", "gen", "info"/,
    );
  });

  it("leaves out the rollouts of validation, and names them", async () => {
    const log = await logOf({
      "run/train/10.jsonl": stepless(STEPS[0]),
      "run/validation/10.jsonl": stepless(ROWS),
    });
    expect(log.runs.map(({ text }) => text.steps)).toEqual([plain.steps.slice(0, 1)]);
    expect(log.notes).toEqual([expect.stringContaining('left out: "run/validation/10.jsonl"')]);
  });

  it.each([
    ["rank0_step1 rank1_step1 rank0_step2", { rank0_step1: [1, 2] }],
    ["r/update_00008/samples r/update_00016/samples", { r: [8, 16] }],
    ["r/1/samples r/2/samples", { r: [1, 2] }],
    ["r/1/10 r/1/20 r/2/10 r/2/20", { 1: [10, 20], 2: [10, 20] }],
    ["bad/0 bad/5 good/0 good/5", { bad: [0, 5], good: [0, 5] }],
    ["filter plain", { filter: [0], plain: [0] }],
    ["seed11 seed12", { seed11: [0], seed12: [0] }],
    ["qwen-3b qwen-7b", { "qwen-3b": [0], "qwen-7b": [0] }],
    ["2026-01-01/1 2026-01-02/1", { "2026-01-01": [1], "2026-01-02": [1] }],
  ])("takes %s for the runs and steps %j", async (paths, expected) => {
    const { runs } = await logOf(
      Object.fromEntries(paths.split(" ").map((path) => [`${path}.jsonl`, stepless(STEPS[0])])),
    );
    expect(Object.fromEntries(runs.map(({ name, text }) => [name, column(text.steps, "step")]))).toEqual(
      expected,
    );
  });

  it("takes numbered folders for runs where their rows have the same steps", async () => {
    const { runs } = await logOf({ "1/a.jsonl": asLines(ROWS), "2/a.jsonl": asLines(ROWS) });
    expect(runs.map(({ name, text }) => [name, text.replies])).toEqual([
      ["1", 64],
      ["2", 64],
    ]);
  });

  it("reads on past a first row without its prompt", async () => {
    for (const first of [
      { ...ROWS[0], prompt: null },
      { ...ROWS[0], prompt: undefined },
    ])
      expect((await read({ "a.jsonl": asLines([first, ...ROWS]) })).steps).toEqual(plain.steps);
  });

  it("says what it left out, and keeps a reply whose reward is NaN", async () => {
    const text = `${asLines(ROWS)}{"step": 20, "prompt": "p", "reply": "NaN", "reward": NaN}\n{"step": 30, "prompt": "cu`;
    const { replies, notes, steps } = await read({ "a.jsonl": text });
    expect([replies, steps[1].values["reward/mean"]]).toEqual([65, 0.375]);
    expect(notes).toEqual([
      expect.stringMatching(/Line 65 .* not a finite number/),
      expect.stringMatching(/Line 66, the last, is cut short/),
    ]);
  });

  it.each([
    ["step,prompt,reply,reward\n1,a,b,0,5\n", /Line 2.* has 5 cells, and the header 4/],
    ['step,prompt,reply,reward\n1,a,"b "c" d,1\n2,a,"b",1\n', /Line 2.* quote/],
    ["step;prompt;reply;reward\n1.000;a;b;1\n", /step "1.000"/],
    ["step,prompt,reply,reward\n", /No rollout could be read/],
  ])("refuses %j with its cause", async (text, message) => {
    await expect(read({ "a.csv": text })).rejects.toThrow(message);
  });

  it.each([
    '{"step": 1, "data": {"response_length/mean": 3, "critic/score/mean": 1}}\n',
    '{"step": 1, "prompt": 120, "response": 300, "reward": 0.5}\n',
    "step,prompt,response,reward\n1,120,300,0.5\n",
    '{"question": "1 + 1", "answer": "2"}\n',
    '{\n  "input": "train.parquet",\n  "output": "out"\n}',
    'step:1 - actor/entropy:0.6\n{"prompt": "a", "response": "b"}\nstep:2 - actor/entropy:0.5\n',
  ])("does not take %j for rollouts", async (text) => {
    expect(await isRead(text)).toBe(false);
  });
});

describe("what TRL wrote", () => {
  it("gives from its Parquet files the reward and the ties that it logged itself", async () => {
    const { format, steps } = await read(samples("run/completions"));
    const state = JSON.parse(
      readFileSync(new URL("../../../tests/trl/run/trainer_state.json", import.meta.url), "utf8"),
    );
    expect([format, steps.length]).toEqual(["TRL's completions", 12]);
    for (const { step, values } of steps) {
      // At a step that evaluates, TRL writes the file again with those replies.
      const logged = state.log_history.findLast(
        (line) => line.step === step && ("reward" in line || "eval_reward" in line),
      );
      expect(values["reward/mean"]).toBeCloseTo(logged.eval_reward ?? logged.reward, 6);
      expect(values["groups/tied_share"]).toBe(
        logged.eval_frac_reward_zero_std ?? logged.frac_reward_zero_std,
      );
    }
  });

  it("gives the same from its Weights & Biases tables, and does not count both", async () => {
    const both = await read({ ...samples("run/completions"), ...samples("wandb") });
    expect(both.replies).toBe(12 * 16);
    expect((await read(samples("wandb"))).steps).toEqual(both.steps.slice(0, 3));
  });
});
