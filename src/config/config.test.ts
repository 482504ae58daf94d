import { describe, expect, it } from "vitest";
import { ENVIRONMENTS } from "../../envs/registry";
import { configure, DEFAULTS, differences, parseOverrides } from ".";
import { InputError } from "./errors";
import { PRESET_NAMES, presetConfig, PRESETS, suitedPreset } from "./presets";
import { configAt, parseChange, timeline } from "./run";
import { BUILT_IN_REGISTRY } from "./registry";

describe("settings", () => {
  it("accept their own defaults, typed or as text", () => {
    expect(parseOverrides(DEFAULTS, BUILT_IN_REGISTRY)).toEqual(DEFAULTS);
    expect(
      parseOverrides(
        Object.fromEntries(Object.entries(DEFAULTS).map(([k, v]) => [k, String(v)])),
        BUILT_IN_REGISTRY,
      ),
    ).toEqual(DEFAULTS);
  });

  it("accept values as people type them", () => {
    const typed = {
      algorithm: " PPO ",
      "filter.strategy": "top_k",
      "filter.enabled": "True",
      learningRate: "3E-4",
      gamma: ".5",
    };
    expect(parseOverrides(typed, BUILT_IN_REGISTRY)).toEqual({
      algorithm: "ppo",
      "filter.strategy": "top-k",
      "filter.enabled": true,
      learningRate: 3e-4,
      gamma: 0.5,
    });
  });

  it.each([
    [{ entropycoef: 1 }, /Unknown setting "entropycoef".*entropyCoef/],
    [{ constructor: 1 }, /Unknown setting "constructor"/],
    [{ entropyCoef: "" }, /entropyCoef must be a number from 0 to 1; it is empty/],
    [{ entropyCoef: "0,1" }, /entropyCoef must be a number.*"0,1".*without a comma/],
    [{ entropyCoef: NaN }, /entropyCoef must be a number.*NaN/],
    [{ entropyCoef: true }, /entropyCoef must be a number/],
    [{ entropyCoef: null }, /entropyCoef must be a number/],
    [{ groups: "0x10" }, /groups must be a whole number/],
    [{ groups: 2.5 }, /groups must be a whole number/],
    [{ groupSize: 1e9 }, /groupSize must be a whole number from 1 to 4,096/],
    [{ "filter.enabled": "maybe" }, /filter.enabled must be true or false/],
    [{ env: "chess\nboard" }, /^env must be one of sokoban, bandit, math[^\n]*$/],
    [{ groups: 1025 }, /4,100 episodes a step; the limit is 4,096/],
    [{ groupSize: 1 }, /grpo advantage.*at least 2/],
    [{ groupSize: 1, algorithm: "dapo" }, /filter ranks groups by reward-variance/],
    [{ "filter.enabled": true, "filter.value": 3 }, /filter.value is a share/],
    [{ "filter.enabled": true, "filter.strategy": "quartile" }, /1, 2, 3 or 4/],
    [{ "filter.enabled": true, "reward.normalization": "mean-std" }, /nothing to rank/],
    [{ algorithm: "ppo", "filter.softReweight": true }, /group-relative/],
    [{ env: "bandit", outOfReach: 0.5 }, /outOfReach must be 0/],
    [{ "arew.mode": "as" }, /AReW needs critiques/],
    [{ groupSize: 2, "carl.diversityWeight": 1 }, /at least 3/],
  ])("refuse %j", (overrides, message) => {
    const attempt = () => presetConfig("template-collapse", overrides);
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(message);
  });

  it("allow the limit itself, and groups of one where there is a critic", () => {
    expect(presetConfig("template-collapse", { groups: 4096, groupSize: 1, algorithm: "ppo" }).groups).toBe(
      4096,
    );
  });
});

describe("an algorithm", () => {
  it("sets its bundle, leaves the preset's other settings, and yields to a value given outright", () => {
    const before = presetConfig("template-collapse");
    expect(differences(before, configure(before, { algorithm: "ppo" }))).toEqual(["algorithm", "advantage"]);
    expect(configure(before, { klCoef: 0.5, algorithm: "starpo" })).toMatchObject({
      klCoef: 0.5,
      clipHigh: 0.2,
    });
  });

  it("has a suited preset on every environment", () => {
    for (const env of Object.keys(ENVIRONMENTS)) {
      for (const algorithm of Object.keys(BUILT_IN_REGISTRY.algorithms)) {
        const { preset, overrides } = suitedPreset(env, algorithm, BUILT_IN_REGISTRY);
        expect(presetConfig(preset, overrides)).toMatchObject({ env, algorithm });
      }
    }
    expect(suitedPreset("sokoban", "ppo", BUILT_IN_REGISTRY)).toEqual({
      preset: "template-collapse-ppo",
      overrides: {},
    });
    expect(suitedPreset("math", "grpo", BUILT_IN_REGISTRY)).toEqual({
      preset: "math-collapse",
      overrides: {},
    });
  });
});

it.each(PRESET_NAMES)("%s starts with its remedy off, and can switch it on", (name) => {
  const config = presetConfig(name);
  expect(differences(config, configure(config, PRESETS[name].remedy.settings))).not.toEqual([]);
});

describe("timed changes", () => {
  const config = presetConfig("template-collapse");

  it("apply from their step on, in whatever order they are given", () => {
    const changes = [
      parseChange({ step: "20", path: "filter.enabled", value: "off" }, BUILT_IN_REGISTRY),
      parseChange({ step: 10, path: "filter.enabled", value: "on" }, BUILT_IN_REGISTRY),
    ];
    expect([9, 10, 19, 20].map((step) => configAt({ config, changes }, step)["filter.enabled"])).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  it("are refused beforehand if they cannot work", () => {
    expect(() => parseChange({ step: 5, path: "env", value: "math" }, BUILT_IN_REGISTRY)).toThrow(
      /env cannot change during a run/,
    );
    expect(() => parseChange({ step: -1, path: "groups", value: 4 }, BUILT_IN_REGISTRY)).toThrow(
      /step of a change must be a whole number/,
    );
    expect(() =>
      timeline({
        config,
        changes: [parseChange({ step: 500, path: "groupSize", value: 1 }, BUILT_IN_REGISTRY)],
      }),
    ).toThrow(/From step 500: .*at least 2/);
  });
});
