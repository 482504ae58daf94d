// What the gallery remembers. It outlives the dialog, so training goes on while that is closed.
import { create } from "zustand";
import { version } from "../../../package.json";
import { CLAIMS } from "../../../claims";
import type { Paper } from "../../analysis/claims/claim";
import {
  curvesFrom,
  jobOf,
  recordedFile,
  reuseOf,
  seedsOf,
  type Recorded,
  type Results,
} from "../../analysis/claims/runs";
import type { ClaimVerdict } from "../../analysis/claims/verdict";
import type { Variant } from "../../analysis/papers/changes";
import type { StepReport } from "../../schema/messages/report";
import { lab } from "../state";
import { useScreen } from "../state/screen";
import { runJobs, type Progress } from "../experiments/pool";
import { LINKED_CLAIM } from "./link";

const REDRAW_MS = 500;

/** A claim trained in this tab. Only a finished one may be judged. */
export interface Live {
  readonly status: "running" | "finished" | "stopped";
  readonly variant: Variant;
  readonly results: Results;
  /** Whether any run has come as far as its second point. */
  readonly hasCurves: boolean;
  readonly progress?: Progress;
  /** Why it stopped, if the user did not ask. */
  readonly problem?: string;
}

interface Gallery {
  readonly recorded?: Recorded;
  /** Why the recorded results could not be loaded. */
  readonly problem?: string;
  /** The id of the open claim. */
  readonly shown?: string;
  /** Which of our runs stands beside Fig. 5 on the front page. */
  readonly headline?: string;
  readonly layout: "beside" | "over";
  readonly paper: Paper | "all";
  readonly verdict: ClaimVerdict | "all";
  /** By claim. */
  readonly live: Readonly<Record<string, Live>>;
}

export const useGallery = create<Gallery>(() => ({
  shown: LINKED_CLAIM,
  layout: "beside",
  paper: "all",
  verdict: "all",
  live: {},
}));

export async function loadRecorded(): Promise<void> {
  if (useGallery.getState().recorded) return;
  useGallery.setState({ problem: undefined });
  try {
    const entries = CLAIMS.map(async ({ id }) => {
      const response = await fetch(recordedFile(id));
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      return [id, await response.json()];
    });
    useGallery.setState({ recorded: Object.fromEntries(await Promise.all(entries)) });
  } catch (error) {
    useGallery.setState({ problem: (error as Error).message });
  }
}

let training: AbortController | undefined;

export function stopLive(): void {
  training?.abort();
}

/** Trains a claim on every core, seed by seed. One claim trains at a time, so it stops any other. */
export async function runLive(variant: Variant): Promise<void> {
  const { claim } = variant;
  const seeds = seedsOf(claim);
  stopLive();
  lab.pause();
  const stopper = (training = new AbortController());
  const runs = seeds.flatMap((seed) => Object.keys(claim.arms).map((arm) => ({ arm, seed })));
  const reports = runs.map((): readonly StepReport[] => []);
  let progress: Progress | undefined;
  let problem: string | undefined;

  function show(status: Live["status"]): void {
    const curves = curvesFrom(claim, (arm) => reports.filter((_, index) => runs[index].arm === arm));
    const hasCurves = reports.some(
      ({ length }, index) => length > claim.setup.every / reuseOf(claim, runs[index].arm),
    );
    const latest = { status, variant, results: { version, seeds, curves }, hasCurves, progress, problem };
    useGallery.setState(({ live }) => ({ live: { ...live, [claim.id]: latest } }));
  }

  show("running");
  const timer = setInterval(() => show("running"), REDRAW_MS);
  const awake = navigator.wakeLock?.request("screen").catch(() => undefined);
  await runJobs(
    runs.map(({ arm, seed }) => jobOf(claim, arm, seed)),
    {
      signal: stopper.signal,
      onProgress: (latest) => (progress = latest),
      onReports: (index, soFar) => (reports[index] = soFar),
      onResult(index, result) {
        reports[index] = result.reports;
        if (result.error?.kind !== "failed") return;
        problem = `The run of ${runs[index].arm} on seed ${runs[index].seed} failed. ${result.error.message}`;
        stopper.abort();
      },
    },
  );
  clearInterval(timer);
  void awake?.then((lock) => lock?.release());
  show(stopper.signal.aborted ? "stopped" : "finished");
  if (useScreen.getState().dialog === "gallery") return;
  if (problem) lab.say(problem, "error");
  else if (!stopper.signal.aborted) lab.say("The reproduction has finished. It is under Research.");
}
