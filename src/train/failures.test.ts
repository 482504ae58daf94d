import { mean } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { coherenceSignatures, diagnose } from "../analysis/diagnosis";
import { describeMetric } from "../messages/metrics";
import { PRESETS } from "../config/presets";
import { advanceTo, testRun, UNMEASURED } from "./testing";

const IDENTICAL = "rollout/identical_group_ratio";
const SPARSE = { "metrics.probeEvery": 50, "metrics.validateEvery": 50 };

async function train(preset, steps, overrides = {}) {
  const run = await testRun(preset, { ...SPARSE, ...overrides });
  const reports = await advanceTo(run, steps);
  run.dispose();
  return reports;
}

async function sickAndCured(preset, steps) {
  return [await train(preset, steps), await train(preset, steps, PRESETS[preset].remedy.settings)];
}

const end = (reports, key) => reports.at(-1).metrics[key];
const lately = (reports, key) => mean(reports.slice(-20).map(({ metrics }) => metrics[key]));

describe("each failure and its remedy", () => {
  it("echo trap", async () => {
    const [sick, cured] = await sickAndCured("echo-trap", 350);
    expect(end(sick, "probe/entropy")).toBeLessThan(0.5 * sick[0].metrics["probe/entropy"]);
    expect(lately(sick, IDENTICAL)).toBeGreaterThan(0.3);
    expect(lately(cured, IDENTICAL)).toBeLessThan(0.1);
    expect(diagnose(sick).diagnosis).toBe("echo-trap");
    expect(diagnose(cured).remedy).toBeNull();
  });

  it("self-locking", async () => {
    const [sick, cured] = await sickAndCured("self-locking", 200);
    const blankingCost = (reports) => end(reports, "val/success") - end(reports, "val/success_blanked");
    expect(end(sick, "val/success")).toBeGreaterThan(sick[0].metrics["val/success"] + 0.1);
    expect(blankingCost(sick)).toBeLessThan(0.1);
    expect(end(sick, "probe/belief_consistency")).toBeGreaterThan(0.95);
    expect(end(sick, "val/success_exact_belief")).toBeGreaterThan(end(sick, "val/success"));
    expect(blankingCost(cured)).toBeGreaterThan(0.2);
    for (const key of ["val/success", "probe/as", "probe/absorbed"])
      expect(end(cured, key), key).toBeGreaterThan(end(sick, key) + 0.2);
    expect(end(cured, "probe/bt")).toBeGreaterThan(end(sick, "probe/bt"));
    expect([sick, cured].map((reports) => diagnose(reports).diagnosis)).toEqual(["self-locking", "healthy"]);
    expect(Object.keys(sick[0].metrics).filter((key) => !describeMetric(key).help)).toEqual([]);
  });

  it("coherence trap", async () => {
    const [sick, cured] = await sickAndCured("coherence-trap", 200);
    expect(lately(sick, IDENTICAL)).toBeGreaterThan(0.7);
    expect(end(sick, "val/success")).toBeLessThan(0.15);
    expect(end(sick, "carl/composite")).toBeCloseTo(0.9, 1);
    expect(coherenceSignatures(sick).filter(({ present }) => !present)).toEqual([]);
    expect(lately(cured, IDENTICAL)).toBeLessThan(0.2);
    expect(end(cured, "val/success")).toBeGreaterThan(0.5);
    expect([sick, cured].map((reports) => diagnose(reports).diagnosis)).toEqual([
      "coherence-trap",
      "healthy",
    ]);
  });
});

describe("CARL's metrics", () => {
  it("are logged when coherence is not paid, and leave the run as it was", async () => {
    const paidLater = async (overrides) => {
      const settings = { "carl.weight": 0, "carl.phaseAdaptive": true, ...UNMEASURED, ...overrides };
      return advanceTo(
        await testRun("coherence-trap", settings, [{ step: 3, path: "carl.weight", value: 1 }]),
        4,
      );
    };
    const [measured, unmeasured] = [await paidLater({ "metrics.probeEvery": 2 }), await paidLater({})];
    const keys = ({ metrics }) => Object.keys(metrics).filter((key) => key.startsWith("carl/"));
    expect(keys(measured[1])).toEqual([]);
    expect(keys(measured[2])).toEqual(keys(measured[3]));
    expect(measured[3].metrics).toEqual(unmeasured[3].metrics);
  });

  it("follow the three static weights", async () => {
    const weights = { "carl.multiscaleWeight": 0, "carl.cloudWeight": 1, "carl.discontinuityWeight": 0.5 };
    const [{ metrics }] = await train("echo-trap", 0, weights);
    expect(metrics["carl/composite"]).toBeCloseTo(
      metrics["carl/cloud"] + 0.5 * metrics["carl/discontinuity"],
      9,
    );
  });

  it("count the steps without a task gradient", async () => {
    const run = await testRun("echo-trap", UNMEASURED, [{ step: 3, path: "zeroTaskAdvantage", value: true }]);
    const shares = (await advanceTo(run, 4)).map(({ metrics }) => metrics["rollout/zero_gradient_ratio"]);
    expect(shares).toEqual([0, 0, 0, 1 / 4, 2 / 5]);
  });
});
