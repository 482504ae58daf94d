import { mean, sum } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { namedFirst } from "../agents/language/Composer";
import { findTinyModel, TINY_RUN } from "../hub/testing";
import { presetConfig } from "../config/presets";
import { BUILT_IN_REGISTRY } from "../config/registry";
import { ask, viewPolicy } from "./inspect/replies";
import { viewUpdate } from "./inspect/update";
import { startBackend } from "./run/backend";
import { openRun } from "./run/run";
import { rollOut } from "./step/rollout";
import { advanceTo, testStore } from "./testing";

await startBackend("wasm");
const found = await findTinyModel();
const open = (settings = {}, preset = "lm-unstaged") =>
  openRun(
    { config: presetConfig(preset, { ...TINY_RUN, ...settings }), seed: 1, changes: [] },
    { ...testStore, language: { findModel: async () => found } },
  );

const savedRollouts = (run) =>
  new Promise((save, fail) => run.advance(undefined, undefined, save).catch(fail));

describe("a tiny language model", () => {
  it.each(Object.keys(BUILT_IN_REGISTRY.algorithms))(
    "is trained by %s towards the replies that paid",
    async (algorithm) => {
      // With neither term, only the rewards can move it.
      const run = await open({
        algorithm,
        outOfReach: 0,
        entropyCoef: 0,
        klCoef: 0,
        groups: 4,
        groupSize: 6,
      });
      await run.advance();
      const context = run.contextAt(1);
      const groups = await rollOut(context);
      const { metrics } = await run.advance();
      expect(Object.values(metrics).filter(Number.isNaN)).toEqual([]);

      const gains = { paid: [], unpaid: [] };
      for (const { episodes } of groups.filter(
        ({ episodes }) => new Set(episodes.map(({ reward }) => reward)).size > 1,
      ))
        for (const {
          reward,
          turns: [{ reply }],
        } of episodes) {
          const [now] = await context.agent.score([reply], "policy");
          gains[reward ? "paid" : "unpaid"].push(sum(now.logProbs) - sum(reply.logProbs));
        }
      expect(mean(gains.paid)).toBeGreaterThan(mean(gains.unpaid));
    },
  );

  it("learns to pull the arm that pays", async () => {
    const run = await open({
      groups: 4,
      groupSize: 4,
      outOfReach: 0,
      learningRate: 0.03,
      "lm.maxTokens": 1,
      "bandit.mixed": false,
    });
    const success = (await advanceTo(run, 60)).map(({ metrics }) => metrics["train/success"]);
    expect(mean(success.slice(-15))).toBeGreaterThan(mean(success.slice(0, 5)) + 0.15);
  });

  it.each([
    ["sokoban", "drawn", 1],
    ["sokoban", "written", 0],
    ["math", "written", 0],
  ])("plays %s over several turns, with its action %s", async (env, action, valid) => {
    const [, { metrics }] = await advanceTo(await open({ env, "lm.action": action }, "unstaged"), 1);
    expect(metrics["train/turns"]).toBeGreaterThan(1);
    // Random weights never write "Answer:".
    expect(metrics["train/format_valid"]).toBe(valid);
  });

  it.each(["drawn", "written", "named-first"])(
    "saves as its rollouts what it read and wrote, with its action %s",
    async (action) => {
      const run = await open({ env: "sokoban", "lm.action": action, "lm.maxTokens": 3 }, "unstaged");
      const played = (await rollOut(run.contextAt(0))).flatMap(({ episodes }) => episodes);
      const { decode, isSpecial } = found.tokenizer;
      for (const [i, { prompt, reply }] of (await savedRollouts(run)).entries()) {
        const replies = played[i].turns.map((turn) => turn.reply);
        expect(prompt).toBe(decode(replies[0].handle.passage.prompt));
        const spelled = (ids) => decode(ids.filter((id) => !isSpecial(id)));
        const saved = reply.split(/\nuser\nReward: [^]*?\nassistant\nThink:/);
        expect(saved).toHaveLength(replies.length);
        for (const [turn, { handle, thoughtIds, actions }] of replies.entries()) {
          const answer = `${spelled(thoughtIds).replace(/\n$/, "")}\nAnswer: ${actions.join(" || ")}`;
          expect(saved[turn]).toBe(action === "drawn" ? answer : spelled(handle.passage.tokens));
        }
      }
    },
  );

  it("writes a number after a label that is put there, and is not trained on the label", async () => {
    const run = await open({ env: "math", "lm.action": "number", "lm.maxAnswerTokens": 3 }, "unstaged");
    const turns = (await rollOut(run.contextAt(0))).flatMap(({ episodes }) => episodes[0].turns);
    for (const { reply } of turns) {
      const { passage, drawn } = reply.handle;
      const forced = passage.tokens.filter((_, at) => !drawn.includes(at));
      expect(found.tokenizer.decode(forced)).toMatch(/^\n?Answer: $/);
      expect(drawn.length - reply.thoughtIds.length).toBeLessThanOrEqual(3);
    }
    expect(turns.some(({ played }) => played.wellFormed)).toBe(true);
  });

  it("gives no answer to a line that is cut off or too short, and takes the format penalty", async () => {
    const settings = { env: "sokoban", "lm.minWords": 2, "lm.maxTokens": 1 };
    const groups = await rollOut((await open(settings, "unstaged")).contextAt(0));
    for (const { reply, played } of groups.flatMap(({ episodes }) => episodes[0].turns))
      expect([reply.actions, played.penalty]).toEqual([[], -0.1]);
  });

  it("measures fluency under the model that it began as, whatever it has learned since", async () => {
    const run = await open({ learningRate: 0.03, outOfReach: 0 });
    const { agent } = run.contextAt(0);
    const replies = (await rollOut(run.contextAt(0))).map(({ episodes }) => episodes[0].turns[0].reply);
    const [fluency, scores] = [await agent.fluency(replies), await agent.crossScore(replies, replies)];
    await advanceTo(run, 2);
    expect(await agent.crossScore(replies, replies)).not.toEqual(scores);
    expect(await agent.fluency(replies)).toEqual(fluency);
    expect(fluency).not.toEqual(scores.map((row, i) => row[i]));
  });

  it("saves its free replies as it wrote them, with nothing put before them", async () => {
    const run = await open({ env: "math", "lm.action": "free", "lm.maxTokens": 12 }, "unstaged");
    const context = run.contextAt(0);
    const played = (await rollOut(context)).flatMap(({ episodes }) => episodes);
    const { decode, isSpecial } = found.tokenizer;
    for (const [i, saved] of (await savedRollouts(run)).entries()) {
      const [first, second] = played[i].turns.map(({ state, reply: { handle } }) => ({
        read: decode(handle.passage.prompt),
        told: context.task.describe(state),
        wrote: decode(handle.passage.tokens.filter((id) => !isSpecial(id))),
      }));
      expect(saved.prompt).toBe(first.read);
      expect(saved.reply).toBe(`${first.wrote}\nuser\n${second.told}\nassistant\n${second.wrote}`);
      expect(second.read).toBe(
        `${first.read}${first.wrote}<|im_end|>\n<|im_start|>user\n${second.told}<|im_end|>\n<|im_start|>assistant\n`,
      );
    }
  });

  it.each(["drawn", "free"])(
    "scores its %s replies as it drew them, and starts as its reference",
    async (action) => {
      const env = action === "free" ? "math" : "sokoban";
      const run = await open({ env, "lm.action": action, klCoef: 0.1, klType: "k3" }, "unstaged");
      await run.advance();
      const terms = (await viewUpdate(run)).groups.flatMap(({ episodes }) =>
        episodes.flatMap(({ tokens }) => tokens),
      );
      expect(terms.some(({ turn }) => turn > 0)).toBe(true);
      for (const { oldLogProb, logProb, refLogProb } of terms)
        expect([logProb, refLogProb]).toEqual([oldLogProb, oldLogProb]);
      expect(terms.some(({ oldLogProb, newLogProb }) => newLogProb !== oldLogProb)).toBe(true);
    },
  );

  it("trains the same after being looked at, and from a checkpoint", async () => {
    const plain = await advanceTo(await open(), 4);
    const watched = await open();
    await advanceTo(watched, 2);
    await viewPolicy(watched);
    await ask(watched, (await watched.contextAt(2).heldOut.probeProblems)[0], 0);
    await viewUpdate(watched);
    const restored = await open();
    restored.restore(await watched.checkpoint());
    for (const run of [watched, restored]) expect(await advanceTo(run, 4)).toEqual(plain.slice(3));
  });

  it("has no MI when it is blind", async () => {
    const [[sighted], [blind]] = [
      await advanceTo(await open(), 0),
      await advanceTo(await open({ blind: true }), 0),
    ];
    expect(sighted.metrics["probe/mi"]).not.toBeCloseTo(0, 3);
    expect(blind.metrics["probe/mi"]).toBeCloseTo(0, 5);
  });

  it.each([
    [{ "lm.instruction": "x".repeat(3000) }, /The prompt is too long.*at most 2,048/],
    [{ "lm.trainedBlocks": 4 }, /only 3 blocks/],
  ])("refuses what cannot work before it loads its weights (%#)", async (settings, cause) => {
    const config = presetConfig("lm-unstaged", { ...TINY_RUN, ...settings });
    const language = {
      findModel: async () => ({ ...found, load: () => Promise.reject(new Error("loaded")) }),
    };
    await expect(openRun({ config, seed: 1, changes: [] }, { ...testStore, language })).rejects.toThrow(
      cause,
    );
  });
});

it.each([
  ["A clerk is safe, but pirates are not.", ["Clerk"]],
  ["PIRATES outdo a clerk.", ["Pirate"]],
  ["Conspirators do.", []],
])("the action that “%s” names first is %j", (text, actions) => {
  expect(namedFirst(text, ["Pirate", "Clerk"])).toEqual(actions);
});
