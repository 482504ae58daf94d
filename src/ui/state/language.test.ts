import { mean } from "simple-statistics";
import { expect, it } from "vitest";
import { findTinyModel, TINY_RUN } from "../../hub/testing";
import { readRunFile, writeRunFile } from "../../formats/runFile";
import { curve, emptyLab } from "./testing";

function languageLab(hash?: string) {
  const loads = [];
  const test = emptyLab(async (name) => {
    loads.push(name);
    const found = await findTinyModel();
    return { ...found, load: async () => ({ ...(await found.load()), ...(hash && { hash }) }) };
  });
  test.lab.setSpeed("max");
  return { ...test, loads };
}

async function trainedTo(step: number) {
  const test = languageLab();
  test.lab.loadPreset("lm-unstaged", { overrides: TINY_RUN });
  test.lab.admit();
  await test.lab.runTo(step);
  return test;
}

const storedOf = ({ lab }) => readRunFile(writeRunFile(lab.coordinator.snapshot()));

it("loads no model until it is admitted, and asks again for another experiment but not after a reset", async () => {
  const { lab, state, loads, workers, until } = languageLab();
  lab.loadPreset("lm-unstaged", { overrides: TINY_RUN });
  expect(await lab.runTo(1)).toBe(false);
  expect([state().awaitsModel, state().recorded, workers]).toEqual([true, false, []]);
  lab.admit();
  expect(await lab.runTo(1)).toBe(true);
  lab.reset();
  await until(({ status }) => status === "ready");
  lab.set({ "lm.model": "other/model" });
  expect(state().awaitsModel).toBe(true);
  expect(loads).not.toContain("other/model");
});

it("gives up the step in progress on a pause, and trains on as if it had not", async () => {
  const { lab, state, until } = await trainedTo(2);
  const stop = lab.coordinator.activity.subscribe(() => lab.pause());
  // The page hears of a step's progress only now and then.
  await new Promise((resolve) => setTimeout(resolve, 200));
  lab.play();
  await until(({ status }) => status === "paused");
  stop();
  expect(state()).toMatchObject({ head: 2, cursor: 2 });
  await lab.runTo(4);
  expect(curve(lab, 0)).toEqual(curve((await trainedTo(4)).lab, 0));
});

it.each(["the loading", "step 0"])(
  "can be paused during %s, and then trains as if it had not",
  async (during) => {
    let isPaused = false;
    const pauseOnce = () => isPaused || ((isPaused = true), lab.pause());
    const { lab, state } = emptyLab(async () => {
      if (during === "the loading") pauseOnce();
      return findTinyModel();
    });
    lab.coordinator.activity.subscribe((arms) => arms[0]?.phase === "rollout" && pauseOnce());
    lab.loadPreset("lm-unstaged", { overrides: TINY_RUN });
    lab.admit();
    const reached = lab.runTo(2, "max");
    expect(state().status).toBe("playing");
    expect(await reached).toBe(false);
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(state()).toMatchObject({ status: "paused", head: -1, fault: undefined });
    expect(await lab.runTo(2, "max")).toBe(true);
    expect(curve(lab, 0)).toEqual(curve((await trainedTo(2)).lab, 0));
  },
);

it("opens a stored run at any step with no model, and goes on from its last step exactly", async () => {
  const first = await trainedTo(3);
  const { lab, loads, workers } = languageLab();
  await lab.coordinator.resume(storedOf(first));
  lab.setCursor(1);
  const record = await lab.view("policy", 0);
  expect(record).toEqual(await first.lab.view("policy", 0, 1));
  expect(record).toMatchObject({ step: 1, probe: { step: 0, rows: { length: 6 }, states: { length: 3 } } });
  const { groups } = await lab.view("why", 0);
  expect(mean(groups.map(({ rewardStd }) => rewardStd))).toBeCloseTo(
    lab.valueAt(0, "rollout/in_group_reward_std"),
    9,
  );
  expect([loads, workers]).toEqual([[], []]);

  const steps = [];
  lab.coordinator.activity.subscribe((arms) => steps.push(arms[0].step));
  await Promise.all([lab.runTo(5), first.lab.runTo(5)]);
  expect(Math.min(...steps)).toBe(4);
  expect(curve(lab, 0)).toEqual(curve(first.lab, 0));
});

it("a fork has its parent's replies, and a run does not go on with other weights", async () => {
  const first = await trainedTo(2);
  first.lab.setRemedy(true);
  await first.lab.runTo(3);
  expect(await first.lab.view("policy", 1, 2)).toEqual(await first.lab.view("policy", 0, 2));
  expect((await first.lab.view("why", 1, 3)).groups.some(({ kept }) => !kept)).toBe(true);

  const { lab, state } = languageLab("another");
  await lab.coordinator.resume(storedOf(first));
  await lab.runTo(4);
  expect(state()).toMatchObject({ head: 3, fault: { text: expect.stringContaining("another base policy") } });
});
