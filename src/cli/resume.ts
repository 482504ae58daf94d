import { realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { withStoredData, type DataPaths } from "../node/data";
import { openRunFile, workOf } from "../node/recorder";
import { onFile } from "../node/write";
import { configure, differences } from "../config";
import { InputError, quote } from "../config/errors";
import type { Arm, Experiment } from "../formats/experiment";
import { History, type Recording } from "../formats/history";
import { parsePreset } from "../config/presets";
import { timeline, type RunSpec } from "../config/run";
import type { StoredRun } from "../formats/runFile";
import { parseWhole } from "../config/values";
import { BUILT_IN_REGISTRY, settingOf } from "../config/registry";
import { withMovedModel, type ModelFlags } from "./modelFlags";
import { changesOf, settingsOf, type SpecOptions } from "./spec";

export interface ResumeOptions extends SpecOptions, ModelFlags, DataPaths {
  readonly arm?: string;
}

/** One arm and seed of a run file, ready to go on. */
export interface Resumed extends Recording {
  /** The file's real path. */
  readonly path: string;
  /** When the file was last written, before it was read. */
  readonly savedAt: number;
  readonly stored: StoredRun;
  readonly arm: Arm;
  /** The name of the run as the file has it, before any flag moved its files or added a change. */
  readonly work: string;
  readonly spec: RunSpec;
}

function chooseArm({ experiment: { arms }, selected }: StoredRun, name?: string): Arm {
  const exact = arms.filter((arm) => (name === undefined ? arm.id === selected : arm.name === name));
  const found =
    exact.length > 0 ? exact : arms.filter((arm) => arm.name.toLowerCase() === name?.trim().toLowerCase());
  if (found.length === 1) return found[0];
  const names = arms.map((arm) => quote(arm.name)).join(", ");
  throw new InputError(`--arm must name one of the file's arms, which are ${names}; got ${quote(name)}.`);
}

/** The flags that began the run may be repeated, but they cannot alter its start. */
function checkStart({ preset, config }: Experiment, options: ResumeOptions): void {
  if (options.preset !== undefined && parsePreset(options.preset) !== preset) {
    throw new InputError(`--preset cannot change on --resume; this run's is ${preset}.`);
  }
  const [path] = differences(config, configure(config, settingsOf(options)));
  if (path) {
    throw new InputError(
      `--set cannot change the start of a resumed run, whose ${path} is ${quote(config[path])}${settingOf(config, path).live ? `; use --at STEP:${path}=VALUE` : ""}.`,
    );
  }
}

export async function resume(file: string, options: ResumeOptions): Promise<Resumed> {
  const { mtimeMs: savedAt } = await onFile("read", file, () => stat(file));
  const stored = await openRunFile(file, options.registry ?? BUILT_IN_REGISTRY);
  const { experiment } = stored;
  if (stored.recorded) {
    throw new InputError(
      `This is a recorded run, which holds no weights. To train it from step 0, use --preset ${experiment.preset} --seed ${experiment.seed}.`,
    );
  }
  checkStart(experiment, options);
  const arm = chooseArm(stored, options.arm);
  const [first, final] = [experiment.seed, experiment.seed + experiment.seeds - 1];
  const seed = parseWhole("--seed, for this run file,", options.seed ?? first, first, final);
  const offset = seed - first;
  const { history, checkpoints, ended } = stored.recordings.get(arm.id)!;

  const added = changesOf(options).filter(
    (change) => !arm.changes.some((known) => isDeepStrictEqual(known, change)),
  );
  const last = Math.min(history.head, ...added.map(({ step }) => step - 1));
  // A diverged run has no future as it stands, so it alone may be taken back.
  if (last < history.head && ended !== "diverged") {
    throw new InputError(
      `--at cannot change step ${last + 1}, since this run is already at step ${history.head}.`,
    );
  }
  const spec = {
    config: await withStoredData(withMovedModel(experiment.config, options), dirname(file), options),
    seed,
    changes: [...arm.changes, ...added],
  };
  timeline(spec);
  return {
    path: await realpath(file),
    savedAt,
    stored,
    arm,
    work: workOf({ config: experiment.config, seed, changes: arm.changes }, stored),
    spec,
    history: new History(1).extend(history.stretch(0, last, offset)),
    checkpoints: checkpoints.filter(([{ step }]) => step <= last).map((bySeed) => [bySeed[offset]]),
  };
}
