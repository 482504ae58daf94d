/** A set of runs in the page: a sweep, a comparison or a claim. All that is said of one follows from its own runs. */
import { create, createStore, type StoreApi } from "zustand";
import type { Progress } from "../../sweeps/results/progress";
import { digestOf, isSettled, recordOf, type Digest, type Digests } from "../../sweeps/results/record";
import { schedule, workersFor, type Spawn } from "../../sweeps/results/schedule";
import { readDigests, type RunStore, type StoredRecord } from "../../sweeps/results/stored";
import { oneAtATime } from "../../messages";
import type { StepReport } from "../../messages/report";
import { changedModel, checkModules } from "../../sweeps/plan/modules";
import { trainsLanguageModel, type Plan, type Seeds, type SweepRun } from "../../sweeps/plan/runs";
import { describeStorageError } from "../state/storage/autosave";
import { listShelf, runsOf, shelf, unshelve } from "./shelf";

const REDRAW_EVERY_MS = 500;

interface Sets {
  readonly saved: Awaited<ReturnType<typeof listShelf>>;
  /** Those that have trained in this tab, by id. They hold whatever the browser would not store. */
  readonly trained: Readonly<Record<string, RunSet | undefined>>;
  /** The one that has every core. It goes on while its dialog is closed. */
  readonly training?: { readonly id: string; readonly title: string; readonly over: Promise<void> };
}

export const useSets = create<Sets>(() => ({ saved: [], trained: {} }));

export async function listSets(): Promise<void> {
  useSets.setState({ saved: await listShelf().catch(() => []) });
}

export interface SetState extends Pick<Progress, "secondsLeft"> {
  /** Those of the runs in hand too. Absent until the stored ones have been read. */
  readonly digests?: Digests;
  readonly running?: boolean;
  readonly problem?: string;
}

/** Keeps other tabs off a set, so that no run is trained twice. Plain http has no locks. */
function alone(id: string, work: () => Promise<void>): Promise<void> {
  if (!navigator.locks) return work();
  return navigator.locks.request(`sweep:${id}`, { ifAvailable: true }, (lock) => {
    if (!lock) throw new Error("These runs are training in another tab.");
    return work();
  });
}

/** The fingerprints of a plan's language models, as this browser holds them now. */
async function modelsOf(plan: Plan): Promise<string[]> {
  if (!trainsLanguageModel(plan)) return [];
  const [{ browserStore }, { openKept }] = await Promise.all([
    import("../../hub/browser"),
    import("../../hub/store"),
  ]);
  const names = [...new Set(plan.arms.map(({ config }) => config["lm.model"]))];
  const kept = await Promise.all(names.map((name) => openKept(browserStore(), name)));
  return kept.flatMap((files) => files?.hash ?? []);
}

/** No action rejects: a fault goes into `problem`. */
export class RunSet<Of extends Seeds = Seeds> implements RunStore {
  readonly state: StoreApi<SetState> = createStore<SetState>(() => ({}));
  private readonly unsaved = new Map<number, StoredRecord>();
  private readonly inHand = new Map<number, readonly StepReport[]>();
  private readonly inTurn = oneAtATime();
  private ended: Digest[] = [];
  /** The metrics whose curves the digests hold. */
  private drawn: readonly string[] = [];

  private constructor(
    readonly id: string,
    readonly plan: Plan<Of>,
  ) {}

  /** The same plan always has the same id, so starting it again resumes it. */
  static of<Of extends Seeds>(plan: Plan<Of>): RunSet<Of> {
    const id = JSON.stringify(plan.sweep);
    return (useSets.getState().trained[id] as RunSet<Of> | undefined) ?? new RunSet(id, plan);
  }

  async load({ index }: SweepRun): Promise<StoredRecord | undefined> {
    const stored = (): Promise<StoredRecord | undefined> =>
      shelf().then((database) => database.get("runs", [this.id, index]));
    return this.unsaved.get(index) ?? stored().catch(() => undefined);
  }

  save({ index }: SweepRun, record: StoredRecord): Promise<void> {
    return this.inTurn(async () => {
      const saved = await this.keep(async () => (await shelf()).put("runs", record, [this.id, index]));
      if (saved) this.unsaved.delete(index);
      else this.unsaved.set(index, record);
      this.ended[index] = digestOf(record, this.drawn);
      this.inHand.delete(index);
    });
  }

  /** Reads the stored runs again, with the curves of these metrics. */
  read(drawn = this.drawn): Promise<void> {
    this.drawn = drawn;
    return this.inTurn(async () => {
      // Asking for each of thousands of runs that are not there would take seconds.
      const keys = await shelf()
        .then((database) => database.getAllKeys("runs", runsOf(this.id)))
        .catch(() => []);
      const present = new Set([...keys.map(([, index]) => index), ...this.unsaved.keys()]);
      const runs = this.plan.runs.filter(({ index }) => present.has(index));
      this.ended = await readDigests(runs, this, this.drawn);
      this.publish();
    });
  }

  /** Trains the runs that have no result. Those in hand at an abort begin again next time. */
  async train(spawn: Spawn, signal?: AbortSignal): Promise<void> {
    const { id, plan } = this;
    useSets.setState(({ trained }) => ({ trained: { ...trained, [id]: this } }));
    this.state.setState({ running: true, secondsLeft: undefined, problem: undefined });
    let secondsLeft: number | undefined;
    const redraw = setInterval(() => this.publish({ secondsLeft }), REDRAW_EVERY_MS);
    await alone(id, async () => {
      checkModules(plan);
      // Another tab may have trained some since.
      const [kept] = await Promise.all([modelsOf(plan), this.read(), listSets()]);
      const before = useSets.getState().saved.find((each) => each.id === id);
      // A model that has been removed has not changed, and its runs will say that it is missing.
      const models = kept.length > 0 ? kept : (before?.models ?? []);
      const part = this.ended.some(isSettled) && changedModel(before?.models, models);
      if (part)
        throw new Error(
          `These runs began before a change to the model's ${part}. Delete them under Saved to start again.`,
        );
      const shelved = { id, sweep: plan.sweep, usedAt: Date.now(), models };
      await this.keep(async () => (await shelf()).put("sweeps", shelved));
      await listSets();
      const waiting = plan.runs.filter(({ index }) => !isSettled(this.ended[index]));
      await schedule(plan, waiting, {
        spawn,
        signal,
        workers: workersFor(plan, navigator.hardwareConcurrency),
        save: (run, record) => this.save(run, record),
        onReports: ({ index }, reports) => this.inHand.set(index, reports),
        onProgress: (progress) => (secondsLeft = progress.secondsLeft),
      });
    }).catch(({ message }: Error) => this.state.setState({ problem: message }));
    clearInterval(redraw);
    this.inHand.clear();
    await Promise.all([this.read(), listSets()]);
    this.state.setState({ running: false });
  }

  private publish(patch?: SetState): void {
    const digests = [...this.ended];
    for (const [index, reports] of this.inHand)
      digests[index] = digestOf({ ...recordOf({ reports }, this.drawn), status: "running" }, this.drawn);
    this.state.setState({ ...patch, digests });
  }

  /** Gives whether the browser stored it. */
  private keep(put: () => Promise<unknown>): Promise<boolean> {
    const refused = (error: unknown): boolean => {
      const problem = `${describeStorageError(error)}. Download the results before you close this tab.`;
      this.state.setState({ problem });
      return false;
    };
    return put().then(() => true, refused);
  }
}

/** The set must not be training in this tab. It rejects if another is training it. */
export async function removeSet(id: string): Promise<void> {
  await alone(id, () => unshelve(id));
  useSets.setState(({ trained }) => ({ trained: { ...trained, [id]: undefined } }));
  await listSets();
}
