import { createStore, type StoreApi } from "zustand/vanilla";
import { NO_ANSWERS } from "../../../formats/experiment";
import type { Coordinator } from "../coordinator";
import type { LabState } from "../types";
import { deleteRun, loadRun, type SavedRun } from "./database";
import { RunWriter } from "./writer";

/** While playing, a reload loses at most about this much training. */
const INTERVAL_MS = 1000;

export interface SavingState {
  /** The open run's id among the saved runs, once it is there. */
  readonly savedId?: string;
  /** Why the last save failed, if it did. */
  readonly problem?: string;
}

export function describeStorageError(error: unknown): string {
  return (error as Error | undefined)?.name === "QuotaExceededError"
    ? "The browser's storage is full"
    : "The browser does not let this page store runs";
}

function hasChanged(state: LabState, before: LabState): boolean {
  return (["experiment", "answers", "progress", "selected"] as const).some(
    (key) => state[key] !== before[key],
  );
}

const hasTrained = ({ head, recorded }: LabState): boolean => head > 0 && !recorded;

/** A run that was only looked at is not worth a place in the list. */
function isWorthSaving(state: LabState): boolean {
  const { position, predictions, texts } = state.answers;
  return hasTrained(state) || position > 0 || Object.keys({ ...predictions, ...texts }).length > 0;
}

/** Saves the open run as it goes. */
export class Autosave {
  readonly store: StoreApi<SavingState> = createStore<SavingState>(() => ({}));
  private writer = new RunWriter("");
  /** The writer of a saved run that is being opened, under the id that the run will have. */
  private readonly reopened = new Map<string, RunWriter>();
  /** A run that was closed before its last steps were saved stays here until they are. */
  private readonly unsaved = new Map<RunWriter, SavedRun>();
  private writing?: Promise<void>;
  private lastSave = -Infinity;

  constructor(private readonly coordinator: Coordinator) {
    coordinator.store.subscribe((state, before) => {
      const reopened = state.runId !== before.runId && this.switchTo(state, before);
      if (!reopened && hasChanged(state, before)) this.note();
      const due = state.status !== "playing" || performance.now() - this.lastSave >= INTERVAL_MS;
      if (due && this.unsaved.size > 0) void this.flush();
    });
  }

  /** Opens a saved run, which then goes on saving to the same record. */
  async open(id: string, runId: string): Promise<boolean> {
    await this.flush();
    const loaded = await loadRun(id, this.coordinator.state.registry);
    this.reopened.set(runId, new RunWriter(id, loaded));
    try {
      return await this.coordinator.resume(loaded.run, runId);
    } finally {
      this.reopened.delete(runId);
    }
  }

  /** Settles once all that has happened so far is saved, or has failed to be. */
  flush(): Promise<void> {
    return (this.writing ??= this.drain().finally(() => (this.writing = undefined)));
  }

  /** Tries again after a failure, such as when space has been freed. */
  retry(): Promise<void> {
    this.note();
    return this.flush();
  }

  /** Deletes a saved run. The open one would be saved again, so it makes way for a fresh run with no answers. */
  async remove(id: string): Promise<void> {
    if (id === this.store.getState().savedId) this.coordinator.reset(NO_ANSWERS);
    await this.flush();
    await deleteRun(id);
    if (this.store.getState().problem) await this.retry();
  }

  private note(): void {
    if (isWorthSaving(this.coordinator.state)) this.unsaved.set(this.writer, this.coordinator.work());
  }

  private switchTo({ runId, answers }: LabState, before: LabState): boolean {
    const reopened = this.reopened.get(runId);
    // A run that never trained was saved only for its answers. If those go on, so does their record.
    const goesOn =
      before.runId !== "" && !hasTrained(before) && answers === before.answers && answers !== NO_ANSWERS;
    this.writer = reopened ?? (goesOn ? this.writer : new RunWriter(runId));
    this.store.setState({ savedId: reopened?.id });
    return reopened !== undefined;
  }

  private async drain(): Promise<void> {
    for (const [writer, run] of this.unsaved) {
      this.unsaved.delete(writer);
      this.lastSave = performance.now();
      try {
        const { copied } = await writer.save(run);
        this.store.setState({ problem: undefined, ...(writer === this.writer && { savedId: writer.id }) });
        if (copied)
          this.coordinator.say("Another tab has saved this run too, so this tab goes on in a copy of it.");
      } catch (error) {
        this.store.setState({ problem: describeStorageError(error) });
      }
      // While playing there is always more, and the next interval takes it.
      if (writer === this.writer && this.coordinator.state.status === "playing") return;
    }
  }
}
