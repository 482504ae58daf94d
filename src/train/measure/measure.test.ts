import { describe, expect, it } from "vitest";
import { BLANK } from "../../../envs/contract";
import { credit } from "../step/credit";
import { rollOut } from "../step/rollout";
import { scoreGroups } from "../step/scoring";
import { advanceTo, testRun } from "../testing";
import { customMetrics } from "./custom";
import { probe } from "./probe";

describe("mutual information", () => {
  it("is 0 for a policy that cannot see its prompt, while entropy is not", async () => {
    const [{ metrics }] = await advanceTo(await testRun("template-collapse", { blind: true, groups: 4 }), 0);
    expect(metrics["probe/mi"]).toBeCloseTo(0, 6);
    expect(metrics["collapse_first_turn_sample/mi_estimate"]).toBeCloseTo(0, 6);
    expect(metrics["probe/entropy"]).toBeGreaterThan(1);
  });

  it.each([
    ["template-collapse", 32],
    ["bandit-lock-in", 16],
  ] as const)("is ln P on %s for a policy that names its prompt", async (preset, prompts) => {
    const context = (await testRun(preset)).contextAt(0);
    const { task, heldOut, agent } = context;
    const replyTo = (state) => ({ promptKey: agent.appearance(task, state), reasoningLength: 1 });
    const naming = {
      reply: async (_, histories) => histories.map(({ state }) => replyTo(state)),
      crossScore: async (replies, prompted) =>
        replies.map((reply) => prompted.map(({ promptKey }) => (promptKey === reply.promptKey ? 0 : -1e4))),
    };
    expect(await heldOut.probeProblems).toHaveLength(prompts);
    const { metrics } = await probe({ ...context, agent: naming });
    expect(metrics["probe/mi"]).toBeCloseTo(Math.log(prompts), 9);
    expect(metrics["probe/retrieval"]).toBe(1);
  });

  it("counts the reasoning's tokens, and not the answer's", async () => {
    const context = (await testRun("template-collapse")).contextAt(0);
    const { rows, scores } = await probe(context);
    const [{ logProbs }] = await context.agent.policy.score([
      {
        observation: context.task.observe((await context.heldOut.probeProblems)[3]),
        reply: rows[0].reply.turn.reply,
      },
    ]);
    expect(scores.logProbSum[0][3]).toBeCloseTo(
      logProbs.slice(0, 5).reduce((a, b) => a + b),
      4,
    );
  });

  it("is measured before the filter", async () => {
    const family = async (enabled: boolean) => {
      const [{ metrics }] = await advanceTo(
        await testRun("template-collapse", { "filter.enabled": enabled }),
        0,
      );
      return Object.entries(metrics).filter(([key]) => key.startsWith("collapse"));
    };
    const unfiltered = await family(false);
    expect(unfiltered.length).toBeGreaterThan(50);
    expect(await family(true)).toEqual(unfiltered);
  });

  it("is unavailable, not 0, when no reply has any reasoning", async () => {
    const context = (await testRun("template-collapse", { "reply.earlyEnd": true })).contextAt(0);
    const { grammar } = context.task;
    const end = grammar[0].tokens.findIndex(({ text }) => text === "");
    const reply = grammar.map((place, t) => (t === 0 ? end : place.part === "think" ? BLANK : 0));
    const { policy } = context.agent;
    policy.sample = (prompts) => policy.score(prompts.map((prompt) => ({ ...prompt, reply })));
    expect((await probe(context)).metrics).toMatchObject({
      "probe/mi": null,
      "probe/entropy": null,
      "probe/length": 0,
    });
  });
});

it.each([false, true])(
  "credits every turn's reward to episodes of unequal length (perTurn %s)",
  async (perTurn) => {
    const context = (
      await testRun("paper-coefficients", { outOfReach: 0, algorithm: "ppo", "reward.perTurn": perTurn })
    ).contextAt(1);
    const { samples } = await credit(context, (await scoreGroups(context, await rollOut(context))).groups);
    expect(
      new Set(samples.filter(({ episode }) => episode.solved).map(({ episode }) => episode.turns.length))
        .size,
    ).toBeGreaterThan(1);
    for (const { episode, rewards, returns } of samples) {
      expect(returns![0]).toBeCloseTo(
        episode.turns.reduce((sum, { played }) => sum + played.reward, 0),
        9,
      );
      expect(rewards.filter((reward) => reward !== 0)).toHaveLength(perTurn ? episode.turns.length : 1);
    }
  },
);

it("a plugin's metric has no control characters in its keys, which head the columns of a CSV", async () => {
  const context = (await testRun("bandit-lock-in")).contextAt(0);
  const metrics = [{ name: "mine", measure: () => ({ "a\x1b[2J\0b\nc": 1 }) }];
  expect(customMetrics({ ...context, methods: { ...context.methods, metrics } }, [])).toEqual({
    "custom/mine/a [2J b c": 1,
  });
});
