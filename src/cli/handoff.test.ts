import { execFile } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { writeFolder } from "../hub/node";
import { tinyModelFolder } from "../hub/testing";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const read = (name) => readFileSync(join(folder, name), "utf8");
const lines = (name) => JSON.parse(`[${read(name).trim().split("\n")}]`);
const set = (...pairs) => pairs.map((pair) => `--set ${pair}`).join(" ");
const TINY = `--model tiny ${set("groups=2", "groupSize=2", "lm.trainedBlocks=1", "lm.rank=2", "lm.maxTokens=4")}`;
const WORDS = ["cat", "oak", "dog", "elm", "hen", "fir", "pig", "yew"];
const FILES = {
  "words.csv": `word,kind\n${WORDS.map((word, i) => `${word},${i % 2 ? "tree" : "beast"}`).join("\n")}`,
  "test.jsonl": ["ash", "bay", "box"].map((prompt) => JSON.stringify({ prompt, answer: "tree" })).join("\n"),
  "more.csv": `word,kind\n${[...WORDS, "ash"].map((word) => `${word.toUpperCase()},tree`).join("\n")}`,
  "gap.csv": "word,answer,kind\nash,yes,tree\nbay,no,",
  "chats.jsonl": [[], [{ role: "system", content: "Be brief." }], []]
    .map((first, i) =>
      JSON.stringify({ prompt: [...first, { role: "user", content: WORDS[i] }], answer: "x" }),
    )
    .join("\n"),
  // The tiny model writes random bytes.
  "low.js": "export default ({ completion }) => completion < 'a';",
  "odd.js": "export default ({ completion }) => (completion.charCodeAt(0) || 0) % 2;",
  "format-penalty.js": "export default () => 1;",
  "small.js": "export default ({ completion }) => -0.05 * ((completion.charCodeAt(0) || 0) % 2);",
  "echo.js": "export default ({ prompt, completion }) => completion.includes(prompt);",
};
let program;

function lab(line, ...more) {
  const options = { cwd: folder, env: { ...process.env, COLLAPSE_LAB_THREADS: "1" } };
  return new Promise((done) =>
    execFile(process.execPath, [program, ...line.split(" "), ...more], options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

async function run(...given) {
  const { status, stdout, stderr } = await lab(...given);
  expect(status, stderr).toBe(0);
  return stdout;
}

async function refusal(line) {
  const { status, stdout, stderr } = await lab(line);
  expect([status, stdout]).toEqual([1, ""]);
  return stderr;
}

const json = async (line) => JSON.parse(await run(`${line} --json`));
const TRAIN = `train --data words.csv ${TINY} --reward odd.js --out run.json --adapter-out adapter ${set("learningRate=0.3", "filter.enabled=true", "lm.examples=", "metrics.probePrompts=2")} --at 2:entropyCoef=0`;
const INSTRUCTION = 'Say ``` """ $& \\n it.';

beforeAll(async () => {
  program = await cli();
  await writeFolder(join(folder, "tiny"), await tinyModelFolder("llama", { maxPositions: 1024 }));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  await run(`${TRAIN} --steps 3`, "--set", `lm.instruction=${INSTRUCTION}`);
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("check", () => {
  const check = (flags) => json(`check --data words.csv ${TINY} --prompts 8 ${flags}`);
  const kinds = ({ warnings }) => warnings.map(({ kind }) => kind);

  it("finds groups that differ only by a penalty, and takes the filter into account", async () => {
    const loose = `check --preset unstaged ${set("reply.looseFormat=true", "outOfReach=0.5")}`;
    const [bare, filtered] = [
      await json(loose),
      await json(`${loose} ${set("filter.enabled=true", "filter.spread=variance")}`),
    ];
    expect([kinds(bare), kinds(filtered)]).toEqual([["noise-only-groups"], []]);
    expect(filtered.penaltyOnly).toBe(bare.penaltyOnly);
    expect(bare.warnings[0].changes.join()).toMatch(/filter\.enabled=true.*dr-grpo.*formatPenalty=0/);
  });

  it("tells a small penalty within a reward function from a signal, and finds a paid copy of the prompt", async () => {
    const [small, large] = [
      await check("--reward small.js"),
      await check("--reward odd.js --reward echo.js"),
    ];
    expect([small.signal, small.penaltyPush, small.penaltyOnly > 0]).toEqual([0, 1, true]);
    expect([large.penaltyOnly, large.signal > 0, large.replies]).toEqual([0, true, 16]);
    expect(large.lazyReplies.map(({ paid }) => paid)).toEqual([0, 0, 1]);
    expect(kinds(large)).toEqual(["reward-hacking", "cut-off"]);
  });

  it("takes train's flags and writes nothing", async () => {
    expect(await run("check --steps 5 --out none.json")).toMatch(/set up to collapse.*entropy bonus/);
    expect(existsSync(join(folder, "none.json"))).toBe(false);
  });
});

describe("an adapter's folder", () => {
  it("holds the prompt and a card, and a card that was edited is kept", async () => {
    const { messages } = JSON.parse(read("adapter/adapter_prompt.json"));
    expect(messages.map(({ role }) => role[0]).join("")).toBe("suauau");
    expect([messages[0].content, messages.at(-1).content]).toEqual([INSTRUCTION, "{problem}"]);
    const card = read("adapter/README.md");
    expect(card).toContain(`\`\`\`\`text\n[system]\n${INSTRUCTION}`);
    expect(card).toMatch(
      /Training reward \| [\d.]+ at step 0 \| [\d.]+ at step 3 .*learningRate = 0.3.*from step 2/s,
    );

    appendFileSync(join(folder, "adapter/README.md"), "Mine.");
    await run(`${TRAIN} --steps 4`, "--set", `lm.instruction=${INSTRUCTION}`);
    expect(read("adapter/README.md")).toBe(`${card}Mine.`);
    expect(JSON.parse(read("adapter/adapter_settings.json")).step).toBe(4);
  });

  it("has the settings of its last step, leaves a chat its system message, and owns up to holding nothing out", async () => {
    await run(`train --data chats.jsonl ${TINY} --at 1:formatPenalty=2 --steps 1 --adapter-out chatty`);
    const { settings } = JSON.parse(read("chatty/adapter_settings.json"));
    expect(settings).toMatchObject({ formatPenalty: 2, "lm.instruction": "" });
    expect(read("chatty/README.md")).toContain("| Success on the training rows |");
  });
});

describe("eval", () => {
  it("answers every row with the adapter's own model and prompt, beside the base model", async () => {
    const result = await json("eval --data test.jsonl --adapter adapter --out replies.jsonl");
    expect(result).toMatchObject({ items: 3, success: 0, base: { success: 0 }, difference: { success: 0 } });
    expect(result.interval[1]).toBeCloseTo(0.5615, 4);
    const replies = lines("replies.jsonl");
    expect(replies.map(({ prompt }) => prompt)).toEqual(["ash", "bay", "box"]);
    expect(replies.map(({ reply }) => reply)).not.toEqual(replies.map(({ base }) => base.reply));

    // Greedy replies do not depend on the seed, and these are the base model's only under the same prompt.
    const { settings } = JSON.parse(read("adapter/adapter_settings.json"));
    const prompt = ["lm.instruction", "lm.examples"].flatMap((path) => [
      "--set",
      `${path}=${settings[path]}`,
    ]);
    const alone = JSON.parse(await run(`eval --data test.jsonl ${TINY} --seed 2 --json`, ...prompt));
    expect(alone.replies.map(({ reply }) => reply)).toEqual(replies.map(({ base }) => base.reply));
    expect(await refusal("eval --data words.csv --adapter adapter --out replies.jsonl")).toMatch(/--force/);
  });

  it("gives pass@k, by the samples that it reports", async () => {
    const { success, passAtK, replies } = await json(
      `eval --data words.csv ${TINY} --grader none --reward low.js --samples 3`,
    );
    const right = replies.filter((each) => each.right);
    expect([replies.length, success]).toEqual([24, expect.closeTo(right.length / 24)]);
    expect(passAtK).toBe(new Set(right.map(({ item }) => item)).size / 8);
    expect(passAtK).toBeGreaterThan(success);
  });

  it("plays an adapter's own held-out rows if no task is named", async () => {
    const { stdout, stderr } = await lab("eval --set lm.adapter=adapter --json");
    const { items, replies } = JSON.parse(stdout);
    expect([items < 8, replies[0].place]).toEqual([true, expect.stringMatching(/of words.csv/)]);
    expect(stderr).toContain('was paid by "odd", so the reward here is another');

    const other = await lab("eval --data more.csv --adapter adapter --reward odd.js");
    expect(other.stderr.match(/^warning.*/gm)).toEqual([
      expect.stringContaining(`training rows have ${8 - items} of these 9 prompts`),
    ]);
  });

  it("refuses what it would have to grade wrongly", async () => {
    expect(await refusal("eval --data gap.csv --adapter adapter")).toMatch(/no answer in the column "kind"/);
    expect(await refusal(`eval --data words.csv ${TINY} --grader none`)).toMatch(/add --reward/);
  });
});

describe("export", () => {
  it("writes the run for TRL, names what is left out, and keeps an edited script", async () => {
    const { stdout, stderr } = await lab("export run.json --to trl --out trl");
    expect(stderr).toBe("");
    expect(stdout.match(/(?<=^ {2})[\w.]+/gm)).toEqual(["filter.enabled", "entropyCoef"]);
    for (const setting of [
      '"learning_rate": 0.3',
      '"lora_r": 2',
      '"trained_blocks": 1',
      '"max_completion_length": 4',
    ])
      expect(read("trl/train.py")).toContain(setting);
    const rows = [...lines("trl/train.jsonl"), ...lines("trl/test.jsonl")];
    expect(rows.map(({ prompt }) => prompt.at(-1).content).sort()).toEqual(WORDS.toSorted());
    expect(rows[0].prompt.slice(0, -1)).toEqual(
      JSON.parse(read("adapter/adapter_prompt.json")).messages.slice(0, -1),
    );
    expect(read("trl/adapter/adapter_model.safetensors")).toBe(read("adapter/adapter_model.safetensors"));

    appendFileSync(join(folder, "trl/train.py"), "# Mine.");
    expect(await refusal("export run.json --out trl")).toMatch(/train.py.*edited.*--force/);
  });

  it("keeps a reward of the user's apart from the format penalty", async () => {
    const flags = `--reward format-penalty.js ${set("formatPenalty=0.5")}`;
    await run(`train --data test.jsonl ${TINY} ${flags} --steps 0 --out paid.json`);
    await run("export paid.json --out paid");
    expect(read("paid/reward.py")).toMatch(/"format-penalty": 1,\s+"format penalty": 0.5/);
  });

  it("takes a run that stopped early", async () => {
    const flags = set("earlyStop=true", "metrics.validateEvery=1", "metrics.probeEvery=0");
    await run(`train --data test.jsonl ${TINY} ${flags} --steps 9 --out stopped.json`);
    expect(await refusal("train --resume stopped.json --steps 9")).toMatch(/stopped early.*earlyStop=false/);
    await run("export stopped.json --out stopped");
    expect(existsSync(join(folder, "stopped/adapter/adapter_model.safetensors"))).toBe(true);
  });

  it("takes along what a Python reward imports, and refuses two modules of one name", async () => {
    const sources = {
      "a/pay.py": "import os.path, tools\nfrom marks.long import size",
      "a/tools.py": "ONE = 1",
      "a/path.py": "",
      "a/marks/long.py": "from . import short\nimport units as u",
      "a/marks/short.py": "",
      "a/marks/notes.txt": "",
      "a/units.py": "",
      "b/pay.py": "import tools",
      "b/tools.py": "ONE = 2",
    };
    for (const [name, text] of Object.entries(sources)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    await run("export run.json --out python --reward a/pay.py");
    const copied = readdirSync(join(folder, "python/rewards/1"), { recursive: true });
    expect(copied.sort()).toEqual([
      "marks",
      "marks/long.py",
      "marks/short.py",
      "pay.py",
      "tools.py",
      "units.py",
    ]);
    expect(await refusal("export run.json --out both --reward a/pay.py --reward b/pay.py")).toMatch(
      /b.pay\.py" imports tools\.py.*Rename/,
    );
  });

  it("refuses a run whose task is code", async () => {
    await run(
      `train ${TINY} --steps 0 --out own.json --set metrics.probeEvery=0 --env`,
      resolve("examples/parity.js"),
    );
    expect(await refusal("export own.json")).toMatch(/takes a run on --data/);
  });

  it("writes Parquet files for verl", async () => {
    await run("export run.json --to verl");
    const [row] = await parquetReadObjects({
      file: await asyncBufferFromFile(join(folder, "verl/train.parquet")),
    });
    const { prompt, answer } = lines("trl/train.jsonl")[0];
    expect(row).toMatchObject({ prompt, reward_model: { ground_truth: answer } });
    expect(read("verl/train.sh")).toContain("actor_rollout_ref.actor.optim.lr=0.3");
  });
});
