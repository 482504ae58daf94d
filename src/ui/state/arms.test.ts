import { describe, expect, it } from "vitest";
import { readLink, writeFragment } from "../../formats/link";
import { usualConfig } from "../lab/settings/usual";
import { armConfig, armDifferences } from "./arms";
import { presetExperiment } from "./experiments";
import { markersOf } from "./markers";
import { withNames } from "./names";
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

describe("a ramp", () => {
  const RAMP = { path: "entropyCoef", from: 1, until: 9, start: 0.1, end: 0 };

  it.each([
    ["held where it was", (lab) => lab.settings(0, 3).entropyCoef, 0.025],
    ["given a value by hand", () => 0.5, 0.5],
  ])("that was %s leaves nothing of its own in a fork without it", async (_, ending, left) => {
    const { lab, state } = await small();
    lab.addRamp(RAMP);
    await lab.runTo(3);
    lab.set({ entropyCoef: ending(lab) });
    expect(markersOf(state().experiment)[1].label).toMatch(/^Entropy bonus 0\.\d{1,3}$/);
    lab.removeRamp({ path: "entropyCoef", step: 1 });
    expect(settings(state, 1).entropyCoef).toBe(left);
  });

  it("that is added while playing begins with the next step, in the same arm", async () => {
    const { lab, state, until } = await small();
    lab.play();
    await until(({ head }) => head >= 3);
    const step = lab.nextStep();
    lab.addRamp({ path: "entropyCoef", end: "0" });
    lab.pause();
    expect(state().experiment.arms).toMatchObject([
      { changes: [{ step, value: 0.025, ramp: { until: step + 100, to: 0 } }] },
    ]);
  });
});

describe("a name", () => {
  const [slide, flip] = [(lab) => lab.set({ entropyCoef: 0.057 }), (lab) => lab.setRemedy(true)];

  it.each([
    ["a slide and a flip", [slide, flip]],
    ["a flip and a slide", [flip, slide]],
    ["a fork, a slide and a flip", [(lab) => lab.fork(), slide, flip]],
  ])("tells both differences after %s in the past", async (_, actions) => {
    const { lab, state } = await small();
    await lab.runTo(4);
    flip(lab);
    await lab.runTo(6);
    lab.select(0);
    lab.setCursor(2);
    for (const act of actions) act(lab);
    expect(names(state)).toEqual(["No filter", "Filter from 5", "Filter from 3, Entropy bonus 0.057"]);
  });

  it("that a lesson gave holds while it says all that there is to say", async () => {
    const { lab, state } = await small();
    lab.fork({ entropyCoef: 0.001 }, { name: "Small bonus" });
    expect(names(state)).toEqual(["No filter", "Small bonus"]);
    flip(lab);
    expect(names(state)).toEqual(["No filter", "Filter, Entropy bonus 0.001"]);
  });

  it.each([
    ["Entropy bonus 0.057", "Filter, Entropy bonus 0.057"],
    ["Fork at step 20", "Filter, Entropy bonus 0.057"],
    ["No filter 2", "Filter, Entropy bonus 0.057"],
    ...["Ada's", "Filter, my way", "Entropy bonus 0.06", "Arm 2", "filter"].map((name) => [name, name]),
  ])("of an earlier release, “%s”, opens as “%s”", (stored, shown) => {
    const changes = Object.entries({ entropyCoef: 0.057, "filter.enabled": true }).map(([path, value]) => ({
      step: 21,
      path,
      value,
    }));
    const arms = [
      { id: 0, name: "No filter", colour: 0, changes: [] },
      { id: 1, name: stored, colour: 1, fork: { parent: 0, step: 20 }, changes },
    ];
    const { experiment } = readLink(writeFragment({ ...presetExperiment("template-collapse"), arms }));
    expect(withNames(experiment).arms.map(({ name }) => name)).toEqual(["No filter", shown]);
  });

  it("that the user typed outlasts a link and later changes, even if the lab might have made it", async () => {
    const { lab, state } = await small();
    lab.renameArm(0, "No filter");
    lab.begin(readLink(writeFragment(state().experiment)).experiment);
    lab.set({ "filter.enabled": true });
    expect(names(state)).toEqual(["No filter"]);
  });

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

  it("tells of a ramp that was ended early as far as it came", async () => {
    const { lab, state } = await small();
    lab.fork();
    lab.addRamp({ path: "entropyCoef", from: 1, until: 9, start: 0.1, end: 0 });
    await lab.runTo(5);
    lab.set({ entropyCoef: lab.settings(undefined, 5).entropyCoef });
    expect(names(state)).toEqual(["No filter", "Entropy bonus 0.1 → 0.05 over steps 1–5"]);
  });

  it("tells of an algorithm's filter, which ends with the algorithm", async () => {
    const { lab, state } = await small();
    lab.set({ algorithm: "dapo" });
    expect(names(state)).toEqual(["Filter"]);
    lab.set({ algorithm: "grpo" });
    expect(state().experiment.arms).toMatchObject([{ name: "No filter", changes: [] }]);
  });
});

it("lets no other experiment take the place of one that a link locks", async () => {
  const { lab, state } = await small();
  lab.annotate({ locked: ["task"] });
  const { runId } = state();
  expect([lab.loadPreset("echo-trap"), lab.load(presetExperiment("echo-trap")), state().runId]).toEqual([
    false,
    false,
    runId,
  ]);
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
