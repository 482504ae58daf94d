import { statSync } from "node:fs";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { pick } from "../../../envs/chance";
import { withoutPhrases } from "../../../envs/phrases/none";
import { configure, DEFAULTS } from "../../config";
import { setupOf } from "../../config/environment";
import { presetConfig } from "../../config/presets";
import { findTinyModel, TINY_RUN } from "../../hub/testing";
import { stream } from "../../rl/random";
import { changedPart } from "./fingerprint";
import { languageModel } from "./kind";
import { SHIPPED_ADAPTERS, syllabusOf } from "./warmStart";

const found = await findTinyModel();
const configOf = (settings) => configure(DEFAULTS, { ...TINY_RUN, "lm.warmStartSteps": 4, ...settings });

/** Only some problems have a worked solution. */
const taskOf = (teach) =>
  withoutPhrases({
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    start: (_split, random) => pick(["a", "b", "c"], random),
    describe: String,
    briefing: { teach },
  });
const TASK = taskOf((letter) => (letter === "c" ? undefined : "ok"));

function open({
  settings = {},
  env = TASK,
  seed = 1,
  kept = new Map(),
  onWarmStart,
  read,
  model = found,
} = {}) {
  const config = configOf({ "lm.action": "free", "lm.instruction": "", ...settings });
  const cache = { get: async (key) => kept.get(key), set: async (key, bytes) => void kept.set(key, bytes) };
  const host = { findModel: async () => model };
  return languageModel.open({ config, env }, host, stream(seed, "adapter"), { read, cache, onWarmStart });
}
const weightsOf = async ({ agent }) => (await agent.save()).weights;

afterEach(() => vi.restoreAllMocks());

describe("a language model's warm start", () => {
  it("teaches the reply and its end, and is then the reference, with a fresh optimiser", async () => {
    const losses = [];
    const { agent } = await open({
      settings: { "lm.warmStartSteps": 40, "lm.warmStartRate": 0.01, "lm.rank": 8 },
      onWarmStart: (_done, _total, loss) => loss && losses.push(loss),
    });
    expect(losses.at(-1)).toBeLessThan(losses[0] - 1);
    const [greedy] = await agent.reply(TASK, [{ state: "a", earlier: [] }], () => 0, 0);
    expect(greedy).toMatchObject({ text: "ok", cutOff: false });
    expect(await agent.score([greedy], "reference")).toEqual(await agent.score([greedy], "policy"));
    expect((await agent.save()).updates).toBe(0);
  });

  it("is the same for every seed and for a blind run, and is made once", async () => {
    const [kept, onWarmStart] = [new Map(), vi.fn()];
    const first = await weightsOf(await open({ kept, onWarmStart }));
    expect(await weightsOf(await open({ seed: 2 }))).toEqual(first);
    expect(await weightsOf(await open({ kept, onWarmStart, settings: { blind: true } }))).toEqual(first);
    expect(onWarmStart).toHaveBeenCalledTimes(4);
  });

  it("goes on after a stop to the same weights, and begins again after damage", async () => {
    let now = 0;
    vi.spyOn(performance, "now").mockImplementation(() => (now += 10_000));
    const [kept, steps] = [new Map(), []];
    function onWarmStart(done) {
      if (steps.push(done) === 2) throw new Error("stopped");
    }
    await expect(open({ kept, onWarmStart })).rejects.toThrow("stopped");
    const resumed = await weightsOf(await open({ kept, onWarmStart }));
    for (const [file, bytes] of kept) kept.set(file, bytes.slice(1));
    expect(await weightsOf(await open({ kept, onWarmStart }))).toEqual(resumed);
    expect(steps).toEqual([1, 2, 3, 4, 1, 2, 3, 4]);
  });

  it("is read once where it is shipped, and refused where that file is damaged", async () => {
    const made = new Map();
    const weights = await weightsOf(await open({ kept: made }));
    const [[file, bytes]] = made;
    SHIPPED_ADAPTERS.push(file);
    onTestFinished(() => void SHIPPED_ADAPTERS.pop());
    const given = { kept: new Map(), read: vi.fn(async () => bytes), onWarmStart: vi.fn() };
    for (let time = 0; time < 2; time++) expect(await weightsOf(await open(given))).toEqual(weights);
    expect([given.read.mock.calls, given.onWarmStart.mock.calls]).toEqual([[[file]], []]);
    await expect(open({ read: async () => bytes.slice(2) })).rejects.toThrow(`base/${file} is damaged`);
  });

  it("is shipped for what lm-sokoban teaches", async () => {
    const { hash } = await syllabusOf(setupOf(presetConfig("lm-sokoban")));
    const file = SHIPPED_ADAPTERS.find((name) => name.endsWith(`-${hash}.bf16`));
    expect(file, "The teaching has changed, and stored runs depend on it.").toBeDefined();
    expect(statSync(`public/base/${file}`).size).toBeLessThan(1e6);
  });

  it("is told from one that teaches anything else", async () => {
    const kept = new Map();
    const { baseHash } = await open({ kept });
    const other = await open({ kept, env: taskOf(() => "no") });
    await open({ kept, settings: { "lm.warmStartRate": 0.01 } });
    await open({ kept, settings: { "lm.rank": 3 } });
    expect([kept.size, changedPart(baseHash, other.baseHash)]).toEqual([4, "teaching"]);
  });

  it.each([
    [{ env: taskOf(undefined) }, /no teacher and no worked solutions/],
    [{ env: taskOf(() => undefined) }, /Fewer than one problem in 100/],
    [{ env: taskOf(() => "Too long") }, /lm.maxTokens is 5. They take up to about 9/],
    [{ settings: { "lm.action": "written" } }, /needs lm.action=free/],
  ])("refuses what it cannot teach before the weights are loaded (%#)", async (given, cause) => {
    const model = { ...found, load: () => Promise.reject(new Error("loaded")) };
    await expect(open({ ...given, model })).rejects.toThrow(cause);
  });

  it("shows a teacher's phrases as text, in the transcripts of the teacher's own episodes", async () => {
    const { turns } = await syllabusOf(setupOf(configOf({ env: "frozen-lake" })));
    for (const { begun, reply } of turns)
      expect(begun + reply).toMatch(/^Think: \w.+\nAnswer: \w+( \|\| \w+)*$/);
    const later = turns.findIndex(({ messages }) => messages.length > 2);
    const { messages, reply } = turns[later - 1];
    expect(turns[later].messages.slice(0, -1)).toEqual([
      ...messages,
      { role: "assistant", content: `Think:${reply}` },
    ]);
  });
});
