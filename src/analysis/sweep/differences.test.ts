import { describe, expect, it } from "vitest";
import { parseComparison, suiteTasks } from "../../schema/sweeps/comparison";
import { planOf } from "../../schema/sweeps/study";
import { COMPARISON_FIGURES } from "./comparisonFigures";
import { differencesOf, differenceText } from "./differences";
import { digestOf } from "./record";
import { holm, pairedP } from "./significance";

/** For each arm, its success on each seed; null is a run that failed. */
function results(byArm, names = ["A", "B", "C", "D"]) {
  const arms = byArm.map((_, place) => ({ name: names[place], set: { klCoef: place } }));
  const plan = planOf(
    parseComparison({ tasks: suiteTasks(["lock-in"]), set: {}, arms, seed: 1, seeds: byArm[0].length }),
  );
  const digests = plan.runs.map(({ arm, seed }) => {
    const value = byArm[arm][seed - 1];
    const tracks = { "val/success": { steps: [0, 40], values: [0, value ?? 9] } };
    return digestOf({ status: value === null ? "failed" : "finished", lastStep: 40, tracks }, [
      "val/success",
    ]);
  });
  return { plan, digests, metrics: [] };
}

it("gives the p-values of a t table, and adjusts them as Holm does", () => {
  // t = 2√3 with 2 degrees of freedom, where p = 1 − t / √(t² + 2).
  expect(pairedP([1, 2, 3])).toBeCloseTo(1 - Math.sqrt(12 / 14), 12);
  expect([pairedP([0, 0, 0]), pairedP([-1, -1, -1])]).toEqual([1, expect.closeTo(0, 12)]);
  expect(holm([0.04, 0.01, 0.03, 0.5])).toEqual([0.09, 0.04, 0.09, 0.5]);
});

describe("differences", () => {
  const baseline = [0.1, 0.5, 0.9, 0.3];

  it("are paired, so a small gain on every seed shows through the seeds' spread", () => {
    const [{ rows }] = differencesOf(results([baseline, [0.15, 0.56, 0.94, 0.35], [0.5, 0.9, 0.3, 0.1]]));
    expect(rows.map((row) => [differenceText(row), row.verdict])).toEqual([
      ["+0.05 [0.04, 0.06]", "higher"],
      ["0.00 [−0.78, 0.78]", "tie"],
    ]);
  });

  it("leave out both runs of a seed on which one failed, and give no verdict on two seeds", () => {
    const [{ rows }] = differencesOf(results([baseline, [0, 0.4, null, 0.2], [null, null, 1, 0.4]]));
    expect(rows).toMatchObject([
      { seeds: 3, baselineMean: expect.closeTo(0.3), difference: expect.closeTo(-0.1), verdict: "lower" },
      { seeds: 2, p: null, verdict: null },
    ]);
  });

  it("call it a tie where a difference would pass alone but not among several", () => {
    const slight = [0.12, 0.56, 0.98, 0.38];
    const verdict = (...others) => differencesOf(results([baseline, slight, ...others]))[0].rows[0].verdict;
    expect([verdict(), verdict(baseline, baseline)]).toEqual(["higher", "tie"]);
  });

  it("are drawn where the axis says, under names that stay text", () => {
    const view = results([baseline, [0.2, 0.7, 1.2, 0.7]], ["A", "<b>&"]);
    const svg = COMPARISON_FIGURES.differences.draw({ ...view, arms: [0, 1] });
    // Values 0 to 0.6 span x = 0–140.
    const dots = [...svg.matchAll(/<circle cx="([\d.]+)"[^>]*data-seed/g)].map(([, x]) => Math.round(x));
    expect(dots).toEqual([23, 47, 70, 93]);
    expect(svg).toContain(">&#60;b&#62;&#38;</text>");
    expect(svg).toContain("Success at step 40");
  });
});
