import { beforeAll, describe, expect, it } from "vitest";
import { readRunFile, writeRunFile } from "../../formats/runFile";
import { armDifferences } from "./arms";
import { markersOf } from "./markers";
import { stepsPerSecond } from "./player";
import { curve, emptyLab, readyLab } from "./testing";

/** An untouched run of 40 steps, which the others are compared with. */
let plain;

beforeAll(async () => {
  const { lab } = await readyLab();
  await lab.runTo(40);
  plain = curve(lab, 0);
  expect(new Set(plain).size).toBeGreaterThan(30);
});

const texts = (state) =>
  state()
    .messages.map(({ text }) => text)
    .join("\n");

describe("playing", () => {
  it("pauses exactly where it is told to, and steps by one", async () => {
    const { lab, state, until } = await readyLab();
    expect(await lab.runTo(17)).toBe(true);
    expect(state()).toMatchObject({ status: "paused", head: 17, cursor: 17 });
    lab.step();
    await until(({ status }) => status === "paused");
    expect(state()).toMatchObject({ head: 18, cursor: 18 });
  });

  it("plays when asked while it still loads, and tells a lesson of a pause", async () => {
    const { lab, state, until } = emptyLab();
    lab.loadPreset("bandit-lock-in");
    const reached = lab.runTo(10_000, "max");
    await until(({ head }) => head > 3);
    lab.pause();
    expect(await reached).toBe(false);
    expect(state()).toMatchObject({ status: "paused", cursor: state().head });
  });

  it("walks the same curve after a rewind", async () => {
    const { lab, state } = await readyLab();
    await lab.runTo(30);
    lab.setCursor(5);
    await lab.runTo(12);
    expect(state()).toMatchObject({ cursor: 12, head: 30 });
    await lab.runTo(40);
    expect(curve(lab, 0)).toEqual(plain);
  });

  it("is slow while a collapse forms, and keeps a set speed by waiting", async () => {
    expect([10, 40, 100].map((step) => stepsPerSecond("auto", step))).toEqual([5, 5, 30]);
    const { lab, waits } = await readyLab();
    await lab.runTo(4, 0.1);
    expect(waits.map((ms) => Math.ceil(ms / 10_000))).toEqual([1, 1, 1]);
  });

  it("resets to the experiment as it stood when training began", async () => {
    const { lab, state, workers } = await readyLab();
    lab.set({ entropyCoef: 0.01 });
    await lab.runTo(3);
    lab.setRemedy(true);
    lab.reset();
    expect(state().experiment.arms).toMatchObject([
      { changes: [{ step: 1, path: "entropyCoef", value: 0.01 }] },
    ]);
    expect(workers.filter(({ alive }) => alive)).toHaveLength(1);
  });
});

describe("arms", () => {
  it("splits at the first flip, leaves the control alone, and acts on the new arm afterwards", async () => {
    const { lab, state } = await readyLab();
    await lab.runTo(13);
    lab.setRemedy(true);
    await lab.runTo(25);
    lab.setRemedy(false);
    await lab.runTo(40);
    const { experiment } = state();
    expect(experiment.arms.map(({ name }) => name)).toEqual(["No filter", "Filter from 14 until 25"]);
    expect(markersOf(experiment).map(({ step, label }) => [step, label])).toEqual([
      [14, "Filter on"],
      [26, "Filter off"],
    ]);
    expect(armDifferences(experiment, 20)).toEqual([{ path: "filter.enabled", values: [false, true] }]);
    expect(curve(lab, 0)).toEqual(plain);
    const firstDifference = curve(lab, 1).findIndex((value, index) => value !== plain[index]);
    expect(lab.series(1, "actor/grad_norm").steps[firstDifference]).toBe(14);
  });

  it("gives a fork from the past the same weights as its parent had", async () => {
    const { lab, state } = await readyLab();
    await lab.runTo(35);
    lab.setCursor(17);
    const id = lab.fork();
    expect(state().progress[id].head).toBe(17);
    await lab.runTo(40);
    expect(curve(lab, id)).toEqual(plain);
  });

  it("trains what its link would, whenever the changes are made during play", async () => {
    const { lab, state, until } = await readyLab();
    lab.play();
    for (const [index, act] of [
      () => lab.setRemedy(true),
      () => lab.set({ klCoef: 0.01 }),
      lab.forkRandomControl,
    ].entries()) {
      await until(({ head }) => head > 5 * index + 3);
      expect(act()).toBeTruthy();
    }
    const end = state().head + 25;
    await lab.runTo(end);
    const again = emptyLab().lab;
    again.begin(state().experiment);
    await again.runTo(end, "max");
    expect(state().experiment.arms).toHaveLength(3);
    for (const id of [0, 1, 2]) expect(curve(again, id)).toEqual(curve(lab, id));
  });

  it("forks rather than overwrite a future, until there is no room", async () => {
    const { lab, state } = await readyLab();
    await lab.runTo(8);
    lab.setCursor(3);
    lab.set({ entropyCoef: 0.1 });
    lab.set({ entropyCoef: "0.2" });
    expect(state().experiment.arms).toMatchObject([
      { changes: [] },
      { fork: { parent: 0, step: 3 }, changes: [{ step: 4, path: "entropyCoef", value: 0.2 }] },
    ]);
    expect([lab.fork(), lab.fork(), lab.fork()]).toEqual([2, 3, undefined]);
    lab.select(0);
    expect(lab.set({ entropyCoef: 0.1 })).toBe(false);
    lab.removeArm(1);
    expect(state().experiment.arms[1].fork).toEqual({ parent: 0, step: 3 });
    expect(lab.fork()).toBe(4);
    expect(state().experiment.arms.at(-1).colour).toBe(1);
  });

  it("starts the random control where the filter came on, with the same later changes", async () => {
    const { lab, state, until } = await readyLab();
    await lab.runTo(4);
    lab.setRemedy(true);
    await lab.runTo(7);
    lab.set({ klCoef: 0.01 });
    await lab.runTo(10);
    lab.forkRandomControl();
    await until(({ progress }) => progress[2].head === 10);
    lab.select(0);
    lab.forkRandomControl();
    const { experiment } = state();
    expect(experiment.arms.slice(2).map(({ fork }) => fork)).toEqual([
      { parent: 1, step: 4 },
      { parent: 0, step: 10 },
    ]);
    const pair = { ...experiment, arms: experiment.arms.slice(1, 3) };
    for (const step of [5, 10])
      expect(armDifferences(pair, step)).toEqual([{ path: "filter.strategy", values: ["top-p", "random"] }]);
  });

  it("keeps a value that resists an algorithm's bundle", async () => {
    const { lab, state } = await readyLab();
    lab.set({ algorithm: "starpo" });
    lab.set({ klCoef: 0 });
    lab.fork({ algorithm: "grpo" });
    expect(armDifferences(state().experiment, 1).map(({ path }) => path)).toEqual(["algorithm", "clipHigh"]);
  });

  it("refuses bad input in one line, and changes nothing", async () => {
    const { lab, state } = await readyLab();
    const { experiment, runId } = state();
    const results = [
      lab.set({ groupSize: 1e9 }),
      lab.set({ groupSize: 1 }),
      lab.fork({ env: "math" }),
      lab.setSeeds(99),
    ];
    lab.removeArm(0);
    expect(results.some(Boolean)).toBe(false);
    expect(texts(state)).toMatch(
      /4,096.*\n.*at least 2.*\n.*“Environment” cannot change.*\n.*1 to 8.*\n.*last arm/,
    );
    expect(state().experiment).toBe(experiment);
    expect(state().runId).toBe(runId);
  });

  it("restarts for a setting that is not live, and bands several seeds", async () => {
    const { lab, state } = await readyLab({ seeds: 3 });
    await lab.runTo(6);
    const { bySeed, low, mean, high } = lab.series(0, "actor/grad_norm");
    expect(bySeed[0]).toEqual(plain.slice(0, bySeed[0].length));
    const last = bySeed.map((seed) => seed.at(-1)).sort((a, b) => a - b);
    expect([low.at(-1), high.at(-1)]).toEqual([last[0], last[2]]);
    expect(mean.at(-1)).toBeCloseTo((last[0] + last[1] + last[2]) / 3, 12);
    lab.set({ blind: true });
    expect(state()).toMatchObject({ status: "loading", cursor: 0, experiment: { config: { blind: true } } });
  });
});

describe("views", () => {
  it("shows a past step as it was, and leaves training alone", async () => {
    const { lab } = await readyLab();
    await lab.runTo(14);
    const then = await Promise.all([lab.view("policy", 0), lab.view("why", 0), lab.view("update", 0)]);
    await lab.runTo(33);
    await lab.view("policy", 0, 27);
    expect(await Promise.all(["policy", "why", "update"].map((kind) => lab.view(kind, 0, 14)))).toEqual(then);
    await lab.runTo(40);
    expect(curve(lab, 0)).toEqual(plain);
  });

  it("ends on the cursor's last place, and follows a change to the next update", async () => {
    const { lab, until } = await readyLab();
    await lab.runTo(25);
    const read = () => lab.feeds.read("why", 0);
    const seen = new Set();
    lab.feeds.watch("why", 0, () => seen.add(read().data?.step));
    for (let step = 24; step >= 3; step--) lab.setCursor(step);
    await until(() => !read().pending);
    expect(read().data.step).toBe(4);
    expect(seen.size).toBeLessThan(5);
    lab.setCursor(25);
    lab.set({ "filter.enabled": true });
    await until(() => !read().pending);
    expect(read().data.groups.some(({ kept }) => !kept)).toBe(true);
  });
});

describe("faults", () => {
  it("resumes after a dead worker, and says so", async () => {
    const { lab, state, workers, until } = await readyLab();
    const reached = lab.runTo(40, 20);
    await until(({ head }) => head > 14);
    workers[0].kill();
    expect(await reached).toBe(true);
    expect(texts(state)).toMatch(/worker stopped.*checkpoint at step 1\d/);
    expect(curve(lab, 0)).toEqual(plain);
  });

  it("goes on with WASM after a lost device", async () => {
    const { lab, state, workers } = await readyLab();
    await lab.runTo(15);
    workers[0].error = Object.assign(new Error("lost"), { name: "DeviceLostError" });
    await lab.runTo(40);
    expect(texts(state)).toMatch(/GPU device was lost/);
    expect(state().backend.name).toBe("wasm");
    expect(curve(lab, 0)).toEqual(plain);
  });

  it("opens a run that was pinned to WebGPU where there is none, and says so", async () => {
    const { lab, state } = await readyLab();
    await lab.runTo(3);
    const stored = readRunFile(writeRunFile(lab.coordinator.snapshot()));
    await lab.coordinator.resume({
      ...stored,
      backend: "webgpu",
      experiment: { ...stored.experiment, backend: "webgpu" },
    });
    expect(state()).toMatchObject({ head: 3, backend: { name: "wasm" } });
    expect(texts(state)).toMatch(/began on webgpu.*close, not exact/);
  });

  it("stops at any other error, and can try again", async () => {
    const { lab, state, workers } = await readyLab();
    await lab.runTo(15);
    workers[0].error = new Error("Out of memory.");
    expect(await lab.runTo(40)).toBe(false);
    expect(state()).toMatchObject({
      status: "failed",
      cursor: 15,
      fault: { text: expect.stringMatching(/Out of memory/) },
    });
    lab.recover();
    await lab.runTo(40);
    expect(curve(lab, 0)).toEqual(plain);
  });

  it("pauses a diverging run, and takes it back to before the cause", async () => {
    const { lab, state } = await readyLab();
    await lab.runTo(12);
    lab.set({ learningRate: 5 });
    expect(await lab.runTo(200)).toBe(false);
    expect(state()).toMatchObject({ status: "diverged", fault: { goodStep: 12 } });
    expect((await lab.view("policy", 0)).step).toBe(state().head);
    expect(lab.set({ learningRate: 0.01 })).toBe(false);
    lab.recover();
    expect(state()).toMatchObject({ status: "paused", head: 12, cursor: 12, fault: undefined });
    await lab.runTo(40);
    expect(curve(lab, 0)).toEqual(plain);
  });

  it("ends where an early-stop rule fires", async () => {
    const { lab, state } = await readyLab({
      overrides: { earlyStop: true, outOfReach: 1, "filter.enabled": true },
    });
    expect(await lab.runTo(200)).toBe(false);
    expect(state().status).toBe("stopped");
    expect(state().progress[0].notices.at(-1).step).toBe(state().head);
  });

  it("resets a stored run, and one on other seeds, to the arms that it began with", async () => {
    const source = await readyLab();
    source.lab.fork({ klCoef: 0.1 });
    await source.lab.runTo(2);
    source.lab.fork({ entropyCoef: 0 });
    const link = source.state().experiment;
    source.lab.begin(link);
    await source.lab.runTo(3);
    source.lab.fork({ "filter.enabled": true });
    const stored = readRunFile(writeRunFile(source.lab.coordinator.snapshot()));
    const { lab, state } = await readyLab();
    await lab.coordinator.resume(stored);
    lab.setSeed(2);
    lab.reset();
    expect(state().experiment.arms).toEqual(link.arms);
    // An older file does not say, so those that left at step 0 stand for them.
    await lab.coordinator.resume({ ...stored, opening: undefined });
    lab.reset();
    expect(state().experiment.arms).toEqual(link.arms.slice(0, 2));
  });

  it("resumes a run file, and keeps the open run if the file's base policy is another", async () => {
    const source = await readyLab();
    await source.lab.runTo(16);
    const stored = readRunFile(writeRunFile(source.lab.coordinator.snapshot()));
    const { lab, state, workers } = await readyLab({ seed: 9 });
    await expect(
      lab.coordinator.resume({ ...stored, origin: { ...stored.origin, baseHash: "0" } }),
    ).rejects.toThrow(/base policy/);
    expect(state().experiment.seed).toBe(9);
    expect(workers.map(({ alive }) => alive)).toEqual([true, false]);
    await lab.coordinator.resume(stored);
    expect(state()).toMatchObject({ cursor: 16, status: "paused" });
    expect(await lab.view("policy", 0, 3)).toEqual(await source.lab.view("policy", 0, 3));
    await lab.runTo(40);
    expect(curve(lab, 0)).toEqual(plain);
  });
});
