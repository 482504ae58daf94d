import { describe, expect, it, vi } from "vitest";
import entropyTarget from "../../examples/entropy-target.js";
import miBonus from "../../examples/mi-bonus.js";
import { train } from ".";
import { groupAdvantages } from "./maths";

// The shipped base policies are found beside the bundle, and there is none here.
vi.mock("../node/files", async () => ({ baseStore: (await import("../train/testing")).testStore }));

const QUIET = {
  groups: 8,
  outOfReach: 0,
  "metrics.probeEvery": 0,
  "metrics.validateEvery": 0,
  "metrics.informationEvery": 0,
};
const SEVERAL = { minibatchSize: 8, epochs: 2, learningRate: 0.003 };

const start = (plugins, settings, options) =>
  train({ steps: 3, plugins, settings: { ...QUIET, ...settings }, ...options });

async function run(plugins, settings, options, reports = []) {
  for await (const report of start(plugins, settings, options)) reports.push(report);
  return reports;
}

const column = (reports, key) => reports.map(({ metrics }) => metrics[key]);
const norms = async (...given) => column(await run(...given), "actor/grad_norm");

describe("a plugin's method trains as ours does", () => {
  it("as an advantage, by episode or by token, with a setting of its own", async () => {
    const settings = { estimator: { type: "choice", default: "grpo", choices: ["grpo", "rloo"] } };
    const mine = {
      name: "mine",
      settings,
      estimate: ({ scores }, info) => groupAdvantages(scores, info.settings.estimator),
    };
    const byToken = {
      name: "by-token",
      estimate: ({ scores, rewards }) =>
        groupAdvantages(scores, "grpo").map((value, i) => Float64Array.from(rewards[i]).fill(value)),
    };
    const grpo = await run([], {});
    expect(await run([mine], { advantage: "mine" })).toEqual(grpo);
    expect(await run([byToken], { algorithm: "by-token" })).toEqual(grpo);
    expect(await run([mine], { advantage: "mine", "mine.estimator": "rloo" })).toEqual(
      await run([], { advantage: "rloo" }),
    );
  });

  it("as an advantage with a critic", async () => {
    const estimate = ({ scores, values }) => values.map((row, i) => row.map((value) => scores[i] - value));
    const [mine, ours] = [
      await run([{ name: "mine", critic: true, whiten: true, estimate }], { advantage: "mine" }),
      await run([], { advantage: "gae" }),
    ].map((reports) => column(reports.slice(1), "critic/vf_loss"));
    expect(mine).toEqual(ours.map((loss) => expect.closeTo(loss, 4)));
  });

  it("as a loss whose derivative is worked out for it", async () => {
    const loss = (tokens, { config }) =>
      tokens.map(({ oldLogProb, advantage }) => (logProb) => {
        const ratio = Math.exp(logProb - oldLogProb);
        const clipped = Math.min(Math.max(ratio, 1 - config.clipLow), 1 + config.clipHigh);
        return -Math.min(ratio * advantage, clipped * advantage);
      });
    const [, mine] = await run([{ name: "mine", loss }], { ...SEVERAL, loss: "mine" }, { steps: 1 });
    const [, ours] = await run([], { ...SEVERAL, dualClip: 100 }, { steps: 1 });
    expect(ours.metrics["actor/pg_clipfrac"]).toBeGreaterThan(0);
    for (const key of ["actor/grad_norm", "actor/pg_loss", "actor/pg_clipfrac"])
      expect(mine.metrics[key], key).toBeCloseTo(ours.metrics[key], 5);
  });

  it("as a filter, even one that sorts its groups in place", async () => {
    const keep = (groups) => (groups.sort((a, b) => b.rank - a.rank), [0, 1]);
    const top = {
      "filter.enabled": true,
      "filter.strategy": "top-k-abs",
      "filter.value": 2,
      "filter.includeZero": true,
    };
    const ours = await norms([], top);
    expect(
      await norms([{ name: "mine", keep }], { "filter.enabled": true, "filter.strategy": "mine" }),
    ).toEqual(ours);
    expect(await norms([], {}, { filter: { name: "My filter", keep } })).toEqual(ours);
  });

  it("as a reward term, which a ramp can fade out", async () => {
    const changes = [{ step: 0, path: "one.weight", value: 2, ramp: { until: 2, to: 0 } }];
    const reports = await run([{ name: "one", score: () => 1 }], {}, { changes });
    const paid = reports.map(({ metrics }) => metrics["reward/score"] - metrics["reward/mean"]);
    expect(paid).toEqual([2, 1, 0, 0].map((value) => expect.closeTo(value, 9)));
    expect(column(reports, "setting/one.weight")).toEqual([2, 1, 0, undefined]);
  });

  it("as a metric, which cannot change what is learned", async () => {
    function measure(groups) {
      const solved = groups.flatMap(({ episodes }) => episodes).filter((episode) => episode.solved).length;
      for (const { scores, episodes } of groups) {
        scores.fill(9);
        episodes.pop().turns[0].logProbs.fill(0);
      }
      return { share: solved / 32 };
    }
    const reports = await run([{ name: "solved", measure }], {});
    expect(column(reports, "custom/solved/share")).toEqual(column(reports, "train/success"));
    expect(column(reports, "actor/grad_norm")).toEqual(await norms([], {}));
  });

  it("as a controller, whose changes act as timed ones do until the user's own take over", async () => {
    const rescue = {
      name: "rescue",
      control: (_, { step }) => (step === 1 ? { "filter.enabled": true } : undefined),
    };
    const [on, off] = [true, false].map((value) => ({ step: value ? 2 : 4, path: "filter.enabled", value }));
    const reports = await run([rescue], { "rescue.enabled": true }, { changes: [off], steps: 5 });
    expect(column(reports, "actor/grad_norm")).toEqual(await norms([], {}, { changes: [on, off], steps: 5 }));
    expect(column(reports, "setting/filter.enabled")).toEqual([
      undefined,
      undefined,
      1,
      1,
      undefined,
      undefined,
    ]);
    expect(reports[1].notices).toEqual([
      { kind: "controller", message: 'The controller "rescue" sets filter.enabled to true from step 2.' },
    ]);
  });

  it("beside another run's of the same name", async () => {
    const runs = ["dr-grpo", "rloo"].map((estimator) =>
      start([{ name: "mine", estimate: ({ scores }) => groupAdvantages(scores, estimator) }], {
        advantage: "mine",
      }),
    );
    const reports = [[], []];
    for (let step = 0; step <= 3; step++)
      await Promise.all([0, 1].map(async (i) => reports[i].push((await runs[i].next()).value)));
    expect(reports).toEqual([await run([], { advantage: "dr-grpo" }), await run([], { advantage: "rloo" })]);
  });
});

describe("a faulty plugin", () => {
  const from2 = (sound, faulty) => (given, info) => (info.step < 2 ? sound : faulty)(given, info);
  const advantage = (faulty) => [{ estimate: from2(({ scores }) => scores, faulty) }, { advantage: "bad" }];
  const loss = (faulty) => [
    { loss: from2((tokens) => tokens.map(() => (logProb) => logProb), faulty) },
    { loss: "bad" },
  ];
  const controller = (faulty) => [{ control: from2(() => undefined, faulty) }, { "bad.enabled": true }];

  it.each([
    [advantage(() => null.x), /advantage "bad" in plugins threw TypeError/],
    [advantage(() => [1]), /for each of the group's 4 episodes, but returned 1: \[1\]/],
    [advantage(({ scores }) => scores.map(() => NaN)), /returned NaN for episode 0/],
    [
      advantage(({ scores }) => scores.map(() => [1])),
      /returned 1 advantages for episode 0, which has \d+ tokens/,
    ],
    [advantage(async ({ scores }) => scores), /must not be async/],
    [loss(() => []), /loss "bad" in plugins must return an array with a term for each/],
    [loss((tokens) => tokens.map(() => 1)), /a term is a function of the token's log-probability/],
    [loss((tokens) => tokens.map(() => Math.sqrt)), /gave token 0 the loss NaN/],
    [
      [
        {
          score: from2(
            () => 0,
            () => NaN,
          ),
        },
        { "bad.weight": 1 },
      ],
      /reward term "bad" in plugins must return a finite/,
    ],
    [
      [
        {
          measure: from2(
            () => 0,
            () => ({ x: NaN }),
          ),
        },
        {},
      ],
      /metric "bad" in plugins must return a finite.*NaN/,
    ],
    [
      controller(() => ({ entropyCoef: NaN })),
      /controller "bad".*entropyCoef must be a number from 0 to 1; got NaN/,
    ],
    [controller(() => ({ env: "math" })), /controller "bad".*env cannot change during a run/],
    [controller(() => ({ groupSize: 1 })), /controller "bad".*groupSize must be at least 2/],
    [controller((_, { memory }) => void (memory.seen = new Set())), /memory of "bad" must hold only/],
    [
      controller((_, { config }) => void (config.entropyCoef = 0)),
      /controller "bad" in plugins threw TypeError/,
    ],
  ])(
    "stops the run with its name and the step, and keeps the steps before (%#)",
    async ([entry, settings], message) => {
      const reports = [];
      const stopped = run([{ name: "bad", ...entry }], settings, {}, reports);
      await expect(stopped).rejects.toThrow(/^Training stopped at step 2: /);
      await expect(stopped).rejects.toThrow(message);
      expect(reports).toHaveLength(2);
    },
  );

  const estimate = ({ scores }) => scores;
  const wrongSign = (tokens) =>
    tokens.map(({ ratio, advantage }) => ({ value: -ratio * advantage, derivative: ratio * advantage }));
  it.each([
    [
      [{ name: "bad", loss: wrongSign }],
      /The loss "bad" in plugins states the derivative [\d.]+ .* at the rate -/,
    ],
    [[{ name: "grpo", estimate }], /"grpo" is a built-in advantage's/],
    [[{ name: "My Own", estimate }], /name must be lower-case letters/],
    [
      [{ name: "bad", estimat: estimate }],
      /"bad" must be an object with exactly one of the functions create, estimate/,
    ],
    [
      [
        { name: "bad", estimate },
        { name: "bad", estimate },
      ],
      /is there twice/,
    ],
    [[{ name: "filter", control() {} }], /the setting "filter.enabled" exists already/],
  ])("is refused before training (%#)", async (plugins, message) => {
    await expect(run(plugins, {})).rejects.toThrow(message);
  });
});

it("follows changes that are pushed during the run, and refuses those of the past", async () => {
  const [changes, reports] = [[], []];
  const pushing = async () => {
    for await (const report of start([], {}, { changes })) {
      reports.push(report);
      if (report.step > 0) changes.push({ step: 2, path: "groups", value: 2 + report.step });
    }
  };
  await expect(pushing()).rejects.toThrow("changes can be added only from step 3 on");
  expect(column(reports, "rollout/filter_kept_count")).toEqual([8, 8, 3]);
});

describe("the examples", () => {
  it("move the entropy bonus toward their target", async () => {
    const bonuses = async (nats) =>
      column(
        await run([entropyTarget], { "entropy-target.enabled": true, "entropy-target.nats": nats }),
        "setting/entropyCoef",
      );
    expect((await bonuses(0.5))[3]).toBeLessThan(0.025);
    expect((await bonuses(3))[3]).toBeGreaterThan(0.025);
  });

  it("pay the MI of the batch, which is none for a policy that cannot see its prompt", async () => {
    const paid = async (blind) =>
      (await run([miBonus], { "mi-bonus.weight": 1, blind }, { steps: 0 }))[0].metrics[
        "reward/term/mi-bonus"
      ];
    expect(await paid(true)).toBeCloseTo(0, 5);
    expect(await paid(false)).toBeGreaterThan(1);
    expect(await paid(false)).toBeLessThanOrEqual(Math.log(8));
  });
});
