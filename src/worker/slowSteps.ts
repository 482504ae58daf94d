/** Steps that take seconds: they say how far they have come, can be given up, and keep all that they wrote. */
import type { LanguageHost, PretrainedModel } from "../agents/language/host";
import type { OpenOptions } from "../model/lm/contract";
import { nextTask } from "../model/nextTask";
import type { Activity, Batch } from "../messages";
import type { StepReport } from "../messages/report";
import type { StepRecord } from "../messages/views";
import type { Run } from "../train/run/run";

export type FindModel = (name: string, options: OpenOptions) => Promise<PretrainedModel>;

/** How often the page hears of a step, and the step of the page. */
const EVERY_MS = 150;

class GivenUp extends Error {}

export class SlowSteps {
  readonly host: LanguageHost;
  private current?: { activity: Activity; endsAt: number; givenUp?: boolean };
  private toldAt = -Infinity;
  /** How long the last step took, with and without a probe. */
  private readonly lastMs = new Map<boolean, number>();

  constructor(
    find: FindModel,
    backend: OpenOptions["backend"],
    private readonly tell: (activity: Activity) => void,
  ) {
    const found = new Map<string, Promise<PretrainedModel>>();
    const onProgress = (done: number, total: number): void => {
      if (this.isDue()) tell({ phase: "loading", step: 0, share: done / total });
    };
    this.host = {
      findModel: (name) => found.get(name) ?? found.set(name, find(name, { backend, onProgress })).get(name)!,
      between: () => this.between(),
      onDrafts: (drafts) => this.current?.activity.phase === "rollout" && this.note({ drafts }),
    };
  }

  /** Gives up the step in progress, if there is one. */
  interrupt(): void {
    if (this.current) this.current.givenUp = true;
  }

  /** One step of every seed, or none if it is given up. */
  async take(runs: readonly Run[]): Promise<Omit<Batch, "ms">> {
    const step = runs[0].step + 1;
    const every = runs[0].contextAt(step).config["metrics.probeEvery"];
    const probes = every > 0 && step % every === 0;
    const began = performance.now();
    const endsAt = began + (this.lastMs.get(probes) ?? NaN);
    this.current = { activity: { phase: "rollout", step }, endsAt };
    const before = await Promise.all(runs.map((run) => run.checkpoint()));
    const reports: StepReport[] = [];
    let record: StepRecord | undefined;
    try {
      for (const run of runs) {
        const onPhase = (phase: Activity["phase"]): void => this.note({ phase });
        reports.push(await run.advance(onPhase, (written) => (record ??= written)));
      }
    } catch (error) {
      if (!(error instanceof GivenUp)) throw error;
      runs.forEach((run, seed) => run.restore(before[seed]));
      return { steps: [] };
    } finally {
      this.current = undefined;
    }
    this.lastMs.set(probes, performance.now() - began);
    return {
      steps: [reports],
      record,
      checkpoints: await Promise.all(runs.map((run) => run.checkpoint())),
      ended: reports.some(({ stopped }) => stopped) ? "stopped" : undefined,
    };
  }

  private note(patch: Partial<Activity>): void {
    if (this.current) this.current.activity = { ...this.current.activity, ...patch };
  }

  private isDue(): boolean {
    const due = performance.now() - this.toldAt >= EVERY_MS;
    if (due) this.toldAt = performance.now();
    return due;
  }

  private async between(): Promise<void> {
    const { current } = this;
    if (!current) return;
    if (this.isDue()) {
      const left = current.endsAt - performance.now();
      this.tell({
        ...current.activity,
        secondsLeft: Number.isNaN(left) ? undefined : Math.max(0, left / 1000),
      });
    }
    await nextTask();
    if (current.givenUp) throw new GivenUp();
  }
}
