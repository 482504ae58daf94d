import { withKeptData } from "../analysis/read/keptData";
import { DivergedError, OwnCodeError } from "../config/errors";
import {
  oneAtATime,
  type Batch,
  type InspectionResults,
  type Inspected,
  type Inspection,
  type Question,
  type Trainer,
} from "../messages";
import { policyOf } from "../config/environment";
import { loadRegistry } from "../config/plugins/module";
import type { StepReport } from "../messages/report";
import type { Change } from "../config/run";
import { withRegistry } from "../config/registry";
import { startBackend, tensorMemory } from "../train/run/backend";
import type { BaseStore } from "../train/run/base";
import { alternatives, ask, viewContext, viewPolicy } from "../train/inspect/replies";
import { viewMechanism, viewUpdate, viewWhy } from "../train/inspect/update";
import { openRun, type Run } from "../train/run/run";
import { SlowSteps, type FindModel } from "./slowSteps";

const TRAINING_SLICE_MS = 200;
const REPLAY_SLICE_MS = 60;

const VIEWS = { policy: viewPolicy, why: viewWhy, mechanism: viewMechanism, update: viewUpdate };

function answer(run: Run, question: Question): Promise<InspectionResults[keyof InspectionResults]> {
  if (question.kind === "ask") return ask(run, question.state, question.attempt);
  if (question.kind === "alternatives") return alternatives(run, question.handle, question.token);
  if (question.kind === "context") return viewContext(run, question.handle);
  return VIEWS[question.kind](run);
}

/** Changes arrive with every call and seldom differ, while setting them checks every stage again. */
function follow(run: Run, changes: readonly Change[]): void {
  if (JSON.stringify(run.spec.changes) !== JSON.stringify(changes)) run.setChanges(changes);
}

export interface Host {
  readonly wasmUrl?: string;
  baseStore(baseUrl: string): Omit<BaseStore, "onWarmStart">;
  readonly findModel?: FindModel;
}

/** The seeds of one arm, which step together, and a second run of the first seed for looking at the past. */
export function createTrainer({ wasmUrl, baseStore, findModel }: Host): Trainer {
  const runs: Run[] = [];
  let store: BaseStore;
  let viewer: Run | undefined;
  let slow: SlowSteps | undefined;
  const inTurn = oneAtATime();

  async function advance(changes: readonly Change[], until: number): Promise<Batch> {
    const began = performance.now();
    const steps: StepReport[][] = [];
    const batch = (ended?: Batch["ended"]): Batch => ({ steps, ended, ms: performance.now() - began });
    for (const run of runs) follow(run, changes);
    while (runs[0].step < until && (steps.length === 0 || performance.now() - began < TRAINING_SLICE_MS)) {
      const reports: StepReport[] = [];
      try {
        if (slow) return { ...(await slow.take(runs)), ms: performance.now() - began };
        for (const run of runs) reports.push(await run.advance());
      } catch (error) {
        if (error instanceof DivergedError) return batch("diverged");
        if (error instanceof OwnCodeError) return { ...batch(), fault: error.message };
        throw error;
      }
      steps.push(reports);
      if (reports.some(({ stopped }) => stopped)) return batch("stopped");
    }
    return batch();
  }

  async function inspect({
    question,
    changes,
    step,
    orLater,
    nearest,
    checkpoint,
  }: Inspection): Promise<Inspected> {
    const [live] = runs;
    if (live.step === step || (orLater && live.step > step)) {
      follow(live, changes);
      return { finding: await answer(live, question), step: live.step };
    }
    if (!viewer || viewer.step > step || viewer.step < nearest) {
      if (nearest >= 0 && !checkpoint) return { needs: "checkpoint" };
      if (!checkpoint) viewer?.dispose();
      if (!checkpoint || !viewer) viewer = await openRun(live.spec, store);
      if (checkpoint) viewer.restore(checkpoint);
    }
    follow(viewer, changes);
    const deadline = performance.now() + REPLAY_SLICE_MS;
    while (viewer.step < step) {
      await viewer.advance();
      if (performance.now() > deadline) return { needs: "time" };
    }
    return { finding: await answer(viewer, question), step };
  }

  return {
    open: (
      { backend: choice, trials, baseUrl, environments, specs: posted, checkpoints },
      onWarmStart,
      onActivity = () => undefined,
    ) =>
      inTurn(async () => {
        const registry = await loadRegistry(environments);
        const config = await withKeptData(withRegistry(posted[0].config, registry));
        const specs = posted.map((spec) => ({ ...spec, config }));
        const backend = await startBackend(choice, { wasmUrl, config, trials });
        if (findModel && !policyOf(config).can.replay)
          slow = new SlowSteps(findModel, backend.name === "webgpu" ? "webgpu" : "wasm", onActivity);
        store = { ...baseStore(baseUrl), onWarmStart, language: slow?.host };
        for (const spec of specs) runs.push(await openRun(spec, store));
        checkpoints?.forEach((checkpoint, seed) => runs[seed].restore(checkpoint));
        return { backend, origin: runs[0].origin };
      }),
    advance: (changes, until) => inTurn(() => advance(changes, until)),
    interrupt: async () => slow?.interrupt(),
    checkpoints: () => inTurn(() => Promise.all(runs.map((run) => run.checkpoint()))),
    inspect: (inspection) => inTurn(() => inspect(inspection)),
    memory: () => inTurn(async () => tensorMemory()),
  };
}
