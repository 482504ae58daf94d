/** A run's way to outlive its process: its run file, written again every few seconds while it trains. */
import { mkdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { NO_ANSWERS, type Arm, type Experiment } from "../formats/experiment";
import { History, type Recording } from "../formats/history";
import type { Checkpoint, RunSpec } from "../config/run";
import { checkFileSize, readRunFile, writeRunFile, type StoredRun } from "../formats/runFile";
import type { StepReport } from "../messages/report";
import type { StepRecord } from "../messages/views";
import { pluginsUsedBy } from "../config/plugins/use";
import { DEFAULT_PRESET } from "../config/presets";
import type { Job } from "../messages/job";
import { registryOf, type Registry } from "../config/registry";
import type { JobHost } from "../train/run/job";
import type { Run } from "../train/run/run";
import { contentHash } from "./outputs";
import { onFile, removeDrafts, writeWhole } from "./write";

/** With the step in hand, a kill costs at most twice this, or that one step if it takes longer. */
const SAVE_EVERY_MS = 5000;

export async function openRunFile(path: string, registry: Registry): Promise<StoredRun> {
  const bytes = await onFile("read", path, async () => {
    checkFileSize((await stat(path)).size);
    return readFile(path);
  });
  return readRunFile(new TextDecoder().decode(bytes), registry);
}

/** What a run file says beside the run itself. */
export interface About extends Partial<Pick<StoredRun, "answers" | "plugins">>, Pick<StoredRun, "backend"> {
  readonly experiment: Pick<Experiment, "title" | "preset" | "backend"> & Partial<Experiment>;
  readonly arm?: Pick<Arm, "name" | "colour">;
}

/** Names all that a run's numbers depend on. Runs with one name are one run, however far each has come. */
export function workOf(
  { config, seed, changes }: RunSpec,
  { origin, backend, plugins = [] }: Pick<StoredRun, "origin" | "backend" | "plugins">,
): string {
  const timed = changes.toSorted((a, b) => a.step - b.step);
  return contentHash([config, seed, timed, origin, backend, plugins.map(({ digest }) => digest).sort()]);
}

export class Recorder {
  history = new History(1);
  ended: Recording["ended"];
  /** At or before the history's head. After an error it is still good, and the run is not. */
  private checkpoint?: Checkpoint;
  private savedAt = -Infinity;
  private stored: Omit<StoredRun, "recordings">;
  readonly work: string;

  constructor(
    private readonly run: Run,
    { experiment, arm, backend, answers = NO_ANSWERS, plugins: earlier = [] }: About,
  ) {
    const { config, seed, changes } = run.spec;
    const { name = "Command line", colour = 0 } = arm ?? {};
    const arms = [{ id: 0, name, colour, changes: changes.toSorted((a, b) => a.step - b.step) }];
    const changed = changes.map(({ path, value }) => ({ [path]: value }));
    const used = pluginsUsedBy([config, ...changed], registryOf(config));
    const plugins = new Map([...earlier, ...used].map(({ file, digest }) => [digest, { file, digest }]));
    this.stored = {
      experiment: { locked: [], questions: [], ...experiment, config, seed, seeds: 1, arms },
      answers,
      selected: 0,
      origin: run.origin,
      backend,
      ...(plugins.size > 0 && { plugins: [...plugins.values()] }),
    };
    this.work = workOf(run.spec, this.stored);
  }

  /** What a file has of this run, if it holds this run and no other. Its title and answers are then kept too. */
  async recordingIn(path: string): Promise<Recording | undefined> {
    const stored = await openRunFile(path, registryOf(this.run.spec.config)).catch(() => undefined);
    if (!stored || stored.recorded) return undefined;
    const { config, seed, seeds, arms } = stored.experiment;
    if (seeds * arms.length > 1 || workOf({ ...arms[0], config, seed }, stored) !== this.work)
      return undefined;
    this.stored = stored;
    return stored.recordings.get(stored.selected);
  }

  /** Brings the run to the last step of its recording. */
  async goOnFrom({ history, checkpoints, ended }: Recording): Promise<void> {
    // A run that diverged takes that step again, and so says why.
    if (ended === "stopped") this.ended = ended;
    this.history = history;
    this.checkpoint = checkpoints.at(-1)?.[0];
    if (this.checkpoint) this.run.restore(this.checkpoint);
    while (this.run.step < history.head) await this.run.advance();
  }

  /** Gives whether it is time to save. */
  record(report: StepReport, record?: StepRecord): boolean {
    this.history.append([report], record);
    if (report.stopped) this.ended = "stopped";
    return performance.now() - this.savedAt >= SAVE_EVERY_MS;
  }

  /** The run file. A run that a step has broken keeps its earlier checkpoint. */
  async text(isBroken = false): Promise<string> {
    if (!isBroken) this.checkpoint = await this.run.checkpoint();
    const { history, checkpoint, ended } = this;
    const recording = { history, checkpoints: checkpoint ? [[checkpoint]] : [], ended };
    return writeRunFile({ ...this.stored, recordings: new Map([[this.stored.selected, recording]]) });
  }

  /** Counts the seconds to the next save from now. */
  saved(): void {
    this.savedAt = performance.now();
  }
}

const jobFile = (folder: string, job: Job): string => join(folder, `${contentHash(job)}.json`);

const OF_A_JOB: About = {
  experiment: { title: "Unfinished", preset: DEFAULT_PRESET, backend: "wasm" },
  backend: "wasm",
};

/** Keeps each job that takes more than a few seconds as a run file in `folder`, and goes on from those there. */
export function keepJobsIn(folder: string): JobHost["keep"] {
  return async (job, run) => {
    const path = jobFile(folder, job);
    const recorder = new Recorder(run, OF_A_JOB);
    const recording = await recorder.recordingIn(path);
    if (recording) await recorder.goOnFrom(recording);
    recorder.saved();
    return {
      earlier: recorder.history.reports(run.step),
      async add(report) {
        if (!recorder.record(report) || report.stopped) return;
        await onFile("write to", folder, () => mkdir(folder, { recursive: true }));
        await writeWhole(path, await recorder.text());
        recorder.saved();
      },
    };
  };
}

/** Call it once the job's result is stored. */
export async function forgetJob(folder: string, job: Job): Promise<void> {
  await rm(jobFile(folder, job), { force: true });
  await removeDrafts(folder, jobFile(folder, job));
}
