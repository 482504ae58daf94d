// Trains the runs that the page shows before a model is downloaded, and writes each as a run file without weights.
import { writeFile } from "node:fs/promises";
import { baseStore } from "../../src/node/files";
import { NO_ANSWERS, specsOf } from "../../src/formats/experiment";
import { History, type Recording } from "../../src/formats/history";
import type { Origin } from "../../src/config/run";
import { writeRunFile } from "../../src/formats/runFile";
import type { StepRecord } from "../../src/messages/views";
import type { PresetName } from "../../src/config/presets";
import { startBackend } from "../../src/train/run/backend";
import { openRun } from "../../src/train/run/run";
import { recordedExperiment, recordingFile, RECORDINGS } from "../../src/ui/state/recordings";

const { name: backend } = await startBackend("wasm");
for (const [preset, { steps }] of Object.entries(RECORDINGS)) {
  const experiment = recordedExperiment(preset as PresetName)!;
  const recordings = new Map<number, Recording>();
  let origin!: Origin;
  for (const arm of experiment.arms) {
    const run = await openRun(specsOf(experiment, arm)[0], baseStore);
    const history = new History(1);
    while (run.step < steps) {
      let record: StepRecord | undefined;
      const report = await run.advance(undefined, (taken) => (record = taken));
      history.append([report], record);
      console.error(`${arm.name}: step ${report.step} of ${steps}`);
    }
    run.dispose();
    origin = run.origin;
    recordings.set(arm.id, { history, checkpoints: [] });
  }
  const stored = {
    experiment,
    answers: NO_ANSWERS,
    selected: 0,
    origin,
    backend,
    recordings,
    recorded: true,
  };
  await writeFile(`public/${recordingFile(experiment.preset)}`, writeRunFile(stored));
}
