import { describe, expect, it } from "vitest";
import { DivergedError } from "../../config/errors";
import { describeMetric } from "../../messages/metrics";
import { PRESET_NAMES } from "../../config/presets";
import { BUILT_IN_REGISTRY } from "../../config/registry";
import { tensorMemory } from "./backend";
import { alternatives, ask, viewPolicy } from "../inspect/replies";
import { viewMechanism, viewUpdate, viewWhy } from "../inspect/update";
import { advanceTo, testRun, UNMEASURED } from "../testing";

const SMALL = { groups: 8, outOfReach: 0, "metrics.validationSize": 16 };
const QUICK = { ...SMALL, ...UNMEASURED };

async function weightsAfter(steps: number, overrides: object) {
  const run = await testRun("template-collapse", { ...QUICK, ...overrides });
  await advanceTo(run, steps);
  const { weights } = await run.checkpoint();
  run.dispose();
  return Buffer.from(weights.buffer);
}

describe("a run", () => {
  it("repeats exactly for one seed, and differs for another", async () => {
    const [a, b, c] = [1, 1, 2].map((seed) => testRun("template-collapse", SMALL, [], seed));
    const first = await advanceTo(await a, 3);
    expect(await advanceTo(await b, 3)).toEqual(first);
    expect(await advanceTo(await c, 3)).not.toEqual(first);
  });

  it("leaves the base policy as it is at step 0", async () => {
    expect((await weightsAfter(0, {})).equals(await weightsAfter(-1, {}))).toBe(true);
  });

  it("keeps every step before a change bit for bit, and acts at that very step", async () => {
    const plain = await advanceTo(await testRun("template-collapse", SMALL), 4);
    const change = { step: 4, path: "filter.enabled", value: true } as const;
    const changed = await advanceTo(await testRun("template-collapse", SMALL, [change]), 4);
    expect(changed.slice(0, 4)).toEqual(plain.slice(0, 4));
    expect(plain[4].metrics["rollout/filter_kept_ratio"]).toBe(1);
    expect(changed[4].metrics["rollout/filter_kept_ratio"]).toBeLessThan(1);
  });

  it("trains the same however often it is measured", async () => {
    const often = Object.fromEntries(
      ["probe", "validate", "information", "gradients"].map((m) => [`metrics.${m}Every`, 1]),
    );
    expect((await weightsAfter(3, often)).equals(await weightsAfter(3, {}))).toBe(true);
  });

  it("goes on from a checkpoint as if it had never stopped", async () => {
    const settings = {
      ...SMALL,
      algorithm: "ppo",
      "metrics.informationEvery": 2,
      "carl.weight": 1,
      "carl.phaseAdaptive": true,
    };
    const whole = await testRun("template-collapse", settings);
    await advanceTo(whole, 3);
    const checkpoint = await whole.checkpoint();
    const resumed = await testRun("template-collapse", settings);
    resumed.restore({ ...checkpoint, memory: JSON.parse(JSON.stringify(checkpoint.memory)) });
    expect(await advanceTo(resumed, 6)).toEqual(await advanceTo(whole, 6));
  });

  it("skips the update when every group is filtered out, says so, and goes on", async () => {
    const run = await testRun("template-collapse", {
      ...QUICK,
      outOfReach: 1,
      "filter.enabled": true,
      algorithm: "ppo",
    });
    const before = (await run.checkpoint()).weights;
    const reports = await advanceTo(run, 6);
    expect(reports[6].metrics).toMatchObject({
      "rollout/filter_kept_count": 0,
      "actor/updates": 0,
      "actor/grad_norm": 0,
    });
    expect(reports.flatMap(({ notices }) => notices.map(({ kind }) => kind))).toEqual([
      "empty-filtered-steps",
    ]);
    expect(reports.some(({ stopped }) => stopped)).toBe(false);
    expect((await run.checkpoint()).weights).toEqual(before);
  });

  it("stops at a notice only when asked to", async () => {
    const run = await testRun("template-collapse", {
      ...QUICK,
      outOfReach: 1,
      "filter.enabled": true,
      earlyStop: true,
    });
    expect((await advanceTo(run, 4)).map(({ stopped }) => stopped)).toEqual([
      false,
      false,
      false,
      false,
      true,
    ]);
  });

  it.each([1, 8])("reports %i groups with a NaN reward, and keeps its weights finite", async (broken) => {
    const run = await testRun("bandit-lock-in", {
      ...SMALL,
      "metrics.informationEvery": 1,
      "metrics.gradientsEvery": 1,
    });
    await run.advance();
    const env = run.contextAt(1).task;
    const { act } = env;
    let calls = 0;
    env.act = (...args) => {
      const spoiled = calls % 4 === 0 && calls < 4 * broken;
      calls++;
      return { ...act(...args), ...(spoiled && { reward: NaN }) };
    };
    const { metrics, notices } = await run.advance().finally(() => (env.act = act));
    expect(metrics["reward/non_finite"]).toBe(broken);
    expect(notices.map(({ kind }) => kind)).toEqual(["non-finite-reward"]);
    expect((await run.checkpoint()).weights.every(Number.isFinite)).toBe(true);
  });

  it("says when a learning rate diverges, and can go back to a checkpoint", async () => {
    const run = await testRun("template-collapse", QUICK, [{ step: 2, path: "learningRate", value: 1 }]);
    await advanceTo(run, 1);
    const good = await run.checkpoint();
    await expect(advanceTo(run, 10)).rejects.toThrow(DivergedError);
    run.restore(good);
    run.setChanges([]);
    await advanceTo(run, 3);
    expect(Buffer.from((await run.checkpoint()).weights.buffer).equals(await weightsAfter(3, {}))).toBe(true);
  });

  it("holds as many tensors at the end as at the start, and frees them all", async () => {
    const before = tensorMemory();
    const run = await testRun("template-collapse", {
      ...SMALL,
      algorithm: "ppo",
      klCoef: 0.01,
      "metrics.gradientsEvery": 10,
    });
    const opened = tensorMemory();
    await advanceTo(run, 20);
    expect(tensorMemory()).toEqual(opened);
    run.dispose();
    expect(tensorMemory()).toEqual(before);
  });

  it.each(PRESET_NAMES.filter((name) => !name.startsWith("lm-")))(
    "of %s reports finite numbers, each with help",
    async (preset) => {
      const run = await testRun(preset, {
        groups: 4,
        "metrics.validationSize": 8,
        "metrics.gradientsEvery": 2,
      });
      for (const { metrics } of await advanceTo(run, 1)) {
        expect(Object.keys(metrics)).toEqual(
          expect.arrayContaining([
            "reward/mean",
            "rollout/in_group_reward_std",
            "rollout/filter_kept_ratio",
            "actor/grad_norm",
          ]),
        );
        expect(
          Object.entries(metrics).filter(([, value]) => value !== null && !Number.isFinite(value)),
        ).toEqual([]);
        expect(Object.keys(metrics).filter((key) => !describeMetric(key).help)).toEqual([]);
      }
      run.dispose();
    },
  );
});

describe("every setting reaches the weights", () => {
  const SEVERAL = { minibatchSize: 8, epochs: 2, learningRate: 0.003 };
  const PPO = { algorithm: "ppo" };
  const KL = { klCoef: 0.1 };
  const FILTER = { "filter.enabled": true, stepCost: 0.1 };
  const cases: [object, object][] = [
    ...Object.keys(BUILT_IN_REGISTRY.algorithms)
      .slice(1)
      .map((algorithm): [object, object] => [SEVERAL, { algorithm }]),
    ...[
      "seq-mean-token-sum",
      "seq-mean-token-mean",
      "seq-mean-token-sum-norm",
      "seq-mean-token-sum-norm-per-seq",
    ].map((aggregation): [object, object] => [{}, { aggregation }]),
    ...["abs", "k2", "k3"].map((klType): [object, object] => [KL, { klType }]),
    ...["mean", "mean-std", "asym-clip"].map((method): [object, object] => [
      PPO,
      { "reward.normalization": method },
    ]),
    ...["reward", "reward-sum", "entropy", "entropy-variance", "length"].map((metric): [object, object] => [
      { ...FILTER, "filter.strategy": "top-k", "filter.value": 0.25 },
      { "filter.metric": metric },
    ]),
    [{ ...PPO, "reward.normalization": "mean" }, { "reward.grouping": "batch" }],
    [{}, KL],
    [KL, { klIn: "reward" }],
    [{ ...PPO, stepCost: 0.1, "reward.perTurn": true }, { advantage: "bilevel-gae" }],
    [{ ...PPO, stepCost: 0.1 }, { "reward.perTurn": true }],
    [PPO, { gamma: 0.9 }],
    [PPO, { lambda: 0.5 }],
    [PPO, { criticLearningRate: 0.1 }],
    [SEVERAL, { clipHigh: 0.001 }],
    [SEVERAL, { clipLow: 0.001 }],
    [{}, { epochs: 2 }],
    [{ epochs: 3 }, { epochs: 1, rolloutReuse: 3 }],
    [{}, { maxGradNorm: 0.001 }],
    [{}, { "adam.weightDecay": 0.1 }],
    [{}, { lengthWeighting: true }],
    [{}, { zeroTaskAdvantage: true }],
    [{}, { "filter.softReweight": true }],
    [{}, { blind: true }],
    [{}, { temperature: 1.5 }],
    [{ ...SEVERAL, loss: "clip-cov" }, { "clip-cov.share": 0.5 }],
    [{ ...SEVERAL, loss: "kl-cov" }, { "kl-cov.share": 0.5 }],
    [{ "reply.looseFormat": true }, { formatPenalty: 0 }],
    [FILTER, { "filter.strategy": "random" }],
    [FILTER, { "filter.strategy": "best-worst" }],
    [FILTER, { "filter.strategy": "quartile", "filter.value": 4 }],
    [FILTER, { "filter.lossScaling": "sqrt" }],
    [{ ...FILTER, "filter.value": 0.5 }, { "filter.order": "smallest" }],
    [FILTER, { "filter.topPMode": "softmax", "filter.includeZero": true, "filter.value": 0.3 }],
  ];
  it.each(cases)("on %j, %j", async (base, change) => {
    expect((await weightsAfter(3, { ...base, ...change })).equals(await weightsAfter(3, base))).toBe(false);
  });
});

describe("looking into a run", () => {
  it("changes nothing, and shows the very update that comes next", async () => {
    const settings = {
      ...SMALL,
      "filter.enabled": true,
      "metrics.probeEvery": 1,
      "metrics.informationEvery": 1,
    };
    const [watched, alone] = [
      await testRun("template-collapse", settings),
      await testRun("template-collapse", settings),
    ];
    const [, last] = await advanceTo(watched, 1);
    const { groups, probe } = await viewPolicy(watched);
    const [{ state, handle, tokens }] = groups[0].episodes[0].turns;
    const options = await alternatives(watched, handle, 2);
    await ask(watched, state, 0);
    const [why, { buckets }, update] = [
      await viewWhy(watched),
      await viewMechanism(watched),
      await viewUpdate(watched),
    ];
    const next = await watched.advance();

    expect(next).toEqual((await advanceTo(alone, 2))[2]);
    expect(update.metrics).toEqual(next.metrics);
    expect(why.groups.filter(({ kept }) => kept)).toHaveLength(next.metrics["rollout/filter_kept_count"]!);
    expect(Math.abs(why.gradient.task - next.metrics["actor/grad_norm"]!)).toBeLessThanOrEqual(
      why.gradient.regulariser * 1.001,
    );
    expect(buckets.map(({ name }) => name)).toEqual(
      [1, 2, 3, 4, 5, 6].map((n) => `bucket_${n}`).concat("all"),
    );
    expect(options.reduce((sum, { chance }) => sum + chance, 0)).toBeCloseTo(1, 5);
    expect(Math.log(options.find(({ chosen }) => chosen).chance)).toBeCloseTo(tokens[2].logProb, 5);
    const mi = probe.rows.map(
      ({ problem, logProbs: row }) =>
        row[problem] - Math.log(row.reduce((sum, x) => sum + Math.exp(x), 0) / row.length),
    );
    expect(mi.reduce((a, b) => a + b) / mi.length).toBeCloseTo(last.metrics["probe/mi"]!, 6);
  });
});
