import { useStore } from "zustand";
import { isSettled } from "../../analysis/sweep/record";
import { cleanName } from "../../schema/formats/experiment";
import { isComparison } from "../../schema/sweeps/study";
import { measuringAt } from "../../schema/sweeps/sweep";
import { runName, type Plan, type SweepRun } from "../../schema/sweeps/runs";
import { lab } from "../state";
import { closeDialog, useScreen } from "../state/screen";
import { runJobs } from "./pool";
import { Sweeper, type SweepState } from "./sweeper";

/** The page's one sweeper. It outlives the dialog. */
export const sweeper: Sweeper = new Sweeper(runJobs);

export function useSweep<Slice>(selector: (state: SweepState) => Slice): Slice {
  return useStore(sweeper.store, selector);
}

/** Gives the open sweep every core, and says when it has ended if the dialog is closed by then. */
export async function resumeSweep(): Promise<void> {
  lab.pause();
  const awake = navigator.wakeLock?.request("screen").catch(() => undefined);
  await sweeper.resume();
  void awake?.then((lock) => lock?.release());
  if (useScreen.getState().dialog === "sweep") return;
  const { plan, digests } = sweeper.store.getState();
  const whole = digests.filter(isSettled).length === plan?.runs.length;
  lab.say(
    `The ${isComparison(plan?.sweep) ? "comparison" : "sweep"} has ${whole ? "finished" : "ended, but not every run has a result"}. It is under Research.`,
    whole ? "info" : "error",
  );
}

/** Trains one run again in the lab, on the same backend and with the same measurements, so that it ends on the same numbers. */
export function openInLab(plan: Plan, run: SweepRun): void {
  const { name, preset, config, steps } = plan.arms[run.arm];
  const changes = measuringAt(plan.arms[run.arm], steps);
  lab.begin({
    title: cleanName(runName(plan, run)),
    preset,
    config,
    seed: run.seed,
    seeds: 1,
    arms: [{ id: 0, name: cleanName(name), colour: 0, changes: changes.sort((a, b) => a.step - b.step) }],
    backend: "wasm",
    locked: [],
    questions: [],
  });
  closeDialog();
  void lab.runTo(steps, "max");
}
