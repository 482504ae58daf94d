import fc from "fast-check";
import katex from "katex";
import { expect, it } from "vitest";
import { selectGroups } from "../../../../rl/filters";
import { stream } from "../../../../rl/random";
import { presetConfig } from "../../../../config/presets";
import { filter, rankingOf } from "./filtering";

const RULE = {
  strategy: "top-p",
  value: 0.9,
  order: "largest",
  includeZero: false,
  topPMode: "linear",
  epsilon: 0.01,
};

function batchOf(scores, changes = {}) {
  const rule = { ...RULE, ...changes };
  const settings = Object.entries({ ...rule, enabled: true }).map(([key, value]) => [`filter.${key}`, value]);
  const config = { ...presetConfig("template-collapse"), ...Object.fromEntries(settings) };
  const kept = selectGroups(scores, rule, stream(1, "filter"));
  const groups = scores.map((rank, p) => ({ rank, kept: kept.includes(p), passesFilter: kept.includes(p) }));
  return { config, groups, kept, worked: (p) => filter({ config, groups, group: groups[p] }) };
}

it("shows why top-p drops one of eleven equal groups", () => {
  const { lines, note } = batchOf([0, ...Array(11).fill(5)]).worked(11);
  const tex = Object.fromEntries(lines);
  expect(tex["This group"]).toContain("number 11 of 11");
  expect(tex.Threshold).toMatch(/0\.9 \\cdot 55 - 0\.01 = 49\.49$/);
  expect(tex["Running sum"]).toMatch(/= 45 .*falls short.*= 50 .*reaches it/);
  expect(note).toContain("11 groups tie at 5, with room for 10. The lower group numbers go first.");
  expect(note).toContain("drops this group");
});

it("does not blame the group number where rounding error broke the tie", () => {
  const { kept, worked } = batchOf([0.3, 0.1 + 0.2], { strategy: "top-k-abs", value: 1 });
  expect(kept).toEqual([1]);
  expect(worked(0).note).toContain("Digits too small to show");
});

it("draws the cut where the filter makes it, under every rule", () => {
  const scores = fc.array(fc.constantFrom(0, 0.004, 0.5, 2, 2, 7, -1), { minLength: 1, maxLength: 12 });
  const rules = fc.record({
    strategy: fc.constantFrom("top-p", "top-k", "top-k-abs", "min-p", "random", "quartile"),
    value: fc.constantFrom(0, 0.3, 0.9, 1),
    order: fc.constantFrom("largest", "smallest"),
    includeZero: fc.boolean(),
    topPMode: fc.constantFrom("linear", "softmax"),
  });
  const property = fc.property(scores, rules, (values, rule) => {
    const batch = batchOf(values, rule.strategy === "quartile" ? { ...rule, value: 2 } : rule);
    const { order, count, sums, threshold } = rankingOf(batch.config, batch.groups);
    if (!["random", "quartile"].includes(rule.strategy))
      expect(new Set(order.slice(0, count))).toEqual(new Set(batch.kept));
    if (sums && count > 0) expect(sums.findIndex((sum) => sum >= threshold)).toBe(count - 1);
    const { lines, note } = batch.worked(0);
    for (const [, tex] of lines) katex.renderToString(tex, { strict: "error" });
    expect(`${lines} ${note}`).not.toMatch(/NaN|undefined/);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
