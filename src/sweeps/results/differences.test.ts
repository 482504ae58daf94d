import { describe, expect, it } from "vitest";
import { stream } from "../../rl/random";
import { parseComparison, planComparison, presetTask } from "../plan/comparison";
import { COMPARISON_FIGURES } from "./comparisonFigures";
import { differenceRecords, differencesOf, differenceText, methodNote, rowsOf } from "./differences";
import { digestOf } from "./record";
import { pairedTest } from "./significance";

const TASK = presetTask("unstaged", {}, 40);

/** `ends` has each of the plan's arms' success on each seed; null is a run that failed. Entropy is 1 − success. */
function resultsOf(ends, { names = ["A", "B", "C", "D"], rates, start = 0, metrics = [] }) {
  const count = ends.length / (rates?.length ?? 1);
  const arms = names.slice(0, count).map((name, place) => ({ name, set: { klCoef: place } }));
  const plan = planComparison(
    parseComparison({ tasks: [{ ...TASK, rates }], set: {}, arms, seed: 1, seeds: ends[0].length }),
  );
  const digests = plan.runs.map(({ arm, seed }) => {
    const values = [start, ends[arm][seed - 1] ?? 9];
    const tracks = {
      "val/success": { steps: [0, 40], values },
      "probe/entropy": { steps: [0, 40], values: values.map((value) => 1 - value) },
    };
    const status = ends[arm][seed - 1] === null ? "failed" : "finished";
    return digestOf({ status, lastStep: 40, tracks }, Object.keys(tracks));
  });
  return { plan, digests, metrics };
}

const results = (ends, names) => resultsOf(ends, { names, rates: [1] });

describe("the test", () => {
  it("gives the p-value and the interval of a t table, each corrected for the number of tests", () => {
    // t = 2√3 with 2 degrees of freedom, where p = 1 − t / √(t² + 2), t(0.975) = 4.303 and t(0.995) = 9.925.
    const p = 1 - Math.sqrt(12 / 14);
    const near = (value) => expect.closeTo(value, 3);
    expect(pairedTest([1, 2, 3], 1)).toMatchObject({ p: near(p), high: near(2 + 4.303 / Math.sqrt(3)) });
    expect(pairedTest([1, 2, 3], 5)).toMatchObject({
      adjustedP: near(5 * p),
      low: near(2 - 9.925 / Math.sqrt(3)),
    });
    expect(pairedTest([0, 0, 0], 5)).toEqual({ low: 0, high: 0, p: 1, adjustedP: 1 });
  });

  it("has an interval that excludes 0 just where its adjusted p is under 5%", () => {
    const random = stream(1, "differences");
    const agreed = Array.from({ length: 400 }, (_, i) => {
      const differences = Array.from({ length: 3 + (i % 8) }, () => random() - 0.1);
      const { low, adjustedP } = pairedTest(differences, 1 + (i % 90));
      return `${low > 0} ${adjustedP < 0.05}`;
    });
    expect(new Set(agreed)).toEqual(new Set(["true true", "false false"]));
  });
});

describe("the search", () => {
  const rates = [0.5, 1, 2];
  const flat = (value) => [value, value, value];
  const rowsAt = (ends, options) =>
    rowsOf(differencesOf(resultsOf(ends.map(flat), { rates, ...options }))[0]);

  it("counts each arm at its own best rate, so one that only suits another rate ties", () => {
    expect(rowsAt([0.5, 0.75, 0.25, 0.25, 0.5, 0.75], { start: 0.125 })).toEqual([
      ["A", "0.13", "0.75", "", "baseline", "0.001", "3"],
      ["B", "0.13", "0.75", "0.00 [0.00, 0.00]", "tie", "0.002", "3"],
    ]);
  });

  it("lets no arm win by losing less than the baseline, and lets one win that learns", () => {
    expect(rowsAt([0.25, 0, 0, 0.5, 0.5, 0.5, 0, 0, 0.75], { start: 0.5 })).toEqual([
      ["A", "0.50", "0.50", "", "baseline", "untrained", "3"],
      ["B", "0.50", "0.50", "0.00 [0.00, 0.00]", "tie", "0.0005", "3"],
      ["C", "0.50", "0.75", "+0.25 [0.25, 0.25]", "higher", "0.002", "3"],
    ]);
  });

  it("reads another metric off the runs that scored best, whichever way that metric points", () => {
    const rows = rowsAt([0, 0.25, 0, 0, 0, 0.75], { start: 0.5, metrics: ["probe/entropy"] });
    expect(rows.map((cells) => cells.slice(1, 3))).toEqual([
      ["0.50", "0.75"],
      ["0.50", "0.25"],
    ]);
  });

  it("calls no more than 5% of comparisons between equal arms anything but a tie", () => {
    const random = stream(1, "equal arms");
    const verdicts = Array.from({ length: 100 }, () => {
      const ends = Array.from({ length: 6 }, () => Array.from({ length: 10 }, random));
      return differencesOf(resultsOf(ends, { rates }))[0].rows[0].verdict;
    });
    expect(verdicts.filter((verdict) => verdict !== "tie").length).toBeLessThanOrEqual(5);
  });

  it("is not made up for a stored comparison that had none, whose note says so", () => {
    const scored = differencesOf(resultsOf([flat(0), flat(0.25)], { start: 0.5 }));
    expect(differenceRecords(scored)).toMatchObject([{ before: 0.5, baseline_mean: 0, mean: 0.25 }]);
    expect(methodNote(scored)).toContain("an arm can win by moving less");
  });
});

describe("differences", () => {
  const baseline = [0.1, 0.5, 0.9, 0.3];

  it("are paired, so a small gain on every seed shows through the seeds' spread", () => {
    const [{ rows }] = differencesOf(results([baseline, [0.15, 0.56, 0.94, 0.35], [0.5, 0.9, 0.3, 0.1]]));
    expect(rows.map((row) => [differenceText(row), row.verdict])).toEqual([
      ["+0.05 [0.03, 0.07]", "higher"],
      ["0.00 [−1.02, 1.02]", "tie"],
    ]);
  });

  it("leave out both runs of a seed on which one failed, and give no verdict on two seeds", () => {
    const scored = differencesOf(results([baseline, [0, 0.4, null, 0.2], [null, null, 1, 0.4]]));
    expect(differenceRecords(scored)).toMatchObject([
      { seeds: 3, baseline_mean: expect.closeTo(0.3), difference: expect.closeTo(-0.1), verdict: "lower" },
      { seeds: 2, p: null, ci95_low: null, verdict: null },
    ]);
  });

  it("call it a tie, with an interval that holds 0, where a difference would pass alone but not among several", () => {
    const slight = [0.12, 0.56, 0.98, 0.38];
    const cells = (...others) =>
      rowsOf(differencesOf(results([baseline, slight, ...others]))[0])[1].slice(3, 5);
    expect(cells()).toEqual(["+0.06 [0.01, 0.11]", "higher"]);
    expect(cells(baseline, baseline)).toEqual(["+0.06 [−0.01, 0.13]", "tie"]);
  });

  it("never round the end of an interval to 0", () => {
    const row = { difference: 0.1, low: -0.003, high: 0.203, decimals: 2 };
    expect(differenceText(row)).toBe("+0.10 [−0.003, 0.20]");
  });

  it("are drawn where the axis says, under names that stay text", () => {
    const view = results([baseline, [0.2, 0.7, 1.2, 0.7]], ["A", "<b>&"]);
    const svg = COMPARISON_FIGURES.differences.draw({ ...view, arms: [0, 1] });
    // Values 0 to 0.6 span x = 0–140.
    const dots = [...svg.matchAll(/<circle cx="([\d.]+)"[^>]*data-seed/g)].map(([, x]) => Math.round(x));
    expect(dots).toEqual([23, 47, 70, 93]);
    expect(svg).toContain(">&#60;b&#62;&#38;</text>");
    expect(svg).toContain("Success at step 40");
    expect(svg).toContain("Before training 0.00, baseline 0.45");
    expect(COMPARISON_FIGURES.curves.draw({ ...view, arms: [0, 1] })).toContain("0.00 before training");
  });
});
