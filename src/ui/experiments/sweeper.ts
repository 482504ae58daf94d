import { createStore, type StoreApi } from "zustand/vanilla";
import { defaultMetrics, drawnMetrics, type StudyResults } from "../../analysis/sweep/outputs";
import type { Progress } from "../../analysis/sweep/progress";
import {
  aligned,
  digestOf,
  isSettled,
  recordOf,
  type Digest,
  type Digests,
} from "../../analysis/sweep/record";
import type { PoolOptions } from "../../analysis/sweep/schedule";
import { oneAtATime } from "../../schema/messages";
import { opening } from "../../schema/formats/parseExperiment";
import type { StepReport } from "../../schema/messages/report";
import { isComparison, parseStudy, planOf, type Study } from "../../schema/sweeps/study";
import type { Job } from "../../schema/sweeps/sweep";
import { checkModules } from "../../schema/sweeps/modules";
import { jobOf, type Plan } from "../../schema/sweeps/runs";
import { describeStorageError } from "../state/storage/autosave";
import { idOf, Shelf, type SavedSweep } from "./shelf";

const REDRAW_EVERY_MS = 500;

export interface SweepState {
  readonly saved: readonly (SavedSweep & { readonly ended: number })[];
  /** The open sweep or comparison. */
  readonly plan?: Plan<Study>;
  /** Those of the runs in hand too. */
  readonly digests: Digests;
  /** The metrics that were chosen for its figures. */
  readonly metrics: readonly string[];
  readonly running: boolean;
  readonly secondsLeft?: Progress["secondsLeft"];
  readonly problem?: string;
}

/** Keeps other tabs off a sweep, so that no run is trained twice. Plain http has no locks. */
function alone(id: string, work: () => Promise<void>): Promise<void> {
  if (!navigator.locks) return work();
  return navigator.locks.request(`sweep:${id}`, { ifAvailable: true }, (lock) => {
    if (!lock) throw new Error("This sweep is running in another tab.");
    return work();
  });
}

/** Trains one sweep at a time and stores each run as it ends. No action rejects: a fault goes into `problem`. */
export class Sweeper {
  readonly store: StoreApi<SweepState> = createStore<SweepState>(() => ({
    saved: [],
    digests: [],
    metrics: [],
    running: false,
  }));
  private readonly shelf = new Shelf((error) =>
    this.store.setState({
      problem: `${describeStorageError(error)}. Download the results before you close this tab.`,
    }),
  );
  private readonly inTurn = oneAtATime();
  private readonly inHand = new Map<number, readonly StepReport[]>();
  private ended: Digest[] = [];
  /** The metrics whose curves the digests hold. */
  private drawn: readonly string[] = [];
  private training?: { readonly stopper: AbortController; readonly over: Promise<void> };

  constructor(private readonly runJobs: (jobs: readonly Job[], options: PoolOptions) => Promise<void>) {}

  /** Reads the list of saved sweeps, and opens the last used if none is open. */
  async restore(): Promise<void> {
    await this.list();
    const { plan, saved } = this.store.getState();
    if (!plan && saved.length > 0) await this.open(saved[0].sweep);
  }

  /** Pauses the open sweep, and shows this one with whatever runs it already has. Gives whether it could. */
  open(sweep: Study): Promise<boolean> {
    return this.attempt(async () => {
      const plan = opening("This sweep", () => planOf(parseStudy(sweep)));
      await this.pause();
      await this.shelf.touch(plan.sweep);
      const { plan: before, metrics } = this.store.getState();
      const alike = before && isComparison(before.sweep) === isComparison(sweep);
      await this.inTurn(() => this.load(plan, alike ? metrics : defaultMetrics(sweep)));
      await this.list();
    });
  }

  /** Trains the open sweep's runs that have no result. Settles when they have ended, or at a pause. */
  resume(): Promise<void> {
    const { plan } = this.store.getState();
    if (plan && !this.training) {
      const stopper = new AbortController();
      this.store.setState({ running: true, secondsLeft: undefined });
      const over = this.attempt(() => alone(idOf(plan.sweep), () => this.train(plan, stopper.signal))).then(
        async () => {
          await this.list();
          this.training = undefined;
          this.inHand.clear();
          this.publish({ running: false });
        },
      );
      this.training = { stopper, over };
    }
    return this.training?.over ?? Promise.resolve();
  }

  /** Runs that have ended are kept. Those in hand begin again on `resume`. */
  async pause(): Promise<void> {
    this.training?.stopper.abort();
    await this.training?.over;
  }

  remove(id: string): Promise<boolean> {
    return this.attempt(async () => {
      const { plan } = this.store.getState();
      const isOpen = plan && idOf(plan.sweep) === id;
      if (isOpen) await this.pause();
      await alone(id, () => this.shelf.remove(id));
      if (isOpen) this.store.setState({ plan: undefined, digests: [] });
      await this.list();
    });
  }

  draw(metrics: readonly string[]): Promise<boolean> {
    return this.attempt(() => this.inTurn(() => this.load(this.store.getState().plan!, metrics)));
  }

  /** The open sweep's runs that have ended. */
  results(): StudyResults {
    const { plan, metrics } = this.store.getState();
    const id = idOf(plan!.sweep);
    return {
      plan: plan!,
      metrics,
      digests: aligned([...this.ended]),
      read: ({ index }) => this.shelf.load(id, index),
    };
  }

  private async train(plan: Plan<Study>, signal: AbortSignal): Promise<void> {
    checkModules(plan);
    // Another tab may have trained some since.
    await this.inTurn(() => this.load(plan));
    const waiting = plan.runs.filter(({ index }) => !isSettled(this.ended[index]));
    let secondsLeft: number | undefined;
    const redraw = setInterval(() => this.publish({ secondsLeft }), REDRAW_EVERY_MS);
    await this.runJobs(
      waiting.map((run) => jobOf(plan, run)),
      {
        signal,
        onReports: (place, reports) => this.inHand.set(waiting[place].index, reports),
        onResult: (place, result) =>
          this.inTurn(async () => {
            const [{ index }, record] = [waiting[place], recordOf(result)];
            await this.shelf.save(idOf(plan.sweep), index, record);
            this.ended[index] = digestOf(record, this.drawn);
            this.inHand.delete(index);
          }),
        onProgress: (progress) => (secondsLeft = progress.secondsLeft),
      },
    ).finally(() => clearInterval(redraw));
  }

  private async load(plan: Plan<Study>, metrics = this.store.getState().metrics): Promise<void> {
    const id = idOf(plan.sweep);
    const drawn = drawnMetrics(plan, metrics);
    const ended: Digest[] = [];
    for (const index of await this.shelf.indices(id))
      ended[index] = digestOf(await this.shelf.load(id, index), drawn);
    [this.ended, this.drawn] = [ended, drawn];
    this.publish({ plan, metrics });
  }

  private async list(): Promise<void> {
    const counted = (await this.shelf.list()).map(async (saved) => ({
      ...saved,
      ended: (await this.shelf.indices(saved.id)).length,
    }));
    this.store.setState({ saved: await Promise.all(counted) });
  }

  private publish(patch: Partial<SweepState>): void {
    const digests = [...this.ended];
    for (const [index, reports] of this.inHand)
      digests[index] = digestOf({ ...recordOf({ reports }, this.drawn), status: "running" }, this.drawn);
    this.store.setState({ ...patch, digests: aligned(digests) });
  }

  private async attempt(work: () => Promise<void>): Promise<boolean> {
    this.store.setState({ problem: undefined });
    try {
      await work();
      return true;
    } catch (error) {
      const problem =
        error instanceof DOMException ? `${describeStorageError(error)}.` : (error as Error).message;
      this.store.setState({ problem });
      return false;
    }
  }
}
