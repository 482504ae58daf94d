import { describe, expect, it } from "vitest";
import { testOnPaper } from "../papers/onPaper";
import { recordOf } from "../results/record";
import { claimCsv } from "./figure";
import { marginOf } from "./margins";
import { claimArm, curveOf } from "./runs";
import {
  correlation,
  early,
  evaluate,
  fall,
  final,
  kept,
  lasts,
  lowest,
  overall,
  peak,
  spread,
  start,
  trend,
} from "./statistics";
import { tally } from "./tally";
import { judge, verdictOf } from "./verdict";

const on = (curves, statistic, every = 1) => evaluate(statistic, ({ metric }) => curves[metric], every);

describe("statistics", () => {
  it("summarise a curve", () => {
    const m = Array.from({ length: 21 }, (_, i) => 2 + i);
    const values = [start, early, final, peak, overall, kept].map((take) => on({ m }, take("arm", "m")));
    expect(values).toEqual([2, 3.5, 21.5, 22, 12, 10.75]);
  });

  it("find a fall from the best so far, and not in one bad point", () => {
    expect(on({ m: [2, 9, 9, 9, 0, 9, 9, 3, 3, 3, 3] }, fall("arm", "m", 0.5), 10)).toBe(80);
  });

  it("give no fall for a curve that never falls, which lasts the whole run", () => {
    expect([fall, lasts].map((take) => on({ m: [1, 2, 3, 4] }, take("arm", "m"), 10))).toEqual([NaN, 30]);
  });

  it("find the lowest point up to a step", () => {
    expect(on({ m: [5, 4, 3, 0] }, lowest("arm", "m", 20), 10)).toBe(3);
  });

  it("take one margin for a metric, however it is summarised", () => {
    const [success, mi] = ["val/success", "probe/mi"];
    const margins = [final("A", success), trend([peak("B", success)]), kept("A", success), kept("A", mi)];
    expect(margins.map(marginOf)).toEqual([0.02, 0.02, 0.1, 0.1]);
    expect(() => marginOf(final("A", "m"))).toThrow("no row for m");
  });

  it("combine", () => {
    const curves = { a: [1], b: [4], c: [3] };
    const starts = Object.keys(curves).map((metric) => start("arm", metric));
    expect([on(curves, trend(starts)), on(curves, spread(starts))]).toEqual([2, 3]);
  });

  it("correlate ranks, with ties shared and gaps left out", () => {
    const curves = { x: [0, 0, 5, null, 100], y: [1, 2, 3, 9, 4], flat: [1, 1, 1, 1, 1] };
    expect(on(curves, correlation(["arm"], "x", "y"))).toBeCloseTo(Math.sqrt(0.9), 12);
    expect(on(curves, correlation(["arm"], "flat", "y"))).toBeNaN();
  });
});

it.each([
  ["above", 0.1, 0.5, "reproduced"],
  ["above", -0.1, 0.7, "inconclusive"],
  ["above", 0.01, 0.25, "inconclusive"],
  ["above", 0.01, 0.1, "not reproduced"],
  ["above", -0.5, -0.1, "not reproduced"],
  ["below", -0.5, -0.1, "reproduced"],
  ["below", 0.1, 0.5, "not reproduced"],
  ["near", -0.1, 0.15, "reproduced"],
  ["near", -1, 1, "inconclusive"],
  ["near", -0.5, -0.3, "not reproduced"],
])("%s by 0.2, with an interval from %f to %f, is %s", (direction, low, high, verdict) => {
  expect(verdictOf({ mean: (low + high) / 2, low, high }, direction, 0.2)).toBe(verdict);
});

describe("a claim", () => {
  const above = { says: "", value: final("A", "m"), against: final("B", "m"), expect: "above", margin: 0.5 };
  const claim = {
    setup: { preset: "echo-trap", steps: 4, every: 4, measure: ["probe"] },
    arms: { A: {}, B: { rolloutReuse: 2 } },
    test: [above],
    figure: [],
  };
  const resultsOf = (a, b) => ({
    seeds: a.map((_, i) => i + 1),
    curves: { A: { m: a.map((end) => [0, end]) }, B: { m: b.map((end) => [0, end]) } },
  });
  const results = resultsOf([11, 21, 31, 41, 52], [10, 20, 30, 40, 50]);

  it("is judged on the difference within each seed", () => {
    const { verdict, parts } = judge(claim, results);
    expect(verdict).toBe("reproduced");
    expect(parts[0].measured.difference.low).toBeCloseTo(1.2 - 2.7764 * 0.2, 4);
  });

  it("fails with any part, but not with a measure that expects nothing", () => {
    const verdicts = ["below", undefined].map(
      (expect) => judge({ ...claim, test: [above, { ...above, expect }] }, results).verdict,
    );
    expect(verdicts).toEqual(["not reproduced", "reproduced"]);
  });

  it("is inconclusive if fewer than five seeds give a value", () => {
    expect(judge(claim, resultsOf([9, 9, 9, 9], [0, 0, 0, 0])).verdict).toBe("inconclusive");
    expect(judge(claim, resultsOf([9, 9, 9, 9, null], [0, 0, 0, 0, 0])).verdict).toBe("inconclusive");
  });

  it("is inconclusive if a run diverged, whatever the others show", () => {
    expect(judge(claim, { ...results, diverged: 1 }).verdict).toBe("inconclusive");
  });

  it("shows a difference on too few seeds, without judging it", () => {
    const [finding] = judge(claim, resultsOf([9, 9, null], [0, 2, 0])).parts;
    expect(finding).toMatchObject({ verdict: "inconclusive", seeds: { used: 2, of: 3 } });
    expect(finding.measured.difference.mean).toBe(8);
  });

  it("is counted with the staged or the unstaged, once it is recorded", () => {
    const staged = { ...claim, id: "staged", setup: { ...claim.setup, staged: "A bonus is raised." } };
    const claims = [{ ...claim, id: "plain" }, staged, { ...claim, id: "unrecorded" }];
    expect(tally(claims, { plain: resultsOf([0, 0, 0, 0, 0], [1, 1, 1, 1, 1]), staged: results })).toEqual({
      unstaged: { reproduced: 0, "not reproduced": 1, inconclusive: 0 },
      staged: { reproduced: 1, "not reproduced": 0, inconclusive: 0 },
    });
  });

  it("is put to the paper's own curves, where the figure has them", () => {
    const panels = { panel: { A: { x: [0, 40], y: [0, 2] }, B: { x: [5, 20], y: [1, 1.8] } } };
    const onPaper = (curves) => testOnPaper({ ...claim, paperFigure: { curves } }, { panels })[0];
    const [A, B] = [{ m: ["panel", "A"] }, { m: ["panel", "B"] }];
    expect(onPaper({ A, B })).toEqual({ difference: expect.closeTo(0.2), holds: false });
    expect(onPaper({ A })).toBeUndefined();
  });

  it("gives an arm that reuses rollouts as many updates as the others", () => {
    const { steps, config } = claimArm(claim, "B");
    expect([steps, config["metrics.probeEvery"], config["metrics.validateEvery"]]).toEqual([2, 2, 0]);
    expect(claimCsv(claim, resultsOf([7], [8]))).toBe(
      "arm,seed,step,m\nA,1,0,0\nA,1,4,7\nB,1,0,0\nB,1,2,8\n",
    );
  });

  it("averages the steps between points, and has no point after a run broke off", () => {
    const reports = [5, 1, 2, 3, 6].map((m, step) => ({ step, metrics: { m } }));
    expect(curveOf(claim, "A", "m", recordOf({ reports }))).toEqual([5, 3]);
    expect(curveOf(claim, "A", "m", recordOf({ reports: reports.slice(0, 4) }))).toEqual([5, null]);
  });
});
