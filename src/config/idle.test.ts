import { describe, expect, it } from "vitest";
import { walk } from "../../envs/play/reply";
import { playReply } from "../../envs/play/turn";
import { ENVIRONMENTS } from "../../envs/registry";
import { stream } from "../rl/random";
import { advanceTo, testRun, UNMEASURED } from "../train/testing";
import { environmentOf } from "./environment";
import { idleSettings, trainingKey, whyIdle } from "./idle";
import { PRESET_NAMES, presetConfig, PRESETS } from "./presets";
import { parseChange } from "./run";
import { BUILT_IN_REGISTRY, valueOf } from "./registry";

const run = (overrides, changes = [], preset = "template-collapse") => ({
  config: presetConfig(preset, overrides),
  changes: changes.map(([step, path, value, ramp]) =>
    parseChange({ step, path, value, ramp }, BUILT_IN_REGISTRY),
  ),
});
const warnings = (overrides, changes = [], preset = "template-collapse") =>
  idleSettings({
    runs: [run(overrides, changes, preset)],
    given: Object.keys(overrides),
    preset,
    steps: 100,
  }).map(({ message }) => message);

describe("a warning", () => {
  it.each([
    [
      { "transformer.depth": 4 },
      "transformer.depth has no effect, because the policy is not the transformer.",
    ],
    [{ "frozenLake.slip": 0.5 }, "frozenLake.slip has no effect, because the environment is not FrozenLake."],
    [{ "filter.strategy": "top-k" }, "filter.strategy has no effect, because the filter is off."],
    [{ lambda: 0.9 }, "lambda has no effect, because this advantage uses no critic."],
    [
      { env: "bandit" },
      "The preset's outOfReach=0.7 is dropped, because Bandit has no problems that are out of reach.",
    ],
  ])("comes for %j", (overrides, message) => expect(warnings(overrides)).toEqual([message]));

  it("comes for a preset's context under the compact policy, and for a change after the end", () => {
    expect(warnings({ policy: "compact" }, [], "memory")).toEqual([
      expect.stringMatching(/context.mode=transcript is dropped/),
    ]);
    expect(warnings({}, [[200, "entropyCoef", 0]])).toEqual([
      "entropyCoef has no effect, because it changes at step 200, and the run ends at step 100.",
    ]);
  });

  it("does not come for a setting that acts later, or in another arm", () => {
    const rule = { "filter.strategy": "top-k" };
    expect(warnings(rule, [[50, "filter.enabled", true]])).toEqual([]);
    expect(warnings(rule, [[500, "filter.enabled", true]])).toHaveLength(2);
    const runs = [run(rule), run({ ...rule, "filter.enabled": true })];
    expect(idleSettings({ runs, given: ["filter.strategy"] })).toEqual([]);
  });

  it.each(PRESET_NAMES)("does not come for %s and its remedy", (name) => {
    expect(warnings({ ...PRESETS[name].settings, ...PRESETS[name].remedy.settings }, [], name)).toEqual([]);
  });
});

it("gives runs one key only if they differ in nothing that acts", () => {
  const key = (...args) => trainingKey(run(...args));
  expect(key({ algorithm: "dapo", "filter.enabled": false })).toBe(key({ algorithm: "ppo" }));
  expect(key({ algorithm: "dapo" })).not.toBe(key({ algorithm: "ppo", "filter.enabled": true }));
  expect(key({}, [[0, "entropyCoef", 0]])).toBe(key({ entropyCoef: 0 }));
  expect(key({}, [[5, "filter.value", 0.5]])).toBe(key({}));
  expect(key({}, [[5, "filter.enabled", true]])).not.toBe(key({}, [[6, "filter.enabled", true]]));
});

it.each(Object.keys(ENVIRONMENTS))("is right that no reply of %s earns the format penalty", (name) => {
  const env = environmentOf(presetConfig("unstaged", { env: name }));
  const random = stream(1, "replies");
  for (let tries = 0; tries < 100; tries++) {
    const reply = walk(env.grammar, (place) => Math.floor(random() * env.grammar[place].tokens.length));
    const rules = { stepCost: 0, formatPenalty: 1 };
    expect(playReply(env, env.start("train", random), reply, 9, rules, random).penalty).toBe(0);
  }
});

function another(setting, value) {
  if (setting.type === "boolean") return !value;
  if (setting.type === "choice") return setting.choices.find((choice) => choice !== value);
  return setting.type === "integer" ? value + 1 : (value + Math.min(setting.max, 2 * value + 1)) / 2.5;
}

it.each([
  {},
  { algorithm: "ppo", "filter.enabled": true, "filter.strategy": "best-worst" },
  { advantage: "bilevel-gae", loss: "gspo", epochs: 2, "filter.enabled": true, "filter.value": 1 },
  { "filter.enabled": true, "filter.strategy": "quartile", "filter.value": 1, "carl.weight": 1 },
  { zeroTaskAdvantage: true, "filter.enabled": true, "filter.topPMode": "softmax" },
])("trains the same weights under %j whatever the idle settings are", async (overrides) => {
  const given = { ...UNMEASURED, groups: 8, outOfReach: 0, ...overrides };
  const config = presetConfig("template-collapse", given);
  const idle = Object.entries(BUILT_IN_REGISTRY.settings).filter(
    ([path, { live }]) => live && path !== "arew.mode" && whyIdle(config, path),
  );
  const moved = Object.fromEntries(
    idle.map(([path, setting]) => [path, another(setting, valueOf(config, path))]),
  );
  const weights = [];
  for (const settings of [given, { ...given, ...moved }]) {
    const trained = await testRun("template-collapse", settings);
    await advanceTo(trained, 3);
    weights.push(Buffer.from((await trained.checkpoint()).weights.slice().buffer));
    trained.dispose();
  }
  expect(idle.length).toBeGreaterThan(15);
  expect(weights[0].equals(weights[1])).toBe(true);
});
