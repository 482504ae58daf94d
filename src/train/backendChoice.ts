import type { GpuFinding } from "../model/webgpu/start";
import { InputError } from "../schema/errors";
import type { BackendInfo } from "../schema/report";

/** Rounding makes a sound GPU differ from WASM by far less than this, and a faulty one by far more. */
const MAX_DIFFERENCE = 0.01;
/** With the environment and the metrics on top, this still leaves five steps a second. */
const MAX_STEP_MS = 100;

/** Why WebGPU should not run, as a clause, if there is a reason. */
function objection(finding: GpuFinding): string | undefined {
  switch (finding.kind) {
    case "node":
      return "the command line has no WebGPU";
    case "insecure":
      return "browsers offer WebGPU only to pages served over HTTPS or from localhost";
    case "unsupported":
      return "this browser does not offer WebGPU";
    case "no-adapter":
      return "the browser found no graphics card that it can use";
    case "software":
      return "WebGPU is only emulated in software here, which is far slower";
    case "timed-out":
      return `WebGPU was not ready within ${finding.seconds} seconds`;
    case "failed":
      return `WebGPU failed to start (${finding.message.split("\n")[0].replace(/\.$/, "")})`;
    case "started": {
      if (!finding.check) return undefined;
      const { difference, stepMs } = finding.check;
      if (!(difference <= MAX_DIFFERENCE)) return "the graphics card gave wrong numbers in a start-up check";
      if (stepMs <= MAX_STEP_MS) return undefined;
      return `the graphics card was too slow to watch in a start-up check (${Math.round(stepMs)} ms a step)`;
    }
  }
}

/** Which backend runs and why. Throws where WebGPU was asked for by name and cannot run. */
export function decideBackend(choice: "auto" | "webgpu", finding: GpuFinding): BackendInfo {
  const why = objection(finding);
  if (choice === "auto") {
    return why
      ? { name: "wasm", reason: `It runs on the processor, since ${why}.` }
      : {
          name: "webgpu",
          reason: "It runs on the graphics card, which a start-up check found right and quick.",
        };
  }
  if (why) {
    const remedy = finding.kind === "node" ? "Use --backend wasm, or run `collapse-lab serve` and choose WebGPU in the page." : "Choose WASM instead."; // prettier-ignore
    throw new InputError(`WebGPU was chosen, but ${why}. ${remedy}`);
  }
  const emulated = finding.kind === "started" && finding.software;
  return {
    name: "webgpu",
    reason: `You chose WebGPU.${emulated ? " It is emulated in software here, so WASM would be far faster." : ""}`,
  };
}
