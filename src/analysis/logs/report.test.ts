import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { gaussian, stream } from "../../rl/random";
import { drawnOf, logFigure, sparklines } from "./figure";
import { progressOf } from "../diagnosis/outcome";
import { logOf, reportOf } from "./testing";

/** A metric that passes through these [step, value] points in straight lines. */
const path =
  (...points) =>
  (step) => {
    const next = points.findIndex(([at]) => at >= step);
    if (next <= 0) return points.at(next)[1];
    const [[a, from], [b, to]] = points.slice(next - 1);
    return from + ((to - from) * (step - a)) / (b - a);
  };
const level = (value) => () => value;
const jump = (at, from, to) => path([at - 1, from], [at, to]);
const stepsTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

function logWith(metrics, last = 200) {
  const line = (step) =>
    Object.entries(metrics).flatMap(([key, at]) => (at(step) === undefined ? [] : `${key}:${at(step)}`));
  return logOf({
    "job.log": stepsTo(last)
      .map((step) => `step:${step} - ${line(step).join(" - ")}\n`)
      .join(""),
  });
}
const report = async (metrics, last?) => reportOf(await logWith(metrics, last));
const found = async (metrics) =>
  Object.fromEntries((await report(metrics)).findings.map(({ kind, step }) => [kind, step]));
const every =
  (period, at, until = Infinity) =>
  (step) =>
    step % period === 0 && step <= until ? at(step) : undefined;

const LEARNS = path([1, 0.2], [150, 0.7]);
const DIES = path([1, 0.2], [150, 0.6], [190, 0.6], [191, 0]);

describe("the outcome, under noise and at any scale", () => {
  it.each([
    ["improved", "a steady gain", LEARNS, 0.15, 200],
    ["improved", "a gain in the first steps", path([1, 0.6], [5, 0.95]), 0.03, 300],
    ["improved", "a dip that recovers", path([1, 0.2], [80, 0.6], [90, 0], [110, 0], [130, 0.65]), 0.05, 200],
    ["improved", "a sag at the end", path([1, 0.2], [170, 0.8], [200, 0.6]), 0.05, 200],
    ["improved", "a short run", path([1, 0.2], [25, 0.6]), 0.05, 25],
    ["improved", "a gain below zero", path([1, -3], [200, -1]), 0.3, 200],
    ["flat", "small batches", level(0.2), 0.15, 200],
    ["flat", "small batches in a short run", level(0.3), 0.15, 25],
    ["flat", "noise about zero", level(0), 0.2, 200],
    ["flat", "a slight fall below zero", path([1, -1], [200, -1.2]), 0.02, 200],
    ["flat", "a run at its ceiling", path([1, 0.95], [200, 0.93]), 0.01, 200],
    ["flat", "one bad last batch", jump(200, 0.6, 0.2), 0.05, 200],
    ["crashed", "the last ten steps", DIES, 0.1, 200],
    ["crashed", "the last three steps", jump(998, 0.6, 0.05), 0.05, 1000],
    ["crashed", "a slow fall from 0.12 to 0.04", path([1, 0.12], [200, 0.04]), 0.01, 200],
    ["crashed", "an early peak", path([1, 0.1], [20, 0.5], [35, 0.5], [40, 0.05]), 0.03, 1000],
    ["crashed", "a gain below zero that is lost", path([1, -3], [100, -1], [160, -1], [170, -3]), 0.2, 200],
    ["too-short", "a dozen steps", LEARNS, 0.01, 12],
  ])("is %s for %s", (expected, name, at, noise, last) => {
    const seeds = last < 50 ? 400 : 40;
    const outcomes = stepsTo(seeds).map((seed) => {
      const [random, scale, steps] = [stream(seed, name), 10 ** ((seed % 5) - 2), stepsTo(last)];
      const values = steps.map((step) => scale * (at(step) + noise * gaussian(random)));
      return progressOf({ "reward/mean": { key: "reward/mean", steps, values } }).outcome;
    });
    expect(outcomes.filter((outcome) => outcome === expected).length).toBeGreaterThanOrEqual(0.9 * seeds);
    // Where the noise is half the level, about one short run in a hundred ends as a crash would.
    const crashes = outcomes.filter((outcome) => outcome === "crashed").length;
    if (expected !== "crashed") expect(crashes).toBeLessThanOrEqual(last < 50 ? 0.02 * seeds : 0);
  });
});

describe("the measure that is judged", () => {
  it.each([
    [
      "crashed",
      "validation stopped before the crash",
      { reward: DIES, "val/success": every(10, LEARNS, 190) },
    ],
    ["crashed", "only validation falls", { reward: LEARNS, "val/success": every(10, jump(150, 0.5, 0.1)) }],
    ["crashed", "the score is normalised to 0", { "critic/score/mean": level(0), "train/Toy/success": DIES }],
    [
      "improved",
      "harder prompts lower the reward",
      { reward: jump(100, 0.8, 0.3), "val/success": every(10, LEARNS) },
    ],
    [
      "improved",
      "validation once solved one question",
      { reward: LEARNS, "val/success": every(10, (step) => (step === 50 ? 0.033 : 0)) },
    ],
    [
      "crashed",
      "validation swings wildly before it dies",
      {
        "val/success": every(
          20,
          (step) => [0.27, 0.46, 0.7, 0.68, 0.84, 0.05, 0.64, 0.79, 0.07, 0][step / 20 - 1],
        ),
      },
    ],
    ["crashed", "only the first line of a sparse log is alive", { reward: every(25, jump(30, 0.85, 0)) }],
    ["flat", "one batch once scored", { reward: (step) => (step === 50 ? 0.125 : 0) }],
  ])("gives %s where %s", async (outcome, _, metrics) =>
    expect((await report(metrics)).outcome).toBe(outcome),
  );

  it("keeps the last steps of a very long run", async () => {
    expect((await report({ reward: jump(19_996, 0.6, 0) }, 20_000)).findings).toMatchObject([
      { kind: "reward-crash", step: 19_996 },
    ]);
  });
});

describe("findings", () => {
  const wavering = (step) => 0.5 + 0.01 * (step % 3);
  it.each([
    ["entropy-explosion", { entropy: jump(120, 0.5, 6) }],
    ["entropy-collapse", { entropy: jump(120, 0.5, 0.02) }],
    ["length-collapse", { "completions/mean_length": jump(120, 200, 4) }],
    ["length-runaway", { "completions/mean_length": jump(120, 200, 900) }],
    ["length-runaway", { "completions/clipped_ratio": jump(120, 0.02, 1) }],
    ["kl-blowup", { kl: jump(120, 0.01, -40) }],
    ["gradient-spike", { grad_norm: (step) => (step === 120 ? 900 : step % 2) }],
    ["non-finite", { grad_norm: (step) => (step >= 120 ? "nan" : 1) }],
    ["no-signal", { frac_reward_zero_std: jump(120, 0.3, 1) }],
    ["input-independent", { "probe/mi": jump(120, 2, 0.2) }],
  ])("name %s, and its step", async (kind, metrics) => {
    expect(await found({ reward: wavering, ...metrics })).toEqual({ [kind]: 120 });
  });

  it("are none where entropy falls, groups tie and replies grow while the task is solved", async () => {
    const [entropy, tied, length] = [
      path([1, 1], [200, 0.001]),
      path([1, 0.2], [150, 1]),
      path([1, 100], [200, 900]),
    ];
    const metrics = {
      reward: path([1, 0.3], [150, 1]),
      entropy,
      frac_reward_zero_std: tied,
      completion_length: length,
    };
    expect(await report(metrics)).toMatchObject({ outcome: "improved", findings: [], diagnosis: "unknown" });
  });

  it("name an echo trap from RAGEN's console, with RAGEN's settings and the lab's experiment", async () => {
    const log = await logWith({
      "train/Toy/success": DIES,
      "actor/entropy": jump(191, 1, 0.05),
      "probe/mi": level(1.2),
    });
    const { summary, diagnosis, findings } = reportOf(log);
    expect(summary).toBe(
      "The run crashed at step 191: training success fell from 0.60 to 0.00; entropy collapsed at step 191.",
    );
    expect(diagnosis).toBe("echo-trap");
    expect(findings[1]).toMatchObject({ numbers: { from: 1, to: 0.05 }, experiment: "echo-trap" });
    expect(findings[1].remedies.at(-1).setting).toContain("rollout_filter_value");

    const drawn = drawnOf(log.runs[0].run, reportOf(log));
    const [curve, mark] = sparklines(drawn);
    expect(curve.slice(mark.indexOf("↑1") - 1)).toMatch(/^█[▁-▇]▁+ /);
    expect(logFigure([drawn]).match(/>Training step</g)).toHaveLength(3);
  });

  it("give one account of entropy, where two measures of it disagree or it explodes and then vanishes", async () => {
    const disagreeing = await report({
      reward: wavering,
      "actor/entropy": path([1, 0.5], [200, 0.04]),
      "probe/entropy": path([1, 0.8], [200, 1.5]),
      "probe/mi": path([1, 1.1], [100, 0]),
    });
    expect(disagreeing.findings.map(({ kind }) => kind)).toEqual(["input-independent"]);
    expect(disagreeing.diagnosis).toBe("template-collapse");
    const entropy = path([20, 0.5], [40, 6], [80, 6], [100, 0.01]);
    expect((await report({ reward: wavering, entropy })).findings).toMatchObject([
      { kind: "entropy-explosion", evidence: "Entropy rose from 0.50 to 6.00, and ended at 0.01." },
    ]);
  });

  it("ask a trainer only for keys that it can log", async () => {
    const { keysToLog } = await report({ reward: LEARNS, reward_std: level(0.3) });
    expect(keysToLog).toEqual(["eval_reward", "entropy"]);
  });

  it("never call a crashed run healthy", async () => {
    expect(await report({ "train/Toy/success": DIES, "probe/mi": level(1.2) })).toMatchObject({
      outcome: "crashed",
      diagnosis: "unknown",
    });
  });
});

it.each([
  ["ragen2-no-filter", "crashed", "template-collapse"],
  ["ragen2-top-p", "improved", "unknown"],
  ["ragen-bandit-ppo", "crashed", "echo-trap"],
])("finds in the example %s what its paper does", async (name, outcome, diagnosis) => {
  expect(reportOf(await logOf({ name: readFileSync(`examples/logs/${name}.csv`) }))).toMatchObject({
    outcome,
    diagnosis,
  });
});
