/**
 * What `docs/language-model.md` and `docs/extending.md` say of a language model in prose, done through the command.
 * Under `npm run test:package` that is the installed one.
 */
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { ENVIRONMENTS } from "../../envs/registry";
import { cli } from "../../scripts/build.mjs";
import { writeFolder } from "../../src/hub/node";
import { TINY_RUN, tinyModelFolder } from "../../src/hub/testing";
import { FILES, mockHub } from "../mockHub";
import { edited, FOLDERS } from "../transformers/folders";

const { USER_FOLDER } = process.env;
const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const at = (name) => join(folder, name);
const jsonLines = (text) => JSON.parse(`[${text.trim().split("\n")}]`);
const SMALL = Object.entries({ ...TINY_RUN, policy: undefined, "lm.trainedBlocks": 1 })
  .flatMap(([path, value]) => (value ? `--set ${path}=${value}` : []))
  .join(" ");
let program;

function train(flags, env = {}) {
  const options = { cwd: folder, env: { ...process.env, COLLAPSE_LAB_THREADS: "1", ...env } };
  return new Promise((done) =>
    execFile(process.execPath, [program, "train", ...flags.split(" ")], options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, lines: jsonLines(stdout), stderr }),
    ),
  );
}

async function trained(flags, env?) {
  const { status, lines, stderr } = await train(flags, env);
  expect(status, stderr).toBe(0);
  return lines;
}

beforeAll(async () => {
  program = USER_FOLDER ? join(USER_FOLDER, "node_modules/collapse-lab/dist/cli.js") : await cli();
  await writeFolder(at("tiny"), FILES);
});
afterAll(() => rmSync(folder, { recursive: true }));

it("trains on an environment that has only horizon, start, describe and act", async () => {
  writeFileSync(
    at("bare.js"),
    `export default { create: () => ({
      horizon: { turns: 2, actionsPerTurn: 1, actions: 2 },
      start: (split, random) => Math.floor(100 * random()) + (split === "train" ? 0 : 100),
      describe: (number) => "Add 1 to " + number,
      act: (number, action) => ({ state: number, reward: Number(action == number + 1), status: "ongoing" }),
    }) };`,
  );
  const [, line] = await trained(`--env bare.js --set lm.model=tiny ${SMALL} --steps 1 --rollouts bare`);
  // Its answers are written freely, and random weights never write "Answer:".
  expect(line).toMatchObject({ step: 1, "train/turns": 2, "train/format_valid": 0 });
  expect(jsonLines(readFileSync(at("bare/0.jsonl"), "utf8"))[0].input).toMatch(/Add 1 to \d+[^]*Think:$/);
});

it("trains on the text-only example under SentencePiece, saves what it wrote, and goes on", async () => {
  cpSync("examples/parity.js", at("parity.js"));
  await writeFolder(at("pieces"), FOLDERS["Llama 2's SentencePiece"]);
  const flags = `--env parity.js --model pieces ${SMALL} --set entropyCoef=0`;
  const [, line] = await trained(`${flags} --steps 1 --out parity.json --rollouts parity`);
  expect(line["actor/grad_norm"]).toBeGreaterThan(0);
  for (const { input, output, score } of jsonLines(readFileSync(at("parity/0.jsonl"), "utf8"))) {
    const [, number] = /The number is (\d+)/.exec(input);
    const [, answer] = /^[^\n]*\nAnswer: (odd|even)$/.exec(output);
    expect(score).toBe(Number((answer === "odd") === (number % 2 === 1)));
  }
  expect(await trained("--resume parity.json --env parity.js --steps 2")).toMatchObject([{ step: 2 }]);
});

it("takes a module in TypeScript that imports data and a package", async () => {
  await writeFolder(at("own/node_modules/shout"), {
    "index.js": "export default (text) => text.toUpperCase();",
  });
  await writeFolder(at("own"), {
    "a.json": '{ "word": "one" }',
    "b.txt": "two",
    "c.csv": "three,four",
    "task.ts": `import shout from "shout"; import a from "./a.json"; import b from "./b.txt"; import c from "./c.csv";
      export default { create: () => ({
        horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
        start: (split: string) => split,
        describe: (split: string) => shout([a.word, b, c, split].join(" ")),
        act: (state: string) => ({ state, reward: 0, status: "failed" }),
      }) };`,
  });
  await trained(`--env own/task.ts --model tiny ${SMALL} --steps 0 --rollouts typed`);
  expect(readFileSync(at("typed/0.jsonl"), "utf8")).toContain("ONE TWO THREE,FOUR TRAIN");
});

it("resumes only on the model that a run began with, wherever that lies now", async () => {
  await trained(`--preset lm-unstaged --model tiny ${SMALL} --steps 0 --out run.json`);
  await writeFolder(at("changed"), edited(FILES, "config.json", { rope_theta: 500 }));
  expect(await train("--resume run.json --model changed --steps 1")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("differs in its config"),
  });
  await writeFolder(at("moved"), FILES);
  expect(await trained("--resume run.json --model moved --steps 1")).toMatchObject([{ step: 1 }]);
});

it("warm-starts on a file's worked solutions, and neither a resumed run nor its adapter repeats that", async () => {
  const rows = Array.from({ length: 20 }, (_, n) => ({
    question: `${n} + 1?`,
    answer: `Add.\n#### ${n + 1}`,
  }));
  writeFileSync(at("sums.jsonl"), rows.map((row) => JSON.stringify(row)).join("\n"));
  const flags = `--data sums.jsonl --model tiny ${SMALL} --set lm.maxTokens=16 --set lm.warmStartSteps=2 --set klCoef=0.1`;
  const env = { COLLAPSE_LAB_CACHE: at("cache") };
  const first = await train(`${flags} --steps 1 --out warm.json --adapter-out warm`, env);
  expect(first.stderr).toMatch(/warm start 2\/2 {2}loss \d/);
  const resumed = await train("--resume warm.json --steps 2", env);
  expect([...first.lines, ...resumed.lines]).toEqual(await trained(`${flags} --steps 2`, env));
  const adapted = await train(`${flags} --adapter warm --steps 0`, env);
  expect(adapted).toMatchObject({ status: 0, stderr: expect.stringContaining("takes its place") });
  expect(resumed.stderr + adapted.stderr).not.toMatch(/warm start \d/);
});

it("downloads a revision past a busy server, and then works offline", async () => {
  const { env, asked } = await mockHub({
    "model.safetensors": [(response) => response.writeHead(429).end()],
  });
  const flags = `--preset lm-unstaged --model lab/tiny@refs/pr/1 ${SMALL} --steps 0`;
  const first = await train(flags, env);
  expect(first).toMatchObject({ status: 0, stderr: expect.stringMatching(/status 429.*Trying again/) });
  asked.length = 0;
  expect(await trained(flags, { ...env, HF_HUB_OFFLINE: "1" })).toEqual(first.lines);
  expect(asked).toEqual([]);
});

it("says which folder holds the model when it is given the one above", async () => {
  await writeFolder(at("models/mine"), FILES);
  expect((await train("--model models --steps 0")).stderr).toContain('Go down into "mine"');
});

// These take seconds each, so only `npm run test:package` runs them.
it.runIf(USER_FOLDER).each(Object.keys(ENVIRONMENTS))(
  "plays %s, unless its replies are a memory",
  async (env) => {
    await writeFolder(at("long"), await tinyModelFolder("qwen3", { maxPositions: 8192 }));
    const { status, stderr } = await train(
      `--preset unstaged --set env=${env} --model long ${SMALL} --steps 1`,
    );
    if (["diagnosis", "preference"].includes(env)) expect(stderr).toContain("cannot play it");
    else expect(status, stderr).toBe(0);
  },
);
