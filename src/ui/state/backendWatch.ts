import { favoursWebGpu, stepTime, workloadOf, type StartedBackend } from "../../messages/backend";
import type { Config } from "../../config";
import { runTrial } from "./backendTrials";
import type { Lab } from "./createLab";

/** Tells the user of a fallback from WebGPU, and gets `auto` the trials that it lacks. */
export function watchBackend(lab: Lab, time = runTrial): void {
  /** Once a visit is enough, whatever came of it. */
  const tried = new Set<string>();

  async function tryBoth(config: Config): Promise<void> {
    const workload = workloadOf(config);
    if (tried.has(workload)) return;
    tried.add(workload);
    const trial = await time(config);
    const { experiment, backend, head, status } = lab.store.getState();
    const concerned = experiment.backend === "auto" && workloadOf(experiment.config) === workload;
    if (!trial || !favoursWebGpu(trial) || !concerned || backend?.name === "webgpu") return;
    // A run that has begun keeps its backend, since its replays and forks are exact only there.
    if (head === 0 && status === "ready" && !experiment.lesson) return lab.coordinator.restart(experiment);
    const times = `${stepTime(trial.webgpuMs!)}, against ${stepTime(trial.wasmMs)} on WASM`;
    lab.say(`WebGPU is faster here: ${times}. This run stays on WASM, and the next will take WebGPU.`);
  }

  let seen: StartedBackend | undefined;
  lab.store.subscribe(({ backend, experiment, head }) => {
    // Only after the first step, which a trial must not compete with.
    if (!backend || backend === seen || head < 0) return;
    seen = backend;
    if (seen.fellBack) lab.say(`This run cannot use WebGPU. ${seen.reason}`);
    if (seen.untimed) void tryBoth(experiment.config);
  });
}
