/** The browser's database of sweeps, comparisons and claims, with their runs. */
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { StoredRecord } from "../../sweeps/results/stored";
import type { Seeds } from "../../sweeps/plan/runs";

export interface Shelved<Of extends Seeds = Seeds> {
  readonly id: string;
  readonly sweep: Of;
  readonly usedAt: number;
  /** The fingerprints of the language models that its runs began from. */
  readonly models?: readonly string[];
}

interface Schema extends DBSchema {
  sweeps: { key: string; value: Shelved };
  runs: { key: [id: string, index: number]; value: StoredRecord };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export async function shelf(): Promise<IDBPDatabase<Schema>> {
  return (opened ??= openDB<Schema>("collapse-lab-sweeps", 1, {
    upgrade(database) {
      database.createObjectStore("sweeps", { keyPath: "id" });
      database.createObjectStore("runs");
    },
  }));
}

export const runsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** The last used comes first. Each says how many of its runs have ended. */
export async function listShelf(): Promise<(Shelved & { ended: number })[]> {
  const database = await shelf();
  const all = (await database.getAll("sweeps")).sort((a, b) => b.usedAt - a.usedAt);
  return Promise.all(
    all.map(async (each) => ({ ...each, ended: await database.count("runs", runsOf(each.id)) })),
  );
}

export async function unshelve(id: string): Promise<void> {
  const change = (await shelf()).transaction(["sweeps", "runs"], "readwrite");
  await Promise.all([
    change.objectStore("sweeps").delete(id),
    change.objectStore("runs").delete(runsOf(id)),
    change.done,
  ]);
}
