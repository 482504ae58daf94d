import { describe, expect, it } from "vitest";
import { readLink, writeFragment } from "../../formats/link";
import { readRunFile, writeRunFile } from "../../formats/runFile";
import { listedSections } from "../lab/settings/sections";
import { markersOf } from "./markers";
import { adoptPlugin } from "./plugins";
import { curve, moduleOf, readyLab } from "./testing";
import { methodsInUse } from "../../config/methods";
import { parseStudy } from "../../sweeps/plan/study";
import { withRegistry } from "../../config/registry";

async function labWith(code) {
  const test = await readyLab({ overrides: { groups: 4 } });
  if (code) await adoptPlugin(test.lab, moduleOf(code));
  const names = () => test.state().experiment.arms.map(({ name }) => name);
  const markers = () =>
    markersOf(test.state().experiment, test.lab.series).map(({ step, label }) => [step, label]);
  return { ...test, names, markers, said: () => test.state().messages.at(-1).text };
}

const advantage = ({ name = "mine", scale = 1, failAt = -1 } = {}) => `export default {
  name: "${name}",
  settings: { scale: { type: "number", default: ${scale}, min: 0, max: 9 } },
  estimate({ scores }, { step, settings }) {
    if (step === ${failAt}) throw new Error("Jammed");
    return scores.map((score, index) => settings.scale * (score + index));
  },
};`;

it("knows a plugin in what a worker sends back, and in a sweep that is read twice", async () => {
  const { lab, state } = await labWith(advantage());
  lab.set({ advantage: "mine" });
  await lab.runTo(1);
  const { config } = await lab.view("update", 0, 1);
  const { registry } = state();
  expect(methodsInUse(withRegistry(config, registry)).advantage.name).toBe("mine");
  const given = {
    preset: "unstaged",
    set: { advantage: "mine" },
    changes: [],
    axes: [],
    seed: 1,
    seeds: 1,
    steps: 1,
  };
  const sweep = parseStudy(given, registry);
  expect(parseStudy(sweep, registry)).toEqual(sweep);
});

describe("a ramp", () => {
  const RAMP = { path: "entropyCoef", from: 1, until: "5", start: "0.1", end: 0.02 };

  it("outlasts other changes and a link, and ends where its setting is given", async () => {
    const { lab, state, markers } = await labWith();
    lab.addRamp(RAMP);
    lab.set({ klCoef: 0.01 });
    await lab.runTo(2);
    lab.set({ klCoef: 0.02 });
    expect(lab.settings(0, 4).entropyCoef).toBeCloseTo(0.04, 12);
    expect(readLink(writeFragment(state().experiment), state().registry).experiment.arms).toEqual(
      state().experiment.arms,
    );
    lab.set({ entropyCoef: lab.settings().entropyCoef });
    await lab.runTo(5);
    expect(lab.valueAt(0, "setting/entropyCoef")).toBeCloseTo(0.06, 12);
    expect(markers()[0]).toEqual([1, "Entropy bonus 0.1 → 0.02 over steps 1–5, KL penalty 0.01"]);
  });

  it("is removed in place before it begins, and by a fork afterwards", async () => {
    const { lab, state, names } = await labWith();
    await lab.runTo(3);
    lab.addRamp({ ...RAMP, from: 4 });
    lab.removeRamp({ path: "entropyCoef", step: 4 });
    expect(state().experiment.arms).toMatchObject([{ changes: [] }]);
    lab.addRamp({ ...RAMP, from: 2 });
    await lab.runTo(4);
    lab.removeRamp({ path: "entropyCoef", step: 2 });
    await lab.runTo(5);
    expect(names()).toEqual(["No filter", "Entropy bonus 0.1 → 0.02 over steps 2–5", "No filter (2)"]);
    expect(curve(lab, 2)).toEqual(curve(lab, 0));
    expect(curve(lab, 1)).not.toEqual(curve(lab, 0));
  });

  it("stops with the run that it made diverge", async () => {
    const { lab, state } = await labWith();
    lab.addRamp({ path: "learningRate", from: 3, until: 9, start: 0.001, end: 5 });
    await lab.runTo(30);
    lab.recover();
    expect([state().cursor, await lab.runTo(12)]).toEqual([2, true]);
  });
});

describe("a controller", () => {
  const RESCUE = `export default { name: "rescue", title: "Rescue",
    control: (metrics, { step }) => (step === 3 ? { "filter.enabled": true } : undefined) };`;

  it("shows in the name, the markers and the switch, and a fork from the past repeats it", async () => {
    const { lab, names, markers } = await labWith(RESCUE);
    lab.set({ "rescue.enabled": true });
    await lab.runTo(6);
    expect(markers()).toEqual([
      [1, "Rescue on"],
      [4, "Filter on (by Rescue)"],
    ]);
    expect([3, 4, 7].map((step) => lab.settings(0, step)["filter.enabled"])).toEqual([false, true, true]);
    lab.setCursor(2);
    lab.fork();
    await lab.runTo(6);
    expect(curve(lab, 1)).toEqual(curve(lab, 0));
    lab.select(0);
    lab.set({ "rescue.enabled": false });
    expect(names()[0]).toBe("Rescue until 6, Filter from 7");
  });

  it("gives way to the switch", async () => {
    const { lab } = await labWith(RESCUE);
    lab.set({ "rescue.enabled": true });
    await lab.runTo(5);
    lab.setRemedy(false);
    await lab.runTo(6);
    expect([0, 1].map((id) => lab.valueAt(id, "rollout/filter_kept_ratio") < 1)).toEqual([true, false]);
  });
});

describe("a saved edit", () => {
  it("leaves a run alone that does not use it, and is listed first among the settings", async () => {
    const { lab, state } = await labWith();
    await lab.runTo(2);
    const { runId } = state();
    await adoptPlugin(lab, moduleOf(advantage()));
    expect(listedSections(lab.settings(), false)[0]).toEqual({
      title: "mine.js",
      paths: ["advantage", "mine.scale"],
    });
    lab.fork({ advantage: "mine", "mine.scale": 2 });
    expect([await lab.runTo(3), state().runId]).toEqual([true, runId]);
    expect(curve(lab, 1)[3]).not.toBe(curve(lab, 0)[3]);
  });

  it("trains a run that uses it again, with a new default, and the earlier run says that it is older", async () => {
    const { lab, state, until, said } = await labWith(advantage());
    lab.loadPreset("bandit-lock-in", { overrides: { groups: 4, advantage: "mine" } });
    await lab.runTo(3);
    const [before, file] = [curve(lab, 0), writeRunFile(lab.coordinator.snapshot())];
    await adoptPlugin(lab, moduleOf(advantage({ scale: 2 })));
    await until(({ status, cursor }) => status === "paused" && cursor === 3);
    expect(state().experiment.config["mine.scale"]).toBe(2);
    expect(curve(lab, 0)[1]).not.toBe(before[1]);
    await lab.coordinator.resume(readRunFile(file, lab.store.getState().registry));
    expect(said()).toMatch(/"mine.js", which has been edited since/);
  });

  it("mends a run that it stopped, and says when the run no longer fits", async () => {
    const { lab, state, until, said } = await labWith(advantage({ failAt: 3 }));
    lab.set({ advantage: "mine" });
    await lab.runTo(9);
    expect(state()).toMatchObject({
      head: 2,
      fault: { text: expect.stringMatching(/step 3.*"mine".*Jammed/) },
    });
    await adoptPlugin(lab, moduleOf(advantage()));
    await until(({ head }) => head === 2);
    expect(await lab.runTo(4)).toBe(true);
    // A save that fails at once, and its mending, bring the run back to where it was.
    await adoptPlugin(lab, moduleOf(advantage({ failAt: 1 })));
    await until(({ fault, status }) => fault && status !== "playing");
    await adoptPlugin(lab, moduleOf(advantage()));
    await until(({ cursor }) => cursor === 4);
    await adoptPlugin(lab, moduleOf(advantage({ name: "other" })));
    expect(said()).toMatch(/does not fit the new mine.js.*advantage "mine"/);
  });
});
