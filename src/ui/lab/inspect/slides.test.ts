/** A reader with a calculator: each sum that slow motion shows is done again, from its text alone. */
import katex from "katex";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { BUILT_IN } from "../../../methods";
import { viewUpdate } from "../../../train/inspect/update";
import { advanceTo, testRun, UNMEASURED } from "../../../train/testing";
import { SLIDES } from "./slides";
import { groupLines } from "./working/sums";

const FUNCTIONS = {
  ...Object.fromEntries(["min", "max", "exp", "log", "sqrt", "abs"].map((name) => [name, Math[name]])),
  mean: (...values) => mean(values),
  clip: (value, low, high) => Math.min(Math.max(value, low), high),
  frac: (top, bottom) => top / bottom,
};

/** The value of some TeX, or undefined if it holds a symbol. */
function calculate(tex) {
  const plain = tex
    .replace(/\\underbrace\{(.*?)\}_\{\\text\{.*?\}\}/g, "$1")
    .replace(/\\operatorname\{(\w+)\}/g, "$1")
    .replace(/\\times 10\^\{(.*?)\}/g, "e$1")
    .replace(/10\^\{(.*?)\}/g, "1e$1")
    .replace(/\|(.*?)\|/g, "abs($1)")
    .replace(/\\allowbreak|\\,|\s/g, "")
    .replaceAll("\\cdot", "*")
    .replaceAll("}{", ",")
    .replace(/[\\{}]/g, (sign) => ({ "{": "(", "}": ")" })[sign] ?? "");
  const words = plain.match(/[\d.]+(e-?\d+)?|[a-z]+|./gi);
  if (words.some((word) => !/^[-+*/^(),\d]/.test(word) && !(word in FUNCTIONS))) return undefined;
  const takes = (sign) => words[0] === sign && words.shift();
  function atom() {
    if (takes("-")) return -atom();
    const word = words.shift();
    let value = Number(word);
    if (word === "(" || (word in FUNCTIONS && takes("("))) {
      const values = [total()];
      while (takes(",")) values.push(total());
      takes(")");
      value = word === "(" ? values[0] : FUNCTIONS[word](...values);
    }
    return takes("^") ? value ** atom() : value;
  }
  function product() {
    let value = atom();
    while (/[*/]/.test(words[0])) value = words.shift() === "*" ? value * atom() : value / atom();
    return value;
  }
  function total() {
    let value = product();
    while (/^[-+]$/.test(words[0])) value += words.shift() === "+" ? product() : -product();
    return value;
  }
  return total();
}

/** Rounding to four figures allows this much, at scores of up to 10 or so. */
const isNear = (a, b, slack = 0.004) => Math.abs(a - b) <= slack + 0.002 * Math.abs(b);

/** Does each sum of some lines, and gives by label the last result, and the labels of the sums that were done. */
function recompute(lines) {
  const [results, done] = [{}, []];
  let listed;
  for (const [label, tex] of lines) {
    for (const chain of tex.split(", \\quad ")) {
      const sides = chain.split(" = ");
      const result = (results[label] = calculate(sides.at(-1)));
      listed = /mean\}\((.*)\)/.exec(chain)?.[1].split(",").map(calculate) ?? listed;
      const again = label === "Its spread" ? sampleStandardDeviation(listed) : calculate(sides.at(-2));
      if (again === undefined) continue;
      if (!isNear(again, result, label === "Its spread" ? 1e-9 : undefined))
        expect(again, chain).toBe(result);
      done.push(label);
    }
  }
  return { results, done };
}

const slide = (name) => SLIDES.find((each) => each.name === name);

/** Checks every token of the update after two steps, and gives all that was shown. */
async function checked(preset, overrides) {
  const run = await testRun(preset, { ...UNMEASURED, groups: 3, outOfReach: 0, ...overrides });
  await advanceTo(run, 2);
  const update = await viewUpdate(run);
  run.dispose();
  const { config, groups } = update;
  const shown = new Set();
  function work(name, subject, token) {
    const { lines, note } = slide(name).work(subject, token);
    for (const [label, tex] of lines) shown.add(`${label}: ${tex}`);
    shown.add(note);
    return { lines, ...recompute(lines) };
  }
  const advantages = [];
  for (const group of groups) {
    for (const [index, episode] of group.episodes.entries()) {
      const subject = { config, groups, group, index, episode };
      const [, scored] = ["Roll out", "Score", "Measure"].map((name) => work(name, subject));
      expect(isNear(Object.values(scored.results).at(-1), group.scores[index])).toBe(true);
      for (const token of episode.tokens ?? []) {
        const credited = work("Credit", subject, token);
        const [last] = credited.lines.at(-1);
        expect(credited.done).toContain(last);
        expect(isNear(credited.results[last], token.advantage, 1e-9), last).toBe(true);
        const { done, lines } = work("Update", subject, token);
        if (!lines[1][1].includes("left out")) expect(done).toContain("Task term");
        advantages.push(token.advantage);
      }
    }
  }
  expect(advantages.some(Boolean)).toBe(true);
  const text = [...shown, ...SLIDES.map(({ say }) => say(update))].join("\n");
  expect(text).not.toMatch(/NaN|undefined|0\.0{6}|\de-/);
  // One of each shape is enough to typeset.
  const shapes = new Map([...shown].map((each) => [each?.replace(/[-\d.()]/g, ""), each]));
  for (const each of shapes.values())
    if (each?.includes("\\")) katex.renderToString(each.replace(/^.*?: /, ""), { strict: "error" });
  return text;
}

const KL_IN_REWARD = { klCoef: 0.05, klIn: "reward" };
const DISCOUNTED = { gamma: 0.9, lambda: 0.8, stepCost: 0.1 };

describe.each(BUILT_IN.advantage.map(({ name }) => name))("the advantage %s", (advantage) => {
  it.each([
    ["as it is", { "reward.perTurn": true }],
    ["with KL in the reward", KL_IN_REWARD],
  ])("can be recomputed %s", async (_, more) => {
    const text = await checked("template-collapse", { advantage, ...DISCOUNTED, ...more });
    expect(text.includes("Less the KL penalty")).toBe(more === KL_IN_REWARD);
  });
});

const MOVING = { groups: 6, epochs: 4, minibatchSize: 0, learningRate: 0.003, clipLow: 0.05, clipHigh: 0.05 };
const HOLDS = {
  ppo: /\\min\(\\max/,
  gspo: /holds this token back/,
  "clip-cov": /holds this token back/,
  cispo: /-1\.05 \\cdot/,
  "kl-cov": /\+ 1 \\cdot/,
};

it.each(BUILT_IN.loss.map(({ name }) => name))(
  "the loss %s can be recomputed, clip and all",
  async (loss) => {
    const own = { ppo: { dualClip: 1.06 }, "kl-cov": { "kl-cov.share": 0.2 } }[loss];
    expect(await checked("bandit-lock-in", { loss, ...MOVING, ...own })).toMatch(HOLDS[loss]);
  },
);

it.each([
  [
    "a KL term of each kind",
    "template-collapse",
    ["abs", "k2", "k3"].map((klType) => ({ klCoef: 0.1, klType })),
  ],
  ["a rollout used twice", "template-collapse", [{ advantage: "gae", matchScale: true, rolloutReuse: 2 }]],
  ["reward terms", "coherence-trap", [{ "carl.diversityWeight": 1 }]],
  [
    "normalised scores",
    "coherence-trap",
    [
      { "reward.normalization": "mean-std" },
      { "reward.normalization": "asym-clip", "reward.grouping": "batch" },
    ],
  ],
  [
    "a filter that keeps episodes",
    "coherence-trap",
    [{ "filter.enabled": true, "filter.strategy": "best-worst" }],
  ],
  [
    "reweighting",
    "self-locking",
    [{ "arew.mode": "as+bt", "arew.noise": 0.2, "filter.softReweight": true, matchScale: true }],
  ],
])("an update with %s can be recomputed", async (_, preset, variants) => {
  for (const overrides of variants) await checked(preset, overrides);
});

it("shows 0 for a mean that cancels, and more figures where scores lie close", () => {
  expect(groupLines([0.1, 0.2, -0.3])[0][1]).toMatch(/= 0$/);
  expect(groupLines([10.90001, 10.90004])[0][1]).toMatch(/= 10.900025$/);
});
