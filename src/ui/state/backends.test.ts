import { describe, expect, it, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { RunBackend } from "./backends";
import { watchBackend } from "./backendWatch";
import { presetExperiment } from "./experiments";
import { readyLab } from "./testing";

/** A worker that starts this backend whatever it is asked for. */
const starting = (name, more = {}) =>
  vi.fn(async () => ({ backend: { name, reason: "Because.", ...more } }) as never);

describe("a run's workers", () => {
  it("all take the backend of the first", async () => {
    const [run, later] = [new RunBackend("auto"), starting("webgpu")];
    await Promise.all([run.open(starting("webgpu")), run.open(later)]);
    expect(later).toHaveBeenCalledWith("webgpu", {});
    expect(run.moves).toBe(0);
  });

  it("all leave WebGPU, with a notice, when a later one cannot have it", async () => {
    const run = new RunBackend("auto");
    await run.open(starting("webgpu"));
    await run.open(starting("wasm", { fellBack: true }));
    expect(run).toMatchObject({ moves: 1, info: { name: "wasm", fellBack: true } });
  });

  it("move once, however many lose their device", async () => {
    const run = new RunBackend("webgpu");
    await run.open(starting("webgpu"));
    run.loseDevice();
    run.loseDevice();
    expect(run).toMatchObject({ moves: 1, info: { name: "wasm" } });
  });
});

describe("the watch", () => {
  async function watched(webgpuMs, later = {}, backend: object = { untimed: true }) {
    const store = createStore(() => ({
      experiment: presetExperiment("template-collapse"),
      head: -1,
      status: "ready",
    }));
    const lab = { store, say: vi.fn(), coordinator: { restart: vi.fn() } };
    const time = vi.fn(async () => ({ device: "card", wasmMs: 9, webgpuMs }));
    watchBackend(lab as never, time);
    store.setState({ backend: { name: "wasm", reason: "Because.", ...backend } } as never);
    expect(time).not.toHaveBeenCalled();
    store.setState({ head: 0 });
    store.setState(later);
    await new Promise(setImmediate);
    return {
      restarts: lab.coordinator.restart.mock.calls.length,
      said: lab.say.mock.calls.join(),
      trials: time.mock.calls.length,
    };
  }

  it("moves a run that has not begun to a faster WebGPU", async () => {
    expect(await watched(3)).toEqual({ trials: 1, restarts: 1, said: "" });
  });

  it("leaves a run that has begun where it is, and says so", async () => {
    expect(await watched(3, { head: 7 })).toMatchObject({
      restarts: 0,
      said: expect.stringContaining("3.0 ms a step, against 9.0 ms a step on WASM. This run stays"),
    });
  });

  it("does nothing where WASM is faster, and times a workload once", async () => {
    expect(await watched(30, { backend: { name: "wasm", untimed: true } })).toEqual({
      trials: 1,
      restarts: 0,
      said: "",
    });
  });

  it("gives notice of a fallback, once", async () => {
    expect(await watched(3, { head: 7 }, { fellBack: true })).toEqual({
      trials: 0,
      restarts: 0,
      said: "This run cannot use WebGPU. Because.",
    });
  });
});

it("keeps the run when the chosen backend is missing, or is the one that it trains on", async () => {
  const { lab, state } = await readyLab();
  await lab.runTo(2);
  const { runId } = state();
  await lab.setBackend("webgpu");
  expect(state()).toMatchObject({ runId, head: 2, experiment: { backend: "auto" } });
  expect(state().messages.at(-1).text).toContain("no WebGPU");
  await lab.setBackend("wasm");
  expect(state()).toMatchObject({ runId, head: 2, experiment: { backend: "wasm" } });
  await lab.setBackend("wasm-plain");
  expect(state()).toMatchObject({ head: -1, experiment: { backend: "wasm-plain" } });
});
