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

    const drawn = drawnOf(log.runs[0], reportOf(log));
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

const wavers =
  (mean, size = 0.02) =>
  (step) =>
    mean(step) + size * Math.sin(2.4 * step);
const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);
const adviceOf = ({ findings }, kind) =>
  findings
    .find((finding) => finding.kind === kind)
    .remedies.map(({ action, setting }) => `${action} ${setting}`)
    .join(" ");

describe("the worst thing that happened", () => {
  it("comes first in a run that improved, even if its entropy vanished afterwards", async () => {
    const { outcome, summary } = await report({
      reward: wavers(LEARNS),
      "probe/mi": jump(60, 1.5, 0.05),
      "probe/entropy": jump(120, 1.5, 0.01),
    });
    expect(outcome).toBe("improved");
    expect(summary).toMatch(
      /^Its reasoning stopped depending on the prompt at step 60, although the run improved/,
    );
    const together = {
      reward: wavers(LEARNS),
      "probe/mi": jump(60, 1.5, 0.05),
      entropy: jump(60, 1.5, 0.01),
    };
    expect(await found(together)).toEqual({});
  });

  it.each([
    [/^The run declined from step \d+: reward fell from 0.7\d to 0.5\d/, path([1, 0.8], [200, 0.5])],
    [
      /improved.*, but reward fell from 0.7\d to 0.[45]\d after step/,
      path([1, 0.2], [100, 0.8], [200, 0.48]),
    ],
    [
      /improved.*, but reward fell .* at step 81 before it came back/,
      (step) => (step > 80 && step < 120 ? 0 : LEARNS(step)),
    ],
  ])("is named as %s", async (sentence, at) =>
    expect((await report({ reward: wavers(at) })).summary).toMatch(sentence),
  );

  it("is a crash where the reward turns to nan, falls to its floor, or ends with the replies' format", async () => {
    const nan = await report({ reward: (step) => (step > 150 ? "nan" : LEARNS(step)) });
    expect(nan.summary).toMatch(/^The run crashed at step 151: reward went from 0.70 to nan/);
    expect((await report({ reward: (step) => (step === 150 ? "nan" : LEARNS(step)) })).outcome).toBe(
      "improved",
    );
    expect((await report({ reward: path([1, -0.7], [12, -1]) }, 40)).outcome).toBe("crashed");
    const malformed = await report({
      "train/Toy/success": (step) => (step < 120 ? 0.02 * (step % 2) : 0),
      "train/Toy/action_is_valid": wavers(jump(120, 0.9, 0.03)),
    });
    expect([malformed.outcome, malformed.course]).toEqual(["crashed", "worse"]);
    expect(malformed.findings).toContainEqual(
      expect.objectContaining({ kind: "format-collapse", step: 120 }),
    );
  });

  it("is no gain where a penalty was shed and the reward stands at its floor", async () => {
    const stuck = await report({ reward: path([1, -2], [6, -1]), entropy: path([1, 0.6], [6, 0.04]) }, 40);
    expect([stuck.outcome, kindsOf(stuck)]).toEqual(["flat", ["entropy-collapse", "no-signal"]]);
  });

  it("is not a want of signal where a noisy reward has risen", async () => {
    const reward = (step) => [0.3, 1.2, 0.3, 0.7, 1.5, 1.3, 0.9, 1.5, 0.4, 1.3, 2.3][step / 10 - 1];
    const noisy = await report(
      { reward: every(10, reward), frac_reward_zero_std: every(10, level(0.92)) },
      110,
    );
    expect([noisy.summary, noisy.findings]).toEqual([
      expect.stringMatching(/0.60 to 1.33, which is within its noise/),
      [],
    ]);
  });

  it("has the size of the first spike, and not of a later one", async () => {
    const grad_norm = (step) => ({ 50: 90, 180: 9000 })[step] ?? 1;
    expect((await report({ reward: wavers(LEARNS), grad_norm })).findings).toMatchObject([
      { step: 50, numbers: { to: 90 }, evidence: expect.stringContaining("9,000 at step 180") },
    ]);
  });

  it("is no explosion where entropy is a sum over replies that grow", async () => {
    const length = path([1, 200], [200, 1600]);
    const metrics = { reward: wavers(LEARNS), "actor/entropy": (step) => length(step) / 2 };
    expect(await found({ ...metrics, "response_length/mean": length })).toEqual({});
    expect((await report(metrics)).caveats).toEqual([expect.stringContaining("a sum over")]);
  });
});

describe("reward hacking and noise", () => {
  const parts = (length, correct) => ({
    reward: wavers((step) => length(step) + correct(step)),
    "rewards/length/mean": wavers(length),
    "rewards/correct/mean": wavers(correct, 0.005),
  });
  it.each([
    [
      ["reward-hacking"],
      "validation falls",
      { reward: wavers(LEARNS), "val/success": every(10, path([80, 0.6], [200, 0.4])) },
    ],
    [[], "validation holds", { reward: wavers(LEARNS), "val/success": every(10, wavers(level(0.6))) }],
    [
      ["reward-hacking"],
      "a part rises as another falls",
      parts(path([1, 0.1], [200, 1]), path([1, 0.4], [200, 0.1])),
    ],
    [["reward-hacking"], "a part dwarfs the task's", parts(path([1, 0.1], [200, 3]), level(0.2))],
    [[], "both parts rise", parts(path([1, 0.1], [200, 3]), path([1, 0.1], [200, 0.3]))],
    [[], "the task's part takes over", parts(level(0.1), path([1, 0.1], [200, 3]))],
    [
      ["noise-only-groups"],
      "groups differ by little",
      { reward: wavers(level(0), 0.002), reward_std: level(0.004), frac_reward_zero_std: level(0.2) },
    ],
    [
      [],
      "groups differ by much",
      { reward: wavers(level(0.3)), reward_std: level(0.4), frac_reward_zero_std: level(0.2) },
    ],
  ])("gives %j where %s", async (kinds, _, metrics) => expect(kindsOf(await report(metrics))).toEqual(kinds));
});

it.each([
  [["noise-only-groups"], level(0.1)],
  [[], LEARNS],
])("gives %j for noise that has passed, unless the run learned", async (kinds, reward) => {
  const metrics = { reward: wavers(reward), "groups/noise_only_share": jump(70, 0.8, 0.1) };
  expect(kindsOf(await report(metrics))).toEqual(kinds);
});

describe("advice", () => {
  const narrowing = { "critic/score/mean": wavers(level(0.4)), "actor/entropy": jump(120, 1, 0.05) };
  const advised = async (metrics) => adviceOf(await report(metrics), "entropy-collapse");

  it("gives a value, and a setting that works in that trainer", async () => {
    expect(await advised(narrowing)).toMatch(
      /kl_loss_coef=0.01, with .*clip_ratio_high=0.28.*filter_groups.metric=acc/,
    );
  });

  it.each([
    [/groups whose rewards differ/, { "training/filter_groups/evicted_samples": level(4) }],
    [/groups whose rewards differ/, { dynamic_filtering_pass_rate: level(0.5) }],
    [/groups whose rewards differ/, { "rollout/dynamic_filter/drop_zero_std_0": level(4) }],
    [/upper clip/, { "actor/pg_clipfrac": level(0) }],
    [/Anchor/, { "actor/kl_loss": level(0.02) }],
  ])("leaves out %s where the log has %o", async (needless, more) => {
    expect(await advised(narrowing)).toMatch(needless);
    expect(await advised({ ...narrowing, ...more })).not.toMatch(needless);
  });

  it("is for less KL where that dwarfs the score, and for a higher cap where replies never fitted", async () => {
    expect(await advised({ ...narrowing, "critic/rewards/mean": path([1, -12], [50, 0]) })).toMatch(
      /^Cut the KL/,
    );
    const cut = await report({
      reward: wavers(level(0.3)),
      reward_std: level(0.3),
      "completions/clipped_ratio": level(0.85),
    });
    expect(cut.summary).toContain("cut off from the start");
    expect(adviceOf(cut, "length-runaway")).toMatch(/double the longest reply. max_completion_length/);
  });
});
