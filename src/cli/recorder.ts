import { access, constants, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { ownTitle, policyOf } from "../schema/config/environment";
import { InputError } from "../schema/errors";
import { NO_ANSWERS, type Experiment } from "../schema/formats/experiment";
import { History, type Recording } from "../schema/formats/history";
import { PRESETS, type PresetName } from "../schema/presets";
import type { BackendChoice, BackendInfo, StepReport } from "../schema/messages/report";
import type { Checkpoint } from "../schema/formats/run";
import { writeRunFile } from "../schema/formats/runFile";
import type { Run } from "../train/run/run";
import { writeWhole } from "./files";
import { onFile, type Resumed } from "./resume";

const CHECKPOINT_EVERY = 20;
/** The metrics of more steps than this could pass the size that can be read back. */
const MAX_SAVED_STEPS = 100_000;

/** Finds out before training, not after it, that the run cannot be saved. Gives the path to write to. */
export async function checkOut(file: string, steps: number, resumed?: Resumed): Promise<string> {
  if (file.trim() === "") throw new InputError("--out must name a file; it is empty.");
  if (steps > MAX_SAVED_STEPS) {
    throw new InputError(
      `A run file holds at most ${MAX_SAVED_STEPS.toLocaleString("en")} steps; lower --steps or leave out --out.`,
    );
  }
  const path = await realpath(file).catch(() => file);
  const existing = await stat(path).catch(() => undefined);
  if ((existing && !existing.isFile()) || file.endsWith("/")) {
    throw new InputError(`--out must name an ordinary file, which ${JSON.stringify(file)} is not.`);
  }
  const source = resumed?.path === path ? resumed.stored.experiment : undefined;
  if (source && source.arms.length * source.seeds > 1) {
    throw new InputError(
      "--out would replace the file's other arms and seeds with this one; name another file.",
    );
  }
  await onFile("write", file, () => access(`${dirname(path)}/`, constants.W_OK));
  return path;
}

interface Launch {
  readonly preset: PresetName;
  readonly choice: BackendChoice;
  readonly backend: BackendInfo["name"];
}

/** Keeps what a run file needs while a run trains. After an error, the last checkpoint is still good. */
export class Recorder {
  ended: Recording["ended"];
  private readonly history: History;
  private checkpoint?: Checkpoint;

  constructor(
    private readonly run: Run,
    private readonly launch: Launch,
    private readonly resumed?: Resumed,
  ) {
    this.history = resumed?.history ?? new History(1);
    this.checkpoint = resumed?.checkpoint;
  }

  async record(report: StepReport): Promise<void> {
    this.history.append([report]);
    if (report.stopped) this.ended = "stopped";
    const isSlow = policyOf(this.run.spec.config).pretrained;
    if (isSlow || report.step % CHECKPOINT_EVERY === 0) await this.keepCheckpoint();
  }

  async keepCheckpoint(): Promise<void> {
    if (this.run.step >= 0) this.checkpoint = await this.run.checkpoint();
  }

  /** Writes the file whole or not at all, since it may replace the one that the run came from. */
  async save(path: string): Promise<void> {
    const { history, checkpoint, ended } = this;
    const text = writeRunFile({
      experiment: this.experiment(),
      answers: this.resumed?.stored.answers ?? NO_ANSWERS,
      selected: 0,
      origin: this.run.origin,
      backend: this.launch.backend,
      recordings: new Map([[0, { history, checkpoints: checkpoint ? [[checkpoint]] : [], ended }]]),
    });
    await onFile("write", path, () => writeWhole(path, text));
    console.error(`Saved the run at step ${history.head} in ${path}.`);
  }

  private experiment(): Experiment {
    const { config, seed, changes } = this.run.spec;
    const { preset, choice } = this.launch;
    const { name = "Command line", colour = 0 } = this.resumed?.arm ?? {};
    const about = this.resumed?.stored.experiment ?? {
      title: ownTitle(config) ?? PRESETS[preset].title,
      preset,
      locked: [],
      questions: [],
    };
    const arms = [{ id: 0, name, colour, changes: changes.toSorted((a, b) => a.step - b.step) }];
    return { ...about, config, seed, seeds: 1, arms, backend: choice };
  }
}
