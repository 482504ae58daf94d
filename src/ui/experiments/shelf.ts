import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { RunRecord } from "../../analysis/sweep/record";
import type { Study } from "../../schema/sweeps/study";

export interface SavedSweep {
  readonly id: string;
  readonly sweep: Study;
  readonly usedAt: number;
}

interface Schema extends DBSchema {
  sweeps: { key: string; value: SavedSweep };
  runs: { key: [id: string, index: number]; value: RunRecord };
}

/** The same sweep always has the same id, so starting it again resumes it. */
export function idOf(sweep: Study): string {
  return JSON.stringify(sweep);
}

const runsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** Sweeps and their runs, in a database of their own. What the browser will not store stays in memory. */
export class Shelf {
  private opened?: Promise<IDBPDatabase<Schema>>;
  private readonly unsaved = new Map<string, Map<number, RunRecord>>();

  constructor(private readonly onUnsaved: (error: unknown) => void) {}

  /** The last used comes first. */
  async list(): Promise<SavedSweep[]> {
    const all = await this.use((database) => database.getAll("sweeps")).catch(() => []);
    return all.sort((a, b) => b.usedAt - a.usedAt);
  }

  async touch(sweep: Study): Promise<void> {
    const saved = { id: idOf(sweep), sweep, usedAt: Date.now() };
    await this.use((database) => database.put("sweeps", saved)).catch(this.onUnsaved);
  }

  async indices(id: string): Promise<number[]> {
    const keys = await this.use((database) => database.getAllKeys("runs", runsOf(id))).catch(() => []);
    return [...new Set([...keys.map(([, index]) => index), ...(this.unsaved.get(id)?.keys() ?? [])])];
  }

  async save(id: string, index: number, record: RunRecord): Promise<void> {
    try {
      await this.use((database) => database.put("runs", record, [id, index]));
      this.unsaved.get(id)?.delete(index);
    } catch (error) {
      this.unsaved.set(id, (this.unsaved.get(id) ?? new Map()).set(index, record));
      this.onUnsaved(error);
    }
  }

  async load(id: string, index: number): Promise<RunRecord> {
    const record =
      this.unsaved.get(id)?.get(index) ?? (await this.use((database) => database.get("runs", [id, index])));
    if (!record) throw new Error("This sweep has been deleted in another tab.");
    return record;
  }

  async remove(id: string): Promise<void> {
    this.unsaved.delete(id);
    await this.use((database) => {
      const change = database.transaction(["sweeps", "runs"], "readwrite");
      return Promise.all([
        change.objectStore("sweeps").delete(id),
        change.objectStore("runs").delete(runsOf(id)),
        change.done,
      ]);
    });
  }

  private async use<T>(request: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
    this.opened ??= openDB<Schema>("collapse-lab-sweeps", 1, {
      upgrade(database) {
        database.createObjectStore("sweeps", { keyPath: "id" });
        database.createObjectStore("runs");
      },
    });
    return request(await this.opened);
  }
}
