import { useEffect, useMemo } from "react";
import { createStore, useStore } from "zustand";
import { standingOf } from "../../sweeps/results/notes";
import type { Spawn } from "../../sweeps/results/schedule";
import { differences } from "../../config";
import { inScreenWords } from "../../config/screenWords";
import { tried } from "../../config/errors";
import { cleanName } from "../../formats/experiment";
import { presetConfig } from "../../config/presets";
import type { Plan, Seeds, SweepArm } from "../../sweeps/plan/runs";
import { measuringAt, type JobMessage, type JobRequest } from "../../messages/job";
import { pluginSources } from "../../config/plugins/use";
import { lab, pageRegistry } from "../state";
import { BROWSER, uniqueId } from "../state/platform";
import { closeDialog, useScreen } from "../state/screen";
import { Task } from "../state/task";
import { RunSet, useSets, type SetState } from "./runSet";

const spawn: Spawn = (onMessage, onDeath) => {
  const name = `sweep-${uniqueId()}`;
  const worker = new Worker(new URL("../../worker/sweep.ts", import.meta.url), { type: "module", name });
  worker.addEventListener("message", ({ data }: MessageEvent<JobMessage | "locked">) => {
    if (data === "locked") void navigator.locks.request(name, () => onDeath("it stopped without a word."));
    else onMessage(data);
  });
  worker.addEventListener("error", ({ message }) => onDeath(message ?? "it could not be loaded."));
  const host = { baseUrl: BROWSER.baseUrl(), environments: pluginSources(pageRegistry()) };
  return {
    post: (job) => worker.postMessage({ job, ...host } satisfies JobRequest),
    terminate: () => worker.terminate(),
  };
};

const task = new Task();

export async function pauseSet(): Promise<void> {
  task.stop();
  await useSets.getState().training?.over;
}

/** Pauses the lab and any other set. It says when this one has ended, if its dialog is closed by then. */
export async function trainSet(set: RunSet, title: string): Promise<void> {
  if (useSets.getState().training?.id === set.id) return;
  const { dialog } = useScreen.getState();
  const paused = pauseSet();
  lab.pause();
  const over = task.run(async (signal) => {
    await paused;
    await set.train(spawn, signal);
    if (signal.aborted || useScreen.getState().dialog === dialog) return;
    const whole = standingOf(set.plan, set.state.getState().digests ?? []) === "Finished";
    const end = whole ? "finished" : "ended, but some runs broke off";
    lab.say(`“${title}” has ${end}. It is under Research.`, whole ? "info" : "error");
  });
  useSets.setState({ training: { id: set.id, title, over } });
  await over;
  if (!task.running) useSets.setState({ training: undefined });
}

const NO_SET = createStore<SetState>(() => ({}));

/** The set of a plan as it stands, with the curves of the metrics that are `drawn`. */
export function useRunSet<Of extends Seeds>(
  plan: Plan<Of> | undefined,
  drawn: readonly string[],
): SetState & { set?: RunSet<Of> } {
  const fresh = useMemo(() => plan && RunSet.of(plan), [plan]);
  const set = useSets(({ trained }) => (fresh && (trained[fresh.id] as RunSet<Of> | undefined)) ?? fresh);
  const isSaved = useSets(({ saved }) => saved.some(({ id }) => id === set?.id));
  useEffect(() => void set?.read(drawn), [set, drawn, isSaved]);
  return { set, ...useStore(set?.state ?? NO_SET) };
}

/** What a form describes, or why that cannot run. */
export function checked<Value>(make: () => Value): { value?: Value; refusal?: string } {
  const { value, refusal } = tried(make);
  return { value, refusal: refusal && inScreenWords(refusal, pageRegistry()) };
}

/**
 * Trains one run again in the lab, on the same backend and with the same measurements, so that it gives the same
 * numbers, and pauses at `step`. Gives whether the lab took it.
 */
export function openInLab(arm: SweepArm, seed: number, title: string, step = arm.steps): boolean {
  const { name, preset, config } = arm;
  const changes = measuringAt(arm, arm.steps).sort((a, b) => a.step - b.step);
  // It keeps its name in the lab for as long as it keeps these settings.
  const own = differences(presetConfig(preset), config).filter((path) => !path.startsWith("metrics."));
  const alias = {
    name: cleanName(name),
    settings: Object.fromEntries(own.map((path) => [path, config[path]])),
  };
  const opened = lab.load({
    title: cleanName(title),
    preset,
    config,
    seed,
    seeds: 1,
    arms: [{ id: 0, name: alias.name, alias, colour: 0, changes }],
    backend: "wasm",
    locked: [],
    questions: [],
  });
  if (!opened) return false;
  closeDialog();
  void lab.runTo(step, "max");
  return true;
}
