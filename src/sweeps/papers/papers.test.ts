import { describe, expect, it } from "vitest";
import { CLAIMS } from "../../../claims";
import { readingOf, READINGS } from "../../../claims/readings";
import { metricsOf, pointsOf, seedsOf } from "../claims/runs";
import { bandOf } from "../../analysis/figure";
import { changesInQuery, queryOf, reproduceCommand, variantOf } from "./changes";
import { claimFiles } from "./figure";
import { AS_MEASURED, overlaidPanels, paperPanels, startsOf } from "./panels";
import { ourPlanes } from "./planes";
import { failuresOnPaper, testOnPaper } from "./onPaper";

const named = (id) => CLAIMS.find((claim) => claim.id === id);
const demo = named("headline-demo");

/** Two seeds on which every metric goes 2, 3, 4 and so on, unless `value` says otherwise. */
function resultsOf(claim, value = (point) => 2 + point) {
  const curves = (metric) =>
    [0, 1].map((seed) => pointsOf(claim).map((_, point) => value(point, seed, metric)));
  const ofArm = (arm) => Object.fromEntries(metricsOf(claim, arm).map((metric) => [metric, curves(metric)]));
  const arms = Object.keys(claim.arms).map((arm) => [arm, ofArm(arm)]);
  return { version: "0", seeds: [1, 2], curves: Object.fromEntries(arms) };
}

describe("the papers' figures", () => {
  it("are each used by a claim, and every one that a claim names is there", () => {
    const used = new Set(CLAIMS.flatMap(({ paperFigure }) => paperFigure?.id ?? []));
    expect([...used].sort()).toEqual(Object.keys(READINGS).sort());
  });

  it.each(CLAIMS.filter(readingOf))("$id is drawn with its credit, even before it has a point", (claim) => {
    for (const results of [resultsOf(claim), resultsOf(claim, () => null)]) {
      const [, ...figures] = claimFiles("", variantOf(claim, {}), results, readingOf(claim));
      expect(figures).toHaveLength(2);
      for (const svg of figures.map(({ make }) => make())) {
        expect(svg).toContain("arXiv:");
        expect(svg).toContain("<path");
        expect(svg).not.toMatch(/NaN|Infinity|undefined/);
      }
    }
    for (const says of claim.paperFigure.fails ?? [])
      expect(claim.test.map((part) => part.says)).toContain(says);
  });

  it("give Fig. 5 all four runs, in the colours of our arms", () => {
    const claim = { ...demo, arms: { "Top-p": {}, Random: {}, "No filter": {} } };
    const { arms, panels } = paperPanels(claim, readingOf(claim));
    expect(arms).toEqual([
      { name: "Top-p 0.9", style: 0 },
      { name: "No filter", style: 2 },
      { name: "Entropy bonus 0.003", style: 3 },
      { name: "KL 0.0003", style: 4 },
    ]);
    expect(panels[1].curves.map(({ mean }) => mean.at(-1))).toEqual([0.62, 0.297, 0.273, 0.157]);
  });

  it("lie under ours as shares of their start", () => {
    const { panels } = overlaidPanels(demo, resultsOf(demo), readingOf(demo));
    expect(panels[2].curves[0].mean.slice(0, 3)).toEqual([1, 1.5, 2]);
    expect(panels[2].under[0].mean.at(-1)).toBeCloseTo(449 / 112);
    const fromZero = overlaidPanels(
      demo,
      resultsOf(demo, (point) => point),
      readingOf(demo),
    ).panels[2];
    expect([fromZero.subtitle, fromZero.under[0].mean.at(-1)]).toEqual([AS_MEASURED, 449]);
  });

  it("take a hidden start from the curves that hide it", () => {
    const curve = (step, value) => bandOf([{ steps: [step], values: [value] }]);
    expect(startsOf([curve(0, 1), curve(40, 9), curve(0, 3)])).toEqual([1, 2, 3]);
  });

  it("are matched by each seed's own peak where they show only that", () => {
    const claim = named("kl-sweep");
    const value = (point, seed, metric) =>
      metric === "val/success" ? Number(point === 2 + 2 * seed) : point;
    expect(ourPlanes(claim, resultsOf(claim, value)).panels[0].trails[0]).toEqual([
      [0, 0],
      [3, 1],
    ]);
  });

  it("are put to our test", () => {
    const [echo, spearman] = ["echo-trap", "mi-predicts-success"].map(named);
    expect(failuresOnPaper(echo, readingOf(echo))).toEqual([echo.test[0].says]);
    expect(testOnPaper(spearman, readingOf(spearman))[0]).toEqual({ difference: 0.39, holds: true });
  });
});

describe("a reader's changes", () => {
  const across = ({ plan }, path) => plan.arms.map(({ config }) => config[path]);

  it("reach every arm but one that is compared by that setting", () => {
    const variant = variantOf(demo, { set: ["entropyCoef=0.002"] });
    expect(across(variant, "entropyCoef")).toEqual([0.002, 0.002, 0.075, 0.002]);
    expect(variant.warnings).toEqual([expect.stringContaining('stays as it was in "More entropy bonus"')]);
    const both = variantOf(demo, { set: ["more entropy bonus: entropyCoef=0.5", "entropyCoef=0.002"] });
    expect([across(both, "entropyCoef"), both.warnings]).toEqual([[0.002, 0.002, 0.5, 0.002], []]);
  });

  it("replace what all arms set alike, and an algorithm brings its own settings", () => {
    const variant = variantOf(named("spread-falls-first"), {
      set: ["learningRate=0.0001", "algorithm=grpo"],
    });
    expect([across(variant, "learningRate"), across(variant, "advantage")]).toEqual([[0.0001], ["grpo"]]);
  });

  it("take away what the claim says of its own settings, unless only the seeds differ", () => {
    const said = (changes) => JSON.stringify(variantOf(demo, changes).claim).includes("25 times");
    expect([{}, { seed: "1" }, { set: ["entropyCoef=0.001"] }, { steps: "10" }].map(said)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  it("are none where they change nothing", () => {
    const typed = { set: ["entropyCoef=0.5", "entropyCoef=2.5e-2"], seed: `${seedsOf(demo)[0]}` };
    const { words, changes } = variantOf(demo, { ...typed, steps: `${demo.setup.steps}` });
    expect([words, queryOf("id", changes)]).toEqual([[], "?claim=id"]);
  });

  it("come back from their link, and are spelled as a command", () => {
    const variant = variantOf(demo, { set: ["No filter:groups=8"], seed: "7", seeds: "5", steps: "20" });
    expect(variant.claim.seeds).toEqual([7, 8, 9, 10, 11]);
    expect(variantOf(demo, changesInQuery(queryOf(demo.id, variant.changes)))).toEqual(variant);
    expect(reproduceCommand(variant)).toBe(
      "collapse-lab reproduce headline-demo --set 'No filter:groups=8' --seed 7 --seeds 5 --steps 20",
    );
  });

  it.each([
    [demo, { set: ["entropyCoef"] }, "[ARM:]PATH=VALUE"],
    [demo, { set: ["entropy=1"] }, "Did you mean entropyCoef"],
    [demo, { set: ["Top-q:groups=8"] }, 'has no arm "Top-q"'],
    [demo, { set: ["metrics.probeEvery=3"] }, "measures every 10 steps"],
    [demo, { set: ["rolloutReuse=3"] }, "must divide 10"],
    [demo, { steps: "25" }, "a multiple of 10"],
    [demo, { seeds: "101" }, "from 1 to 100"],
    [named("entropy-sweep"), { set: ["entropyCoef=0.5"] }, "change it for one arm"],
  ])("are refused with the cause (%#)", (claim, changes, cause) => {
    expect(() => variantOf(claim, changes)).toThrow(cause);
  });
});
