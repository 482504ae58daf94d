import { describe, expect, it } from "vitest";
import { coherenceSignatures, diagnose, diagnoseAt, diagnoseTrends, regimeOf, TrendTracker } from ".";

/** Each metric holds its first value for 10 steps, then moves through the others, and holds the last from 150. */
function run(paths, steps = 200) {
  const at = (path, step) => {
    const place = Math.min(Math.max((step - 10) / 140, 0), 1) * (path.length - 1);
    const low = Math.floor(place);
    return path[low] + (place - low) * ((path[low + 1] ?? path[low]) - path[low]);
  };
  return Array.from({ length: steps + 1 }, (_, step) => ({
    step,
    metrics: Object.fromEntries(
      Object.entries(paths)
        .filter(([key]) => step % 10 === 0 || !/^(val|probe|carl)/.test(key))
        .map(([key, path]) => [key, at(path, step)]),
    ),
  }));
}

const without = (paths, ...keys) =>
  Object.fromEntries(Object.entries(paths).filter(([k]) => !keys.includes(k)));

const HEALTHY = {
  "val/success": [0.3, 0.7],
  "probe/mi": [2.6, 2.9],
  "probe/mi_ceiling": [3.47],
  "probe/entropy": [1.9, 0.7],
  "rollout/identical_group_ratio": [0, 0.05],
  "rollout/in_group_reward_std": [0.4, 0.3],
};
const COLLAPSED = {
  ...HEALTHY,
  "val/success": [0.3, 0.1],
  "probe/mi": [2.6, 0.1],
  "probe/entropy": [1.9, 3.3],
};
const ECHO = { ...HEALTHY, "val/success": [0.85, 1], "rollout/identical_group_ratio": [0, 0.6] };
const LOCKED = {
  ...ECHO,
  "probe/mi": [0.01],
  "val/success": [0, 0.24],
  "val/success_blanked": [0, 0.23],
  "probe/as": [0.3, 0.28],
};
const TRAPPED = {
  ...HEALTHY,
  "val/success": [0.35, 0.04],
  "probe/entropy": [1.9, 0],
  "reward/mean": [0.15, 0.03],
  "reward/score": [1.3, 1.4],
  "rollout/identical_group_ratio": [0, 0.9],
  "carl/phi": [0.7, 0.999],
  "carl/multiscale": [0.85, 0.999],
  "carl/kuramoto_r": [0.8, 1],
  "carl/composite": [0.68, 0.9],
  "carl/in_group_composite_std": [0.03, 0.001],
  "carl/in_group_task_std": [0.17, 0],
};
const PLAIN_LOG = {
  "reward/mean": [1, 4, 0.2],
  "actor/entropy": [0.8, 0.1],
  "rollout/in_group_std": [3, 0.2],
};

describe("diagnose", () => {
  it.each([
    ["healthy", "a run that learns", HEALTHY],
    ["template-collapse", "MI gone and entropy up", COLLAPSED],
    [
      "template-collapse",
      "MI sliding while success rises",
      { ...COLLAPSED, "val/success": [0.3, 0.5], "probe/mi": [2.6, 1.7] },
    ],
    ["template-collapse", "MI gone, with no entropy logged", without(COLLAPSED, "probe/entropy")],
    [
      "unknown",
      "MI gone on held-out prompts alone",
      { ...COLLAPSED, "collapse_first_turn_sample/mi_seq_estimate": [2] },
    ],
    [
      "template-collapse",
      "MI gone on both",
      { ...COLLAPSED, "collapse_first_turn_sample/mi_seq_estimate": [2, 0.1] },
    ],
    ["echo-trap", "repetition without gain", ECHO],
    ["healthy", "repetition of a task that was learned", { ...ECHO, "val/success": [0.3, 0.95] }],
    [
      "echo-trap",
      "a learned task whose claims turned false",
      { ...ECHO, "val/success": [0.3, 0.95], "probe/grounded": [0.9, 0.1] },
    ],
    ["echo-trap", "a plain log whose reward rises and falls", PLAIN_LOG],
    [
      "echo-trap",
      "a gradient spike, with entropy swinging back",
      { ...PLAIN_LOG, "actor/entropy": [0.8, 0.2, 1], "actor/grad_norm": [1, 1, 40] },
    ],
    ["self-locking", "success that needs no replies", LOCKED],
    [
      "healthy",
      "success that needs its replies",
      { ...LOCKED, "val/success": [0, 0.7], "val/success_blanked": [0], "probe/as": [0.3, 0.8] },
    ],
    ["coherence-trap", "certain, identical and wrong", TRAPPED],
    ["healthy", "certain, identical and right", { ...TRAPPED, "val/success": [0.35, 0.98] }],
    [
      "echo-trap",
      "certain and wrong, with only the task paying",
      { ...TRAPPED, "reward/score": [0.15, 0.03] },
    ],
    ["unknown", "a fall that fits no pattern", { ...HEALTHY, "val/success": [0.6, 0.1] }],
    ["unknown", "MI that was never there", { ...HEALTHY, "probe/mi": [0.02, 0.001], "probe/entropy": [2] }],
  ])("says %s of %s", (expected, _, paths) => {
    const { diagnosis, remedy, evidence } = diagnose(run(paths));
    expect(diagnosis).toBe(expected);
    expect(remedy === null).toBe(["healthy", "unknown"].includes(expected));
    expect(evidence.join(" ")).toMatch(/\d/);
    expect(evidence.join(" ")).not.toMatch(/NaN|undefined/);
  });

  it("never calls a run healthy on entropy alone", () => {
    const { diagnosis, evidence, missing } = diagnose(
      run(without({ ...HEALTHY, "probe/entropy": [2] }, "probe/mi")),
    );
    expect(diagnosis).toBe("unknown");
    expect(evidence[0]).toContain("cannot be ruled out");
    expect(missing).toEqual(["probe/mi"]);
  });

  it("gives its numbers", () => {
    expect(diagnose(run(COLLAPSED)).evidence[0]).toContain("fell from 2.60 to 0.10");
  });

  it("does not depend on the scale of MI or entropy", () => {
    const scaled = {
      ...without(COLLAPSED, "probe/mi_ceiling"),
      "probe/mi": [0.026, 0.001],
      "probe/entropy": [19, 33],
    };
    expect(diagnose(run(scaled)).diagnosis).toBe("template-collapse");
  });

  it("waits for evidence", () => {
    expect(diagnose([]).diagnosis).toBe("unknown");
    expect(diagnose(run(HEALTHY, 19)).diagnosis).toBe("unknown");
  });

  it("follows a recovery", () => {
    expect(diagnose(run({ ...HEALTHY, "probe/mi": [2.6, 0.3, 2.6] })).diagnosis).toBe("healthy");
  });

  it("does not trust a metric that stopped long ago", () => {
    const rows = run(HEALTHY).map(({ step, metrics }) => ({
      step,
      metrics: step > 50 ? without(metrics, "probe/mi") : metrics,
    }));
    expect(diagnose(rows)).toMatchObject({ diagnosis: "unknown", missing: ["probe/mi"] });
  });

  it("reads through nulls, NaN, disorder, repeated steps and a late first step", () => {
    const rows = run(COLLAPSED);
    const stale = run(HEALTHY).slice(100);
    const untidy = [...stale, ...rows.toReversed()].map(({ step, metrics }) => ({
      step: step + 500,
      metrics: { "probe/mi": null, "val/success": NaN, ...metrics },
    }));
    const later = JSON.stringify(diagnose(rows), (key, value) => (key === "step" ? value + 500 : value));
    expect(diagnose(untidy)).toEqual(JSON.parse(later));
  });

  it("is the same row by row", () => {
    const rows = run(TRAPPED);
    const tracker = new TrendTracker();
    for (const row of rows)
      expect(diagnoseTrends(tracker.add(row).trends)).toEqual(diagnose(rows.slice(0, row.step + 1)));
  });
});

describe("one verdict", () => {
  const HIDDEN = { ...COLLAPSED, "probe/mi": [2.6, 1.8] };
  const RESCUED = { ...HEALTHY, "probe/mi": [2.6, 0.8, 2.7], "probe/entropy": [1.9, 2.8, 1.9] };
  const SLIPPING = {
    ...HEALTHY,
    "val/success": [0.33, 0.23],
    "probe/mi": [1.38, 1.12],
    "probe/entropy": [2],
  };
  const OVERFIT = { ...COLLAPSED, "collapse_first_turn_sample/mi_seq_estimate": [2] };
  const everyStep = (paths) => {
    const tracker = new TrendTracker();
    return run(paths, 260).map((row) => diagnoseTrends(tracker.add(row).trends));
  };

  it("is not green for a run that has lost a tenth of its success, and a fifth of its MI", () => {
    expect(diagnose(run(SLIPPING))).toMatchObject({
      diagnosis: "unknown",
      title: "Doing worse",
      mood: "warn",
    });
  });

  it("is not green on the way down from a peak, even above the start", () => {
    const { title, evidence } = diagnose(run({ ...HEALTHY, "val/success": [0.3, 0.8, 0.55] }, 160));
    expect(title).toBe("Doing worse");
    expect(evidence.join(" ")).toContain("Success is on the way down");
  });

  it("has words for starting and for recovering, under the released values of `diagnosis`", () => {
    const words = everyStep(RESCUED).map(({ title, diagnosis }) => `${title}/${diagnosis}`);
    expect(words[19]).toBe("Starting/unknown");
    expect(words[80]).toBe("Template collapse/template-collapse");
    expect(words[130]).toBe("Recovering/template-collapse");
    expect(words[260]).toBe("Healthy/healthy");
  });

  it("at every step, puts a run in the map's field of template collapse exactly when it names one", () => {
    for (const paths of [HEALTHY, COLLAPSED, HIDDEN, RESCUED, SLIPPING, OVERFIT, ECHO, TRAPPED]) {
      for (const { diagnosis, place, mood, evidence } of everyStep(paths).slice(20)) {
        expect(regimeOf(place) === "Template collapse").toBe(diagnosis === "template-collapse");
        if (mood === "good") expect(evidence.join(" ")).not.toMatch(/(Success|information) fell/);
      }
    }
  });

  it("is neither green nor on the map once MI is no longer measured", () => {
    const rows = run(HEALTHY).map(({ step, metrics }) => ({
      step,
      metrics: step > 150 ? without(metrics, "probe/mi") : metrics,
    }));
    expect(diagnose(rows)).toMatchObject({ mood: "neutral", place: undefined });
    expect(diagnose(rows).evidence).toContain("Mutual information was last measured at step 150.");
  });

  it("is the same from columns as from rows", () => {
    const rows = run(RESCUED);
    const columnOf = (key) => {
      const measured = rows.filter(({ metrics }) => key in metrics);
      return { steps: measured.map(({ step }) => step), mean: measured.map(({ metrics }) => metrics[key]) };
    };
    expect(diagnoseAt(columnOf, 133)).toEqual(diagnose(rows.slice(0, 134)));
  });
});

describe("coherenceSignatures", () => {
  const present = (paths) => coherenceSignatures(run(paths)).map((signature) => signature.present);

  it("finds all five in the trap, and the first three in a solved task", () => {
    expect(present(TRAPPED)).toEqual([true, true, true, true, true]);
    expect(present({ ...TRAPPED, "val/success": [0.35, 0.98] })).toEqual([true, true, true, false, false]);
  });

  it("finds none at the start's values, and says when it cannot tell", () => {
    const still = Object.fromEntries(Object.entries(TRAPPED).map(([key, [start]]) => [key, [start]]));
    expect(present(still)).toEqual([false, false, false, false, false]);
    expect(present(HEALTHY)).toEqual([null, null, null, null, null]);
  });
});

describe("a long run", () => {
  it("keeps its ends, its mean and its one spike in a few thousand points", () => {
    const series = new TrendTracker().series("actor/grad_norm");
    for (let step = 0; step < 100_000; step++) series.add(step, step === 54_321 ? 900 : step % 2);
    expect(series.steps.length).toBeLessThan(4500);
    expect(series.steps).toEqual(series.steps.toSorted((a, b) => a - b));
    expect([series.steps[99], series.steps.at(-100), series.values[1000]]).toEqual([99, 99_900, 0.5]);
    expect(54_321 - series.steps[series.peaks.indexOf(900)]).toBeLessThan(64);
  });
});

it("calls a loss of MI a template only while the text stays fluent", () => {
  expect(diagnose(run({ ...COLLAPSED, "probe/fluency": [-1, -1.8] })).diagnosis).toBe("template-collapse");
  const salad = diagnose(run({ ...COLLAPSED, "probe/fluency": [-1, -7] }));
  expect(salad.diagnosis).toBe("unknown");
  expect(salad.evidence[0]).toMatch(/word salad, which is an entropy explosion/);
});

it("finds no echo trap in a solved task whose replies are one word", () => {
  const solved = { ...ECHO, "train/success": [0.85, 1] };
  expect(diagnose(run({ ...solved, "response_length/mean": [5] })).diagnosis).toBe("echo-trap");
  expect(diagnose(run({ ...solved, "response_length/mean": [2.4] })).diagnosis).toBe("healthy");
});
