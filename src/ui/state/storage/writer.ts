import type { IDBPTransaction } from "idb";
import { clamp } from "../../../rl/stats";
import { MAX_NAME_LENGTH } from "../../../formats/experiment";
import type { History, Recording } from "../../../formats/history";
import { thinned } from "../checkpoints";
import { uniqueId } from "../platform";
import { PARTS, partsOf, STORES, withDatabase, type SavedRun, type Schema } from "./database";

/** Part of the stored format: a stretch is found and rewritten under a multiple of this. */
const STRETCH_STEPS = 200;
/** A reopened run can be rewound from one checkpoint for about every 100 steps, up to this many. */
const MAX_SAVED_CHECKPOINTS = 6;

type Transaction = IDBPTransaction<Schema, typeof STORES, "readwrite">;

interface Written {
  readonly history: History;
  readonly head: number;
}

/** Writes what an arm has gained since `known`. */
async function writeArm(
  transaction: Transaction,
  id: string,
  armId: number,
  recording: Recording,
  known?: Written,
): Promise<Written> {
  // Training goes on while this waits for the database.
  const { history, checkpoints } = recording;
  const { head } = history;
  const from = (known?.head ?? -1) + 1;
  for (let first = from - (from % STRETCH_STEPS); first <= head && from <= head; first += STRETCH_STEPS) {
    const stretch = history.stretch(first, Math.min(first + STRETCH_STEPS - 1, head));
    await transaction.objectStore("stretches").put(stretch, [id, armId, first]);
  }
  const store = transaction.objectStore("checkpoints");
  const wanted = thinned(
    checkpoints,
    clamp(Math.ceil(head / 100), 1, Math.ceil(MAX_SAVED_CHECKPOINTS / history.seeds)),
  );
  const present = (await store.getAllKeys(partsOf(id, armId))).map(([, , step]) => step);
  for (const step of present)
    if (wanted.every(([kept]) => kept.step !== step)) await store.delete([id, armId, step]);
  for (const kept of wanted)
    if (!present.includes(kept[0].step)) await store.put(kept, [id, armId, kept[0].step]);
  return { history, head };
}

/**
 * Saves one run again and again. Each save is one transaction, so a full disk leaves the last one whole. If
 * another tab has saved the same run meanwhile, this one goes on as a copy, and neither loses anything.
 */
export class RunWriter {
  private arms = new Map<number, Written>();
  private revision = 0;
  /** The title as this tab last knew it. One that was given in another tab's list stays until this one changes. */
  private title?: string;

  /** `loaded` is the run as it came from the database, if it did. */
  constructor(
    public id: string,
    loaded?: { run: SavedRun; revision: number },
  ) {
    if (!loaded) return;
    this.revision = loaded.revision;
    this.title = loaded.run.experiment.title;
    for (const [armId, { history }] of loaded.run.recordings)
      this.arms.set(armId, { history, head: history.head });
  }

  /** Gives whether the run had to become a copy. */
  save(run: SavedRun): Promise<{ copied: boolean }> {
    return withDatabase(async (database) => {
      const transaction = database.transaction(STORES, "readwrite");
      const [{ copied, ...written }] = await Promise.all([
        this.write(transaction, run),
        transaction.done,
      ]).catch((error) => {
        // A request that throws at once would otherwise leave the half before it to be committed.
        if (!transaction.error) transaction.abort();
        throw transaction.error ?? error;
      });
      Object.assign(this, written, { title: run.experiment.title });
      return { copied };
    });
  }

  private async write(transaction: Transaction, { recordings, ...run }: SavedRun) {
    const stored = await transaction.objectStore("runs").get(this.id);
    const copied = stored !== undefined && stored.revision !== this.revision;
    const id = copied ? uniqueId() : this.id;
    const known = new Map(stored && !copied ? this.arms : []);
    for (const [armId, { history }] of known) {
      if (recordings.get(armId)?.history === history) continue;
      known.delete(armId);
      for (const name of PARTS) await transaction.objectStore(name).delete(partsOf(id, armId));
    }

    const arms = new Map<number, Written>();
    const ended: Record<number, Recording["ended"]> = {};
    for (const [armId, recording] of recordings) {
      ended[armId] = recording.ended;
      arms.set(armId, await writeArm(transaction, id, armId, recording, known.get(armId)));
    }

    let { title } = run.experiment;
    if (copied) title = `${title.slice(0, MAX_NAME_LENGTH - 7)} (copy)`;
    else if (stored && title === this.title) title = stored.experiment.title;
    const head = Math.max(...[...arms.values()].map((arm) => arm.head));
    const revision = this.revision + 1;
    const experiment = { ...run.experiment, title };
    await transaction
      .objectStore("runs")
      .put({ ...run, experiment, id, revision, savedAt: Date.now(), head, ended });
    return { id, revision, arms, copied };
  }
}
