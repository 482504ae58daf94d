import { describe, expect, it } from "vitest";
import { usualConfig } from "../lab/settings/usual";
import { armConfig, armDifferences } from "./arms";
import { markersOf } from "./markers";
import { readyLab } from "./testing";

const small = (overrides = {}) => readyLab({ overrides: { groups: 4, ...overrides } });
const names = (state) => state().experiment.arms.map(({ name }) => name);
const lastMessage = (state) => state().messages.at(-1).text;
const settings = (state, index = 0) =>
  armConfig(state().experiment, state().experiment.arms[index], Infinity);

describe("a fork", () => {
  it.each([0, 3])("has a change made a moment before it, at step %i", async (step) => {
    const { lab, state } = await small();
    await lab.runTo(step);
    lab.set({ entropyCoef: 0.001 });
    lab.setRemedy(true);
    const { experiment } = state();
    expect(armDifferences(experiment, step + 1)).toEqual([{ path: "filter.enabled", values: [false, true] }]);
    expect(markersOf(experiment).map(({ label }) => label)).toEqual([
      "Entropy bonus 0.001",
      "Entropy bonus 0.001, Filter on",
    ]);
  });

  it("from the past has the later changes too, but for those of its own setting", async () => {
    const { lab, state } = await small();
    await lab.runTo(4);
    lab.set({ entropyCoef: 0.001, klCoef: 0.01 });
    lab.setCursor(2);
    lab.fork({ klCoef: 0.5 });
    expect(armDifferences(state().experiment, 9)).toEqual([{ path: "klCoef", values: [0.01, 0.5] }]);
  });

  it("made by a slider in the past follows the slider, and goes when the value is put back", async () => {
    const { lab, state } = await small();
    await lab.runTo(4);
    lab.setCursor(2);
    for (const entropyCoef of [0.026, 0.027]) lab.set({ entropyCoef });
    expect(names(state)).toEqual(["No filter", "Entropy bonus 0.027"]);
    lab.set({ entropyCoef: 0.025 });
    expect([names(state), state().selected]).toEqual([["No filter"], 0]);
    lab.annotate({ locked: ["arms"] });
    expect(lab.set({ entropyCoef: 0.026 })).toBe(false);
    expect(lastMessage(state)).toMatch(/locks forking. Move the time cursor/);
  });
});

describe("a name", () => {
  it("follows the filter, also through Reset, unless the user gave it", async () => {
    const { lab, state } = await small();
    await lab.runTo(2);
    lab.set({ "filter.enabled": true });
    expect(names(state)).toEqual(["Filter from 3"]);
    lab.reset();
    expect(names(state)).toEqual(["No filter"]);
    await lab.runTo(1);
    lab.renameArm(0, "Ada's");
    lab.set({ "filter.enabled": true });
    lab.reset();
    expect(names(state)).toEqual(["Ada's"]);
  });

  it("tells of an algorithm's filter, which ends with the algorithm", async () => {
    const { lab, state } = await small();
    lab.set({ algorithm: "dapo" });
    expect(names(state)).toEqual(["Filter"]);
    lab.set({ algorithm: "grpo" });
    expect(state().experiment.arms).toMatchObject([{ name: "No filter", changes: [] }]);
  });
});

describe("a setting", () => {
  it("brings the filter's value along with its rule, and is refused in the screen's words", async () => {
    const { lab, state } = await small();
    expect(lab.set({ "filter.value": 5 })).toBe(false);
    expect(lastMessage(state)).toMatch(/“Filter value” is a share/);
    lab.setRemedy(true);
    expect([lab.set({ "filter.strategy": "top-k-abs" }), lab.set({ "filter.value": 2 })]).toEqual([
      true,
      true,
    ]);
    expect(lab.set({ "filter.strategy": "top-p" })).toBe(true);
    expect(settings(state, 1)["filter.value"]).toBe(0.9);
  });

  it("that cannot work in another environment gives way, and says so", async () => {
    const { lab, state } = await small();
    lab.set({ outOfReach: 0.5 });
    expect(lab.set({ env: "bandit" })).toBe(true);
    expect(settings(state).outOfReach).toBe(0);
    expect(lastMessage(state)).toMatch(/reach” is now 0/);
  });

  it("of an untouched run counts as unchanged", async () => {
    const { lab, state } = await small();
    lab.loadPreset("bandit-lock-in");
    expect(usualConfig(state().experiment)).toEqual(state().experiment.config);
  });
});

describe("a number", () => {
  it("is absent while its arm catches up with the cursor", async () => {
    const { lab, until } = await small();
    await lab.runTo(12);
    lab.setCursor(2);
    const id = lab.fork();
    lab.feeds.watch("why", id, () => undefined);
    await until(() => lab.feeds.read("why", id).data);
    lab.setCursor(10);
    expect([lab.valueAt(id, "probe/mi"), lab.feeds.read("why", id).data]).toEqual([undefined, undefined]);
    expect((await lab.view("policy", id)).step).toBe(10);
    await until(() => lab.hasReached(id));
    expect(lab.measurement(id, "probe/mi")).toEqual({ step: 10, value: lab.valueAt(0, "probe/mi") });
  });

  it("says when it was measured, and ends with its schedule", async () => {
    const { lab } = await small({ "metrics.probeEvery": 4 });
    await lab.runTo(5);
    lab.set({ "metrics.probeEvery": 0 });
    await lab.runTo(6);
    expect([4, 5, 6].map((step) => lab.measurement(0, "probe/mi", step)?.step)).toEqual([4, 4, undefined]);
  });
});
