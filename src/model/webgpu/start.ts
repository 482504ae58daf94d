// This is the only file of the folder that is loaded before WebGPU is known to be wanted.
import type { PolicyFactory, PolicyShape } from "../policy";

/** WebGPU cannot be used. The message says why, as a clause. It is `unfit` if it started but cannot run the policy. */
export class NoGpuError extends Error {
  constructor(
    readonly kind: "absent" | "late" | "failed" | "unfit",
    why: string,
  ) {
    super(why);
  }
}

export interface Graphics {
  readonly adapter: GPUAdapter;
  /** Tells this adapter in this browser from any other. */
  readonly device: string;
  readonly software: boolean;
}

type AdapterFacts = Partial<
  Record<"vendor" | "architecture" | "device" | "description", string> & { isFallbackAdapter: boolean }
>;

const namesOf = (info: AdapterFacts): string =>
  [info.vendor, info.architecture, info.device, info.description].join(" ");

/** Whether an adapter is the processor standing in for a graphics card. Not all of those are marked as such. */
export function isSoftware(info: AdapterFacts): boolean {
  const emulators = /swiftshader|llvmpipe|lavapipe|softpipe|software|basic render|\bwarp\b/i;
  return info.isFallbackAdapter || emulators.test(namesOf(info));
}

/** Waits for `work` until the deadline. Whatever goes wrong becomes a `NoGpuError`. */
function inTime<T>(deadline: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const expire = (): void => reject(new NoGpuError("late", "WebGPU was not ready in time"));
    if (deadline.aborted) expire();
    deadline.addEventListener("abort", expire);
    work.then(resolve, (error: Error) => {
      const why = `WebGPU failed to start (${error.message.split("\n")[0].replace(/\.$/, "")})`;
      reject(error instanceof NoGpuError ? error : new NoGpuError("failed", why));
    });
  });
}

export async function findGraphics(deadline: AbortSignal): Promise<Graphics> {
  if (globalThis.isSecureContext === false)
    throw new NoGpuError("absent", "browsers offer WebGPU only to pages served over HTTPS or from localhost");
  if (!globalThis.navigator?.gpu) throw new NoGpuError("absent", "this browser does not offer WebGPU");
  const adapter = await inTime(
    deadline,
    navigator.gpu.requestAdapter({ powerPreference: "high-performance" }),
  );
  if (!adapter) throw new NoGpuError("absent", "WebGPU found no graphics card that it can use");
  const info = adapter.info ?? {};
  // Older browsers keep the fallback flag on the adapter itself.
  const software = isSoftware(info) || isSoftware(adapter as AdapterFacts);
  return { adapter, device: `${namesOf(info)} ${navigator.userAgent ?? ""}`, software };
}

async function checked(
  compare: (check: typeof import("./check")) => Promise<Record<string, number>>,
): Promise<void> {
  const check = await import("./check");
  if (!check.agree(await compare(check))) throw new NoGpuError("unfit", check.DISAGREEMENT);
}

/** A language model opens a device of its own, so this only compares a tiny one with WASM. */
export function checkLanguageModel(deadline: AbortSignal): Promise<void> {
  return inTime(
    deadline,
    checked((check) => check.languageDifferences()),
  );
}

/** The time of a language model's token on each backend. WASM goes first, so that a late card cannot slow it. */
export async function timeLanguageModel(patienceMs: number): Promise<Record<"wasmMs" | "webgpuMs", number>> {
  const { msAToken } = await import("../lm/trial");
  const wasmMs = await msAToken("wasm");
  return { wasmMs, webgpuMs: await inTime(AbortSignal.timeout(patienceMs), msAToken("webgpu")) };
}

/**
 * Makes WebGPU the active backend, with the shaders of these shapes compiled. With `check`, it first compares
 * all that their policies compute with WASM. After a `NoGpuError`, another backend has to be started.
 */
export async function startWebGpu(
  { adapter }: Graphics,
  shapes: readonly PolicyShape[],
  { deadline, check }: { deadline: AbortSignal; check: boolean },
): Promise<PolicyFactory> {
  const { activateGpu, limitPassedBy, openGpu } = await inTime(deadline, import("./backend"));
  const limit = shapes.map(limitPassedBy).find(Boolean);
  if (limit) throw new NoGpuError("unfit", limit);

  const opening = openGpu(adapter, shapes);
  const close = (): void =>
    void opening.then(
      (gpu) => gpu.dispose(),
      () => undefined,
    );
  deadline.addEventListener("abort", close);
  try {
    const factory = await activateGpu(await inTime(deadline, opening));
    for (const shape of check ? shapes : []) {
      // The check switches backends, so it must not be left running. At the deadline, closing the device ends it.
      const checking = checked((check) => check.differencesFromWasm(factory, shape));
      await inTime(deadline, checking).finally(() => Promise.allSettled([checking]));
    }
    return factory;
  } catch (error) {
    close();
    throw error;
  } finally {
    deadline.removeEventListener("abort", close);
  }
}
