import { useStore } from "zustand";
import { isSettled } from "../../analysis/sweep/record";
import { cleanName, NO_ANSWERS } from "../../schema/experiment";
import { runName, type Plan, type SweepRun } from "../../schema/sweepPlan";
import { lab } from "../lab";
import { closeDialog, useScreen } from "../screen/view";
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
    `The sweep has ${whole ? "finished" : "ended, but not every run has a result"}. It is under Research.`,
    whole ? "info" : "error",
  );
}

/** Trains one run again in the lab, on the same backend, so that it passes through the same states. */
export function openInLab(plan: Plan, run: SweepRun): void {
  const { name, config, changes } = plan.arms[run.arm];
  lab.engine.begin(
    {
      title: cleanName(runName(plan, run)),
      preset: plan.sweep.preset,
      config,
      seed: run.seed,
      seeds: 1,
      arms: [{ id: 0, name: cleanName(name), colour: 0, changes }],
      backend: "wasm",
      locked: [],
      questions: [],
    },
    NO_ANSWERS,
  );
  closeDialog();
  void lab.runTo(plan.sweep.steps, "max");
}
