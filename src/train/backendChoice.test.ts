import { describe, expect, it } from "vitest";
import type { GpuFinding } from "../model/webgpu/start";
import { InputError } from "../schema/errors";
import { startBackend } from "./backend";
import { decideBackend } from "./backendChoice";

const checked = (difference: number, stepMs: number): GpuFinding => ({
  kind: "started",
  software: false,
  check: { difference, stepMs },
});

const CANNOT_START: [GpuFinding, string][] = [
  [{ kind: "node" }, "the command line has no WebGPU"],
  [{ kind: "insecure" }, "HTTPS or from localhost"],
  [{ kind: "unsupported" }, "this browser does not offer WebGPU"],
  [{ kind: "no-adapter" }, "found no graphics card"],
  [{ kind: "timed-out", seconds: 5 }, "not ready within 5 seconds"],
  [{ kind: "failed", message: "Out of memory.\n - While calling" }, "failed to start (Out of memory)"],
];

describe("auto", () => {
  it("takes WebGPU where the check finds it right and quick", () => {
    expect(decideBackend("auto", checked(1e-4, 100))).toEqual({
      name: "webgpu",
      reason: expect.stringContaining("right and quick"),
    });
  });

  it.each([
    ...CANNOT_START,
    [{ kind: "software" }, "emulated in software"],
    [checked(0.02, 5), "wrong numbers"],
    [checked(NaN, 5), "wrong numbers"],
    [checked(1e-6, 240.4), "too slow to watch in a start-up check (240 ms a step)"],
  ])("takes WASM on %j, and says why", (finding, why) => {
    expect(decideBackend("auto", finding)).toEqual({ name: "wasm", reason: expect.stringContaining(why) });
  });
});

describe("WebGPU by name", () => {
  it("runs on any adapter, and warns of a software one", () => {
    expect(decideBackend("webgpu", { kind: "started", software: false })).toEqual({
      name: "webgpu",
      reason: "You chose WebGPU.",
    });
    expect(decideBackend("webgpu", { kind: "started", software: true })).toEqual({
      name: "webgpu",
      reason: expect.stringContaining("emulated in software"),
    });
  });

  it.each(CANNOT_START)("is refused in one line on %j", (finding, why) => {
    const decide = () => decideBackend("webgpu", finding);
    expect(decide).toThrow(InputError);
    expect(decide).toThrow(why);
    expect(decide).toThrow(/^[^\n]+$/);
  });
});

describe("under Node", () => {
  it("auto is WASM", async () => {
    expect(await startBackend("auto")).toEqual({
      name: "wasm",
      reason: expect.stringContaining("command line"),
    });
  });

  it("WebGPU points to the page", async () => {
    await expect(startBackend("webgpu")).rejects.toThrow(/collapse-lab serve.*in the page/);
  });
});
