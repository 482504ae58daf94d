import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import { InputError } from "../../../config/errors";
import { History, type Recording, type Stretch } from "../../../formats/history";
import { migrateCheckpoint, migrateStretch } from "../../../formats/migrate";
import { opening, parseExperiment, parseOpening } from "../../../formats/parseExperiment";
import type { Checkpoint } from "../../../config/run";
import type { StoredRun } from "../../../formats/runFile";
import type { Registry } from "../../../config/registry";

/** Answers may come before step 0, and so before it is known what the run begins from, and where it trains. */
export type SavedRun = Omit<StoredRun, "origin" | "backend"> & Partial<StoredRun>;

export interface RunRecord extends Omit<SavedRun, "recordings"> {
  readonly id: string;
  /** Raised by each save, so that a tab can tell that another has written since it last did. */
  readonly revision: number;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
  readonly head: number;
  readonly ended: Readonly<Record<number, Recording["ended"]>>;
}

/** A run's id, an arm's id and a step. */
type PartKey = [string, number, number];

/** Metrics and checkpoints are stored in parts, so that a save writes only what is new. */
export interface Schema extends DBSchema {
  runs: { key: string; value: RunRecord };
  /** Under the first step of each. */
  stretches: { key: PartKey; value: Stretch };
  checkpoints: { key: PartKey; value: readonly Checkpoint[] };
}

export const STORES = ["runs", "stretches", "checkpoints"] as const;
export const PARTS = ["stretches", "checkpoints"] as const;

export async function withDatabase<T>(task: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>("collapse-lab", 1, {
    upgrade(created) {
      created.createObjectStore("runs", { keyPath: "id" });
      for (const name of PARTS) created.createObjectStore(name);
    },
  });
  try {
    return await task(database);
  } finally {
    // A connection left open would block a later version's upgrade in another tab.
    database.close();
  }
}

/** The keys of all parts of a run, or of one of its arms. An array sorts after every number. */
export function partsOf(...prefix: [id: string, armId?: number]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

/** The latest first. */
export async function listRuns(): Promise<RunRecord[]> {
  const records = await withDatabase((database) => database.getAll("runs"));
  return records.sort((a, b) => b.savedAt - a.savedAt);
}

export function loadRun(id: string, registry?: Registry): Promise<{ run: SavedRun; revision: number }> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES);
    const record = await transaction.objectStore("runs").get(id);
    if (!record) throw new InputError("That run is no longer among the saved runs.");
    const { answers, selected, origin, backend, plugins, recorded, ended, revision } = record;
    const experiment = opening("This saved run", () => parseExperiment(record.experiment, registry));
    const recordings = new Map<number, Recording>();
    for (const arm of experiment.arms) {
      const history = new History(experiment.seeds);
      const stretches = await transaction.objectStore("stretches").getAll(partsOf(id, arm.id));
      for (const stretch of stretches) history.extend(migrateStretch(stretch));
      const stored = await transaction.objectStore("checkpoints").getAll(partsOf(id, arm.id));
      const checkpoints = stored.map((seeds) => seeds.map(migrateCheckpoint));
      recordings.set(arm.id, { history, checkpoints, ended: ended[arm.id] });
    }
    const run = { experiment, answers, selected, origin, backend, plugins, recorded, recordings };
    return { run: { ...run, opening: parseOpening(record.opening, experiment) }, revision };
  });
}

export function renameRun(id: string, title: string): Promise<void> {
  return withDatabase(async (database) => {
    const { store, done } = database.transaction("runs", "readwrite");
    const record = await store.get(id);
    await Promise.all([
      record && store.put({ ...record, experiment: { ...record.experiment, title } }),
      done,
    ]);
  });
}

export function deleteRun(id: string): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES, "readwrite");
    const parts = PARTS.map((name) => transaction.objectStore(name).delete(partsOf(id)));
    await Promise.all([transaction.objectStore("runs").delete(id), ...parts, transaction.done]);
  });
}
