import { describe, expect, it } from "vitest";
import { withCompanions } from "./companions";
import { configure, DEFAULTS } from ".";
import { divergenceAdvice } from "./divergence";
import { quote } from "./errors";
import { inScreenWords } from "./screenWords";
import { BUILT_IN_REGISTRY } from "./registry";

function refusal(overrides) {
  try {
    configure(DEFAULTS, overrides);
  } catch (error) {
    return error.message;
  }
}

describe("a message in the page", () => {
  it.each([
    [{ entropyCoef: "groupSize" }, '“Entropy bonus” must be a number from 0 to 1; got "groupSize".'],
    [{ epochs: 0 }, "“Epochs” must be a whole number from 1 to 32; got 0."],
    [
      { groups: 2048 },
      "“Prompts a step” × “Episodes a prompt” is 8,192 episodes a step; the limit is 4,096.",
    ],
    [
      { "filter.enabled": true, "filter.strategy": "top-k-abs" },
      "With “Filter rule” set to top-k-abs, “Filter value” counts groups, so it must be a whole number from 1; got 0.9.",
    ],
    [
      { "reward.perTurn": true, "reward.normalization": "mean" },
      "“Reward normalisation” acts on whole episodes' scores, so it must be identity with “Reward each turn” set to on.",
    ],
    [
      { "context.mode": "last-k" },
      "The compact policy reads only the current turn, so “Context” set to last-k needs “Policy” set to transformer.",
    ],
  ])("uses the screen's labels for %j", (overrides, shown) => {
    expect(inScreenWords(refusal(overrides), BUILT_IN_REGISTRY)).toBe(shown);
  });

  it("leaves a name that the user typed alone", () => {
    expect(inScreenWords("“low entropyCoef” diverged.", BUILT_IN_REGISTRY)).toBe(
      "“low entropyCoef” diverged.",
    );
  });
});

it("names what was given, however odd or deep it is", () => {
  const circle = { next: {} };
  circle.next = circle;
  const deep = JSON.parse("[".repeat(1e5) + "]".repeat(1e5));
  expect(refusal({ entropyCoef: () => 0.1 })).toMatch(/got a function\.$/);
  expect([deep, circle, 5n, "\x1b\x9b", { a: [1, null] }].map((value) => quote(value))).toEqual([
    "[[[…]]]",
    '{"next":{"next":{"next":…}}}',
    "5n",
    '"\\u001b\\u009b"',
    '{"a":[1,null]}',
  ]);
});

it("blames a divergence on the setting that is out of line", () => {
  const advice = (overrides) => divergenceAdvice(configure(DEFAULTS, overrides));
  expect(advice({ "adam.beta2": 0 })).toMatch(/Raise adam.beta2 well above 0.81,/);
  expect(advice({ "adam.beta1": 0, "adam.beta2": 0, learningRate: 5 })).toBe("Try a learningRate below 5.");
  expect(advice({ algorithm: "ppo", criticLearningRate: 9 })).toBe("Try a criticLearningRate below 9.");
  expect(advice({ criticLearningRate: 9 })).toBe("Try a learningRate below 0.001.");
});

describe("changing one setting at a time", () => {
  const change = (config, overrides) => configure(config, withCompanions(config, overrides).overrides);
  const rules = BUILT_IN_REGISTRY.settings["filter.strategy"].choices;

  it.each([true, false])("leads from any filter rule to any other (filter on: %s)", (on) => {
    for (const [from, to] of rules.flatMap((a) => rules.map((b) => [a, b]))) {
      const steps = [{ "filter.enabled": on }, { "filter.strategy": from }, { "filter.strategy": to }];
      const reached = [...steps, { "filter.enabled": true }].reduce(change, DEFAULTS);
      expect(reached).toMatchObject({ "filter.strategy": to, "filter.enabled": true });
    }
  });

  it("refuses a value that would block the switch, and mends one that a link brought", () => {
    expect(() => change(DEFAULTS, { "filter.value": 5 })).toThrow(/filter.value is a share/);
    expect(withCompanions(configure(DEFAULTS, { "filter.value": 5 }), { "filter.enabled": true })).toEqual({
      overrides: { "filter.enabled": true, "filter.value": 0.9 },
      note: "filter.value is now 0.9, because 5 does not suit the rule top-p.",
    });
  });
});
