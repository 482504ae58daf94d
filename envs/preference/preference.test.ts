import { describe, expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { pick, range } from "../chance";
import { conformanceFaults } from "../conformance";
import { preference } from ".";
import { writeGuess } from "./commands";

const random = stream(1, "preference");
const create = (variant, attributes, focus) =>
  preference.create({
    "preference.variant": variant,
    "preference.attributes": attributes,
    "preference.focus": focus,
  });

describe.each([
  ["pe-g", 4, 2],
  ["pe-g", 5, 3],
  ["pe-f", 8, 2],
])("%s with %d attributes", (...values) => {
  const env = create(...values);
  const starts = range(100).map(() => env.start("heldOut", random));

  it("keeps the contract", async () => {
    expect(await conformanceFaults(env, (seed) => stream(seed, "conformance"))).toEqual([]);
  });

  it("pays the true weights, and never the opening guess", () => {
    for (const state of starts) {
      expect(env.act(state, writeGuess(state.weights)).status).toBe("solved");
      expect(env.act(state, writeGuess(state.guess)).status).toBe("failed");
    }
  });

  it("brings an exact updater closer with replies than without", () => {
    const closeness = (state) => {
      for (let round = 0; round < 5; round++) state = env.act(state, pick(env.choices(state), random)).state;
      return env.inquiry.closeness(env.inquiry.remember(env.inquiry.withExactBelief(state), []));
    };
    const gain = starts.reduce(
      (sum, state) => sum + closeness(state) - closeness(env.inquiry.blank(state)),
      0,
    );
    expect(gain / starts.length).toBeGreaterThan(0.02);
  });
});

it("reads questions as people type them", () => {
  const env = create("pe-g", 4, 2);
  const state = env.start("train", random);
  const asked = (text) => env.act(state, text).state;
  expect(asked("Compare c and b on Music and action")).toEqual(asked("compare[B, C on action, music]"));
  expect(env.describe(asked("compare[B, C on action, music]"))).toMatch(/prefers|equally/);
  expect(env.describe(asked("compare[B, C on action, realism]"))).toContain("two films and 2 attributes");
  expect(env.describe(asked("guess[1, 0]"))).toContain("4 numbers");
});
