// Trains the runs that the page shows before a model is downloaded, and writes each as a run file without weights.
// It takes the presets to record, and by default records all.
import { writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { verlLines } from "../../src/cli/rolloutDump";
import { parsePreset, type PresetName } from "../../src/config/presets";
import type { Checkpoint, Origin } from "../../src/config/run";
import { NO_ANSWERS, specsOf } from "../../src/formats/experiment";
import { History, pastUntil, type Recording } from "../../src/formats/history";
import { writeRunFile } from "../../src/formats/runFile";
import type { StepRecord } from "../../src/messages/views";
import { baseStore } from "../../src/node/files";
import { startBackend } from "../../src/train/run/backend";
import { openRun } from "../../src/train/run/run";
import { recordedExperiment, recordingFile, RECORDINGS } from "../../src/ui/state/recordings";

/** The arms whose rollouts are examples for `diagnose`, by preset and arm. */
const EXAMPLES: Partial<Record<PresetName, readonly string[]>> = {
  "lm-collapse": ["lm-no-filter", "lm-top-p"],
};

const { name: backend } = await startBackend("wasm");

/** Every other arm leaves the first, and goes on from the first's checkpoint at that step. */
async function record(preset: PresetName): Promise<void> {
  const { steps } = RECORDINGS[preset]!;
  const experiment = recordedExperiment(preset)!;
  const recordings = new Map<number, Recording>();
  const shared: { checkpoint: Checkpoint; rollouts: string }[] = [];
  let origin!: Origin;
  for (const { id, name, fork } of experiment.arms) {
    const run = await openRun(specsOf(experiment, experiment.arms[id])[0], baseStore);
    const history = fork ? pastUntil(recordings.get(0)!, fork.step).history : new History(1);
    let rollouts = fork ? shared[fork.step].rollouts : "";
    if (fork) run.restore(shared[fork.step].checkpoint);
    while (run.step < steps) {
      let record: StepRecord | undefined;
      const report = await run.advance(
        undefined,
        (taken) => (record = taken),
        (episodes) => (rollouts += verlLines(run.step, episodes)),
      );
      history.append([report], record);
      if (!fork) shared.push({ checkpoint: await run.checkpoint(), rollouts });
      console.error(`${name}: step ${report.step} of ${steps}`);
    }
    run.dispose();
    origin = run.origin;
    recordings.set(id, { history, checkpoints: [] });
    const example = EXAMPLES[preset]?.[id];
    if (example) await writeFile(`examples/logs/${example}.jsonl.gz`, gzipSync(rollouts));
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
  await writeFile(`public/${recordingFile(preset)}`, writeRunFile(stored));
}

const named = process.argv.slice(2);
for (const preset of named.length > 0 ? named : Object.keys(RECORDINGS)) await record(parsePreset(preset));
