import * as tf from "@tensorflow/tfjs-core";
import type { Engine } from "../engine";
import type { CheckResult } from "./check";
import type { Gpu } from "./gpu";

// This is the only file of the folder that is loaded before WebGPU is known to be wanted.

/** What came of trying to start WebGPU. */
export type GpuFinding =
  | { readonly kind: "node" | "insecure" | "unsupported" | "no-adapter" | "software" }
  | { readonly kind: "timed-out"; readonly seconds: number }
  | { readonly kind: "failed"; readonly message: string }
  | { readonly kind: "started"; readonly software: boolean; readonly check?: CheckResult };

export interface GpuAttempt {
  readonly finding: GpuFinding;
  /** Where WebGPU started, and so is now the active backend. */
  readonly engine?: Engine;
  /** Frees the device, if there is one. */
  close(): void;
}

type AdapterFacts = Partial<
  Record<"vendor" | "architecture" | "device" | "description", string> & { isFallbackAdapter: boolean }
>;

/** Whether an adapter is the processor standing in for a graphics card. Not all of those are marked as such. */
export function isSoftware({
  isFallbackAdapter,
  vendor,
  architecture,
  device,
  description,
}: AdapterFacts): boolean {
  const names = [vendor, architecture, device, description].join(" ");
  return (
    isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|softpipe|software|basic render|\bwarp\b/i.test(names)
  );
}

/** Starts WebGPU within a time limit. A `cautious` attempt stops at a software adapter, and runs the start-up check. */
export async function attemptWebGpu(
  cautious: boolean,
  seconds: number,
  wasmUrl?: string,
): Promise<GpuAttempt> {
  let gpu: Gpu | undefined;
  let expired = false;
  const close = (): void => gpu?.close("It was given up.");
  let timer: ReturnType<typeof setTimeout> | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      expired = true;
      close();
      reject(new Error("Out of time."));
    }, 1000 * seconds);
  });
  deadline.catch(() => undefined);
  const inTime = <T>(work: Promise<T>): Promise<T> => Promise.race([deadline, work]);

  try {
    if (tf.env().getBool("IS_NODE")) return { finding: { kind: "node" }, close };
    if (!navigator.gpu) return { finding: { kind: isSecureContext ? "unsupported" : "insecure" }, close };
    const adapter = await inTime(navigator.gpu.requestAdapter({ powerPreference: "high-performance" }));
    if (!adapter) return { finding: { kind: "no-adapter" }, close };
    // Older browsers keep the fallback flag on the adapter itself.
    const software = isSoftware(adapter.info ?? {}) || isSoftware(adapter as AdapterFacts);
    if (software && cautious) return { finding: { kind: "software" }, close };

    const [{ openGpu, activateGpu }, { checkEngine }] = await inTime(
      Promise.all([import("./engine"), import("./check")]),
    );
    const opening = openGpu(adapter).then((opened) => {
      gpu = opened;
      if (expired) close();
      return opened;
    });
    const engine = await activateGpu(await inTime(opening));
    // The check switches backends, so it must not be left running. At the deadline, closing the device ends it.
    const check = cautious ? await checkEngine(engine, wasmUrl) : undefined;
    return { finding: { kind: "started", software, check }, engine, close };
  } catch (error) {
    close();
    const message = (error as Error).message;
    return { finding: expired ? { kind: "timed-out", seconds } : { kind: "failed", message }, close };
  } finally {
    clearTimeout(timer);
  }
}
