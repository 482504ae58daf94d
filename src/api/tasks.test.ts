/** Reward functions, async tasks and OpenEnv servers, each through `train` on a tiny model. */
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { guessIn, mockOpenEnv } from "../../tests/mockOpenEnv";
import { writeFolder } from "../hub/node";
import { TINY_RUN, tinyModelFolder } from "../hub/testing";
import { loadModel, train } from ".";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const TINY = { ...TINY_RUN, "lm.model": join(folder, "tiny"), "lm.action": "free", formatPenalty: 0 };

function file(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Too few to hold any out. */
const rows = (name, rowOf) => file(name, [0, 1, 2].map((n) => JSON.stringify(rowOf(n))).join("\n"));
const WORDS = rows("words.jsonl", (n) => ({ prompt: `Word ${n}?`, answer: "unguessable", n }));
const UNANSWERED = rows("unanswered.jsonl", (n) => ({ prompt: `Word ${n}?`, n }));
const CHATS = rows("chats.jsonl", (n) => ({ prompt: [{ role: "user", content: `Word ${n}?` }], n }));

async function metricsOf(options, all = []) {
  const settings = { ...TINY, ...options.settings };
  for await (const { metrics } of train({ steps: 0, ...options, settings })) all.push(metrics);
  return all;
}

const impatient = () => vi.stubEnv("COLLAPSE_LAB_TIMEOUT", "0.3");

beforeAll(async () => {
  vi.stubEnv("COLLAPSE_LAB_THREADS", "1");
  await writeFolder(TINY["lm.model"], await tinyModelFolder("qwen2"));
});
afterEach(() => {
  vi.stubEnv("COLLAPSE_LAB_TIMEOUT", "");
  vi.stubEnv("COLLAPSE_LAB_PYTHON", "");
  vi.restoreAllMocks();
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("reward functions", () => {
  const two = async () => 2;
  const third = ({ prompt, n }) => (prompt === `Word ${n}?` ? 1 / 3 : NaN);

  it("take the grader's place by their weights, while it still decides success", async () => {
    const settings = { "reward.weights": "0.5,3" };
    expect((await metricsOf({ data: WORDS, rewards: [two, third], settings }))[0]).toMatchObject({
      "reward/term/two": 2,
      "reward/term/third": expect.closeTo(1 / 3),
      "reward/mean": 2,
      "val/success": 0,
    });
  });

  it("leave out the grader's reward unless it is listed, and add to an environment's", async () => {
    const data = rows("any.jsonl", (n) => ({ prompt: `Word ${n}?`, answer: "[^]*" }));
    const paid = async (options) => (await metricsOf(options))[0]["reward/mean"];
    const settings = { "data.grader": "pattern" };
    const alone = await paid({ data, rewards: ["built-in"], settings });
    expect(alone).toBeGreaterThan(0.5);
    expect(await paid({ data, rewards: [two], settings })).toBe(2);
    expect(await paid({ data, rewards: [two, "built-in"], settings })).toBeCloseTo(2 + alone);

    const env = {
      start: (split) => split,
      describe: String,
      act: (state) => ({ state, reward: 5, status: "solved" }),
    };
    expect(await paid({ env, rewards: [two] })).toBe(7);
  });

  it("say by the first of them what success is, where no answer does", async () => {
    const success = async (rewards) => (await metricsOf({ data: UNANSWERED, rewards }))[0]["val/success"];
    expect([await success([({ n }) => n > 0, two]), await success([third, two])]).toEqual([2 / 3, 0]);
  });

  it("give no advantage to a reply that none applies to", async () => {
    let calls = 0;
    const sometimes = () => (calls++ % 3 ? 2 : null);
    const [metrics] = await metricsOf({ data: WORDS, rewards: [sometimes] });
    expect(metrics).toMatchObject({ "reward/term/sometimes": 2, "rollout/zero_gradient": 1 });
  });

  it("are what the model learns", async () => {
    const plain = ({ completion }) => completion.replace(/[^ -~]/g, "").length;
    const settings = { learningRate: 0.05, groupSize: 8 };
    const paid = (await metricsOf({ data: WORDS, rewards: [plain], steps: 15, settings })).map(
      (m) => m["reward/mean"],
    );
    expect(paid.at(-1)).toBeGreaterThan(paid[0] + 1);
  });

  it("load from TypeScript that uses Node, a package and a file beside it", async () => {
    file("node_modules/seven/index.js", 'exports.seven = +require("fs").readFileSync(__dirname + "/n");');
    file("node_modules/seven/n", "7");
    file("beside.txt", "4");
    const path = file(
      "My rewards.ts",
      `import { readFile } from "fs/promises";
       import { seven } from "seven";
       export const packaged = (): number => seven;
       export const read = async () => +(await readFile(new URL("beside.txt", import.meta.url)));
       export const notAFunction = 1;`,
    );
    const common = file("common.cjs", "module.exports = () => true;");
    const terms = async (...rewards) =>
      Object.entries((await metricsOf({ data: WORDS, rewards }))[0]).filter(([key]) => key.includes("term/"));
    expect(Object.fromEntries(await terms(path, common))).toEqual({
      "reward/term/packaged": 7,
      "reward/term/read": 4,
      "reward/term/common": 1,
    });
    expect(await terms(`${path}:read`)).toEqual([["reward/term/read", 4]]);
    await expect(terms(`${path}:red`)).rejects.toThrow('no reward function "red". It has packaged, read.');
  });

  it.each([
    [() => null.length, /threw TypeError/],
    [() => Promise.reject(new Error("No judge")), /threw Error: No judge/],
    [() => NaN, /must give a finite number, or null where it does not apply, but gave NaN/],
    [async () => {}, /but gave undefined/],
    [() => new Promise(() => {}), /gave no answer within 0.3 s/],
    [() => /^(a+)+$/.test(`${"a".repeat(99)}!`), /gave no answer within 0.3 s/],
  ])("name the row at which they fail (%#)", async (broken, message) => {
    impatient();
    const judge = ({ n }) => (n === 1 ? broken() : 0);
    const error = await metricsOf({ data: WORDS, rewards: [judge] }).catch(String);
    expect(error).toMatch(/Training stopped at step 0: on line 2 of .*words.jsonl, the reward "judge" /);
    expect(error).toMatch(message);
  });

  it.each([
    [{ "reward.functions": "two gone" }, /needs the reward function "gone", which is not loaded/],
    [{ "reward.weights": "1 2" }, /one number for each reward function \(two\)/],
  ])("must fit their settings: %j", async (settings, message) => {
    await expect(metricsOf({ data: WORDS, rewards: [two], settings })).rejects.toThrow(message);
  });

  it("name a Python that cannot be started", async () => {
    vi.stubEnv("COLLAPSE_LAB_PYTHON", join(folder, "absent"));
    await expect(metricsOf({ data: WORDS, rewards: [file("any.py", "")] })).rejects.toThrow("needs Python");
  });
});

const hasPython = spawnSync("python3", ["-V"]).status === 0;

describe.skipIf(!hasPython)("TRL's reward functions", () => {
  it("run unchanged", async () => {
    file("helper.py", "def asked(n): return f'Word {n}?'");
    const path = file(
      "rewards.py",
      `import asyncio
from helper import asked
print("Loading.")
def texts(completions): return [c[0]["content"] for c in completions]
def chat(prompts, completions, n, **kwargs):
    print("Scoring.")
    return [p[-1]["content"] == asked(i) and isinstance(t, str) for p, t, i in zip(prompts, texts(completions), n)]
async def later(completion_ids, trainer_state, n, **_):
    await asyncio.sleep(0)
    assert len(completion_ids) == len(n)
    return [None if i == 0 else 3 + trainer_state.global_step for i in n]
def plain(completions): return [0.5 if isinstance(c, str) else 0 for c in completions]`,
    );
    const metrics = await metricsOf({ data: CHATS, rewards: [path], steps: 2 });
    expect(metrics[0]).toMatchObject({ "reward/term/chat": 1, "reward/term/later": 3, "val/success": 1 });
    expect(metrics[2]["reward/term/later"]).toBe(4);
    expect((await metricsOf({ data: WORDS, rewards: [`${path}:plain`] }))[0]["reward/mean"]).toBe(0.5);
  });

  it.each([
    ["1 / 0", /line 2 of .*threw ZeroDivisionError: division by zero \(at .*broken.py:3\)/],
    ['float("nan")', /line 2 of .*or None where it does not apply, but gave nan/],
    ['"1"', /line 2 of .*but gave '1'/],
    ["time.sleep(99)", /line 2 of .*gave no answer within 1 s/],
    ["os._exit(3)", /line 2 of .*ended Python, with the exit code 3/],
    ["0 for i in n[1:]] #", /for each of the 9 completions, but returned a list of 8/],
    [")", /While it was loading, .*SyntaxError.*line 3/],
  ])("name the row or the cause: %s", async (value, message) => {
    vi.stubEnv("COLLAPSE_LAB_TIMEOUT", value.includes("sleep") ? "1" : "");
    const code = `import os, time\ndef judge(completions, n, **_):\n    return [${value} if i == 1 else 0 for i in n]`;
    await expect(metricsOf({ data: WORDS, rewards: [file("broken.py", code)] })).rejects.toThrow(message);
  });
});

it.skipIf(!hasPython)("ends the Python of a file that cannot be loaded", async () => {
  const code =
    "import atexit\natexit.register(lambda path=__file__: open(path + '.ended', 'w').close())\n1 / 0";
  const path = file("unloadable.py", code);
  await expect(metricsOf({ data: WORDS, rewards: [path] })).rejects.toThrow("ZeroDivisionError");
  await expect.poll(() => existsSync(`${path}.ended`), { timeout: 10_000 }).toBe(true);
});

it("saves an adapter that loads, and over no other", async () => {
  const adapter = join(folder, "adapter");
  const options = { data: WORDS, rewards: [({ completion }) => completion.length], steps: 1, settings: TINY };
  const scores = [];
  for await (const report of train(options)) {
    await report.saveAdapter(adapter);
    const model = await loadModel(TINY["lm.model"], { adapter });
    scores.push(await model.logProbs("a", "b"));
    model.dispose();
  }
  expect(scores[1]).not.toEqual(scores[0]);
  for await (const report of train({ ...options, steps: 0 }))
    await expect(report.saveAdapter(adapter)).rejects.toThrow("another folder");
});

describe("a task in text", () => {
  const guessing = {
    horizon: { turns: 3 },
    start: (_, random) => ({ secret: 1 + Math.floor(7 * random()), hint: "Guess my number." }),
    describe: ({ hint }) => hint,
    act({ secret }, action, random) {
      const miss = secret - guessIn(action);
      const state = { secret, hint: miss > 0 ? "Higher." : "Lower." };
      return { state, reward: Number(miss === 0) + random(), status: miss === 0 ? "solved" : "ongoing" };
    },
  };
  const later =
    (call) =>
    async (...given) => (await setTimeout(given[0].secret % 2 || 0), call(...given));

  it("trains the same when its functions wait, and has MI measured on later turns", async () => {
    const states = [];
    const rewardTerms = [{ name: "seen", score: ({ turns }) => (states.push(turns[0].state), 0) }];
    const plain = await metricsOf({ env: guessing, steps: 2, rewardTerms });
    const env = {
      ...guessing,
      start: later(guessing.start),
      act: later(guessing.act),
      describe: later(guessing.describe),
    };
    expect(await metricsOf({ env, steps: 2, rewardTerms })).toEqual(plain);
    expect(states.slice(27)).toEqual(states.slice(0, 27));
    expect(plain[0]["probe/mi_ceiling"]).toBeGreaterThanOrEqual(Math.log(2));
  });

  it.each([
    [{ act: () => new Promise(() => {}) }, /act in .* gave no answer within 0.3 s/],
    [{ act: async (state) => ({ state, reward: NaN, status: "failed" }) }, /act in .* paid NaN/],
    [{ describe: async () => 3 }, /describe in .* must return text/],
    [
      { describe: async () => "Guess.", startOutOfReach: () => ({ secret: 9 }) },
      /async only where every state comes from start or act/,
    ],
    [{ start: () => Promise.reject(new Error("Offline")) }, /start in .* threw Error: Offline/],
    [
      { act: async (state, ...rest) => (state.secret++, guessing.act(state, ...rest)) },
      /Never change a state/,
    ],
  ])("is refused with what to fix (%#)", async (members, message) => {
    impatient();
    await expect(metricsOf({ env: { ...guessing, ...members } })).rejects.toThrow(message);
  });
});

describe("an OpenEnv server", () => {
  async function serve(options) {
    const server = await mockOpenEnv(options);
    onTestFinished(server.close);
    return server;
  }

  it("is played through one session, to the same numbers after a drop", async () => {
    const { url, requests } = await serve();
    const settings = { "openenv.reset": '{"size": 1}' };
    const whole = await metricsOf({ openenv: url, steps: 2, settings });
    expect(requests[0].data).toEqual({ size: 1, seed: expect.any(Number) });
    expect(whole[0]["train/turns"]).toBeGreaterThan(1.5);
    expect(whole[0]["train/success"]).toBe(whole[0]["reward/mean"]);
    expect(whole[0]["probe/mi_ceiling"]).toBeGreaterThanOrEqual(Math.log(2));

    let steps = 0;
    const shaky = await serve({
      meddle: ({ type }, socket) => type === "step" && ++steps === 20 && !socket.terminate(),
    });
    expect(await metricsOf({ openenv: `${shaky.url.replace("http", "ws")}/ws`, steps: 2, settings })).toEqual(
      whole,
    );
    // The first run has given its session back.
    expect(await metricsOf({ openenv: url, settings })).toEqual(whole.slice(0, 1));
  });

  it("is played an episode at a time if it ignores the seed", async () => {
    const warned = vi.spyOn(console, "error").mockImplementation(() => {});
    const { url, requests } = await serve({ seeded: false });
    const metrics = await metricsOf({ openenv: url, steps: 1 });
    expect(warned.mock.calls).toEqual([[expect.stringContaining("does not repeat an episode")]]);
    const last = requests.slice(
      requests.findLastIndex(({ type }, i) => type === "reset" && requests[i + 1].type === "reset") + 2,
    );
    // Nothing is replayed, so the last batch took one step for each reply that had an action.
    const actions = 9 * metrics[1]["train/turns"] * metrics[1]["train/format_valid"];
    expect(last.filter(({ type }) => type === "step")).toHaveLength(Math.round(actions));
  });

  it("says so if it is full", async () => {
    const { url } = await serve();
    await once(new WebSocket(`${url}/ws`), "open");
    await expect(metricsOf({ openenv: url })).rejects.toThrow(`the OpenEnv server at ${url} is full`);
  });

  const error = (code) => JSON.stringify({ type: "error", data: { message: "No such word", code } });
  const atStep = (act) => ({ meddle: ({ type }, socket) => type === "step" && (act(socket), true) });

  it.each([
    [
      atStep((socket) => socket.terminate()),
      /stopped at step 0: the OpenEnv server at \S+ dropped the connection/,
    ],
    [atStep(() => {}), /at the step \{"message":.* gave no answer within 0.3 s/],
    [atStep((socket) => socket.send("<html>")), /sent something that is no observation/],
    [atStep((socket) => socket.send(error("EXECUTION_ERROR"))), /failed at the step .*: No such word\./],
    [
      { action: { properties: { x: { type: "integer" } } } },
      /one piece of text, but it has "x" \(not text\)/,
    ],
    [{ action: 0 }, /is no OpenEnv server/],
  ])("names the cause (%#)", async (options, message) => {
    impatient();
    await expect(metricsOf({ openenv: (await serve(options)).url })).rejects.toThrow(message);
  });

  it("may refuse an action, which then costs its turn", async () => {
    const { url } = await serve(atStep((socket) => socket.send(error("VALIDATION_ERROR"))));
    const [metrics] = await metricsOf({ openenv: url, settings: { "openenv.turns": 2 } });
    expect(metrics).toMatchObject({ "train/turns": 2, "train/success": 0 });
  });

  it("is named by an option, and never by a setting", async () => {
    await expect(metricsOf({ settings: { env: "openenv" } })).rejects.toThrow("add --openenv URL");
    const gone = await mockOpenEnv();
    gone.close();
    await expect(metricsOf({ openenv: gone.url })).rejects.toThrow("nothing listens there");
  });
});
