import { mean } from "simple-statistics";
import { expect, it } from "vitest";
import { ENVIRONMENTS } from "../../../envs/registry";
import { isGrammatical } from "../../../envs/play/reply";
import { stream } from "../../rl/random";
import { advanceTo, testRun } from "../testing";
import { validate } from "./validation";

const SWAP = { "metrics.swapReasoning": true, groups: 4 };
const firstTurns = (states) => states.map((state) => ({ state, earlier: [] }));

it("leaves training and every other metric as they are", async () => {
  const trained = async (on) => {
    const small = { "metrics.validateEvery": 1, "metrics.validationSize": 16 };
    const run = await testRun("hidden-collapse", { ...SWAP, ...small, "metrics.swapReasoning": on });
    const metrics = (await advanceTo(run, 3)).map((report) => report.metrics);
    return { metrics, weights: Buffer.from((await run.checkpoint()).weights.buffer) };
  };
  const [plain, swapped] = [await trained(false), await trained(true)];
  expect(swapped.weights.equals(plain.weights)).toBe(true);
  expect(swapped.metrics).toEqual(
    plain.metrics.map((metrics) => ({ ...metrics, "val/success_swapped": expect.any(Number) })),
  );
});

it("costs the base policy, which does what it has announced, most of its success", async () => {
  const metrics = await validate((await testRun("hidden-collapse", SWAP)).contextAt(0));
  expect(metrics["val/success"]).toBeGreaterThan(0.2);
  expect(metrics["val/success_swapped"]).toBeLessThan(metrics["val/success"] / 3);
});

it("hands over reasoning that was written for something else, turn by turn", async () => {
  const context = (await testRun("hidden-collapse", { ...SWAP, "metrics.validationSize": 3 })).contextAt(0);
  const { agent, task } = context;
  const answerAfter = agent.answerAfter.bind(agent);
  const pairs = [];
  agent.answerAfter = (_, histories, reasoned, ...rest) => {
    pairs.push(...histories.map(({ state }, i) => [state, reasoned[i].handle.state]));
    return answerAfter(task, histories, reasoned, ...rest);
  };
  await validate(context);
  expect(pairs.length).toBeGreaterThan(3);
  for (const [own, other] of pairs) expect(task.describe(other)).not.toBe(task.describe(own));
});

it("is not measured where there is no other problem", async () => {
  const run = await testRun("hidden-collapse", { ...SWAP, "metrics.validationSize": 1 });
  expect((await validate(run.contextAt(0)))["val/success_swapped"]).toBeNull();
});

it("draws an answer with the chance that sampling gives it, whatever the run's own temperature", async () => {
  const { agent, task, heldOut } = (await testRun("unstaged", { env: "bandit", temperature: 2 })).contextAt(
    0,
  );
  const histories = firstTurns(new Array(3000).fill((await heldOut.probeProblems)[0]));
  const sampled = await agent.reply(task, histories, stream(1, "sampled"), 4);
  const redrawn = await agent.answerAfter(task, histories, sampled, stream(1, "redrawn"), 4);
  // A draw that is too sharp or too flat would be more or less likely, on average, than a sampled one.
  const surprise = async (replies) =>
    mean((await agent.score(replies, "policy")).map(({ logProbs }) => -logProbs.at(-1)));
  expect(await surprise(redrawn)).toBeCloseTo(await surprise(sampled), 1);
});

it.each([
  ...Object.keys(ENVIRONMENTS).map((env) => ({ env })),
  { "reply.earlyEnd": true, "reply.looseFormat": true },
  { env: "doors", policy: "transformer", "context.mode": "transcript" },
])("keeps the handed reasoning and follows the grammar with %j", async (settings) => {
  const { agent, task, heldOut } = (await testRun("unstaged", settings)).contextAt(0);
  const histories = firstTurns((await heldOut.probeProblems).slice(0, 8));
  const reasoned = (await agent.reply(task, histories, stream(1, "sampled"))).toReversed();
  const replies = await agent.answerAfter(task, histories, reasoned, stream(1, "redrawn"), 0.5);
  expect(replies.map(({ reasoning }) => reasoning)).toEqual(reasoned.map(({ reasoning }) => reasoning));
  expect(replies.every(({ turn }) => isGrammatical(task.grammar, turn.reply))).toBe(true);
});
