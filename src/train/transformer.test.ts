import { expect, it } from "vitest";
import { ENVIRONMENTS } from "../../envs/registry";
import { layoutOf } from "../model/networks";
import { configure, DEFAULTS } from "../config";
import { baseName, environmentOf } from "../config/environment";
import { presetConfig } from "../config/presets";
import { BUILT_IN_REGISTRY } from "../config/registry";
import { transformerCost, transformerShape } from "../agents/phrases/transformer";
import { alternatives, viewContext, viewPolicy } from "./inspect/replies";
import { advanceTo, testRun, UNMEASURED } from "./testing";

const QUICK = { ...UNMEASURED, groups: 4 };
const TINY = {
  policy: "transformer",
  "transformer.width": 8,
  "transformer.heads": 2,
  "transformer.warmStartSteps": 1,
};
const withTransformer = (settings: object) => configure(DEFAULTS, { policy: "transformer", ...settings });

it.each(Object.keys(BUILT_IN_REGISTRY.algorithms))("learns from its transcript by %s", async (algorithm) => {
  const run = await testRun("memory", { ...QUICK, algorithm, epochs: 2, klCoef: 0.01 });
  const { metrics } = (await advanceTo(run, 1))[1];
  expect(metrics["actor/grad_norm"]).toBeGreaterThan(0);
  expect(Object.values(metrics).every((value) => value === null || Number.isFinite(value))).toBe(true);
  run.dispose();
});

it.each(Object.keys(ENVIRONMENTS))("warm-starts and trains on the transcript of %s", async (env) => {
  const run = await testRun("template-collapse", { ...QUICK, ...TINY, env, "context.mode": "transcript" });
  expect((await advanceTo(run, 1))[1].metrics["actor/grad_norm"]).toBeGreaterThan(0);
  run.dispose();
});

it("reports every metric that the compact policy does", async () => {
  const measured = { groups: 8, "metrics.validationSize": 8, "metrics.gradientsEvery": 1 };
  const keys = [];
  for (const policy of ["compact", "transformer"]) {
    const run = await testRun("memory", { ...measured, policy });
    keys.push(Object.keys((await run.advance()).metrics).sort());
    run.dispose();
  }
  expect(keys[1]).toEqual(keys[0]);
  expect(keys[1]).toContain("collapse_trajectory_sample/mi_estimate");
});

it("uses a clue from two turns back only if its context holds it", async () => {
  const success = {};
  for (const mode of ["current", "transcript"]) {
    const run = await testRun("memory", { ...UNMEASURED, "metrics.validateEvery": 20, "context.mode": mode });
    success[mode] = (await advanceTo(run, 20))[20].metrics["val/success"];
    run.dispose();
  }
  expect(success.current).toBeLessThan(0.36);
  expect(success.transcript).toBeGreaterThan(0.8);
});

it("updates on the very context that it sampled in, and replays bit for bit", async () => {
  // With a rate of 0, the second epoch's fresh scores can differ from the rollout's only by their context.
  const still = await testRun("memory", { ...QUICK, "context.mode": "last-k", epochs: 2, learningRate: 0 });
  expect(Math.abs((await advanceTo(still, 1))[1].metrics["actor/ppo_kl"])).toBeLessThan(1e-6);
  still.dispose();

  const run = await testRun("memory", QUICK);
  await advanceTo(run, 1);
  const checkpoint = await run.checkpoint();
  const first = await advanceTo(run, 3);
  run.restore(checkpoint);
  expect(await advanceTo(run, 3)).toEqual(first);
  run.dispose();
});

it.each([
  ["current", [4]],
  ["last-k", [0, 4]],
  ["transcript", [4, 4, 4]],
])("shows the %s context token for token, with the loss on the agent's own", async (mode, inLoss) => {
  const run = await testRun("memory", { ...QUICK, "context.mode": mode });
  const { handle, tokens } = (await viewPolicy(run)).groups[0].episodes[0].turns[2];
  const { turns, attention } = await viewContext(run, handle);
  expect(turns.map((tokens) => tokens.filter((token) => token.inLoss).length)).toEqual(inLoss);
  expect(turns.flat().filter((token) => token.inLoss && token.role !== "reply")).toEqual([]);
  expect(attention[0][0].at(-1)).toHaveLength(turns.flat().length - 1);
  expect((await alternatives(run, handle, 1)).find(({ chosen }) => chosen).chance).toBeCloseTo(
    Math.exp(tokens[1].logProb),
    5,
  );
  run.dispose();
});

it.each([
  [
    { "transformer.width": 4096, "transformer.depth": 32 },
    /too large for memory.*4,300,000,000 weights.*limit is 1 GB/,
  ],
  [{ "transformer.width": 512 }, /too large for memory/],
  [{ "transformer.width": 60 }, /multiple of 8; got 60/],
  [{ "transformer.heads": 3 }, /3 heads/],
  [{ policy: "compact", "context.mode": "transcript" }, /needs policy=transformer/],
])("refuses %o from the settings alone", (settings, message) => {
  expect(() => withTransformer(settings)).toThrow(message);
});

it.each([
  {},
  { env: "shop", "context.mode": "transcript" },
  { "transformer.width": 480 },
  { "transformer.width": 256, "transformer.depth": 7 },
])("estimates the weights of %o closely and from above", (settings) => {
  const config = withTransformer(settings);
  const env = environmentOf(config);
  const ratio = transformerCost({ config, env }).weights / layoutOf(transformerShape({ config, env })).size;
  expect(ratio).toBeGreaterThanOrEqual(1);
  expect(ratio).toBeLessThan(1.1);
});

it("names a base policy by all that shapes it, and by nothing else", () => {
  const name = (settings: object) => baseName(withTransformer(settings));
  expect(name({ "transformer.depth": 3, "context.mode": "last-k" })).toBe(
    "sokoban-v1-transformer-depth3-turns2",
  );
  expect(name({ "context.mode": "last-k", "context.turns": 9 })).toBe(name({ "context.mode": "transcript" }));
  expect(name({ env: "bandit", "context.mode": "transcript" })).toBe("bandit-v1-transformer");
  expect(baseName(presetConfig("template-collapse", { "transformer.depth": 3 }))).toBe("sokoban-v1");
});
