/** Settings that are valid but cannot act. They get a warning and never a refusal. */
import { definitionOf, environmentOf, policyOf } from "./environment";
import { needsOf } from "./needs";
import { PRESETS, type PresetName } from "./presets";
import { timeline, type RunSpec } from "./run";
import type { Config, Path } from "./settings";
import { registryOf } from "./registry";

type Schedule = Omit<RunSpec, "seed">;

export interface IdleSetting {
  readonly path: Path;
  /** Finishes "… has no effect, because". */
  readonly reason: string;
  /** The whole sentence, which calls the setting by its path. */
  readonly message: string;
}

export interface Asked {
  /** The arms or cells that are compared. A setting that acts in any of them is not idle. */
  readonly runs: readonly Schedule[];
  /** The paths that the user set at the start. Those of the runs' timed changes are added. */
  readonly given: readonly Path[];
  /** Where the runs came from, to tell of a setting of the preset's that they had to drop. */
  readonly preset?: PresetName;
  /** The last step, if one is known. */
  readonly steps?: number;
}

/** Why a setting cannot act under this config, or nothing if it can. */
export function whyIdle(config: Config, path: Path): string | undefined {
  return needsOf(path, registryOf(config)).find(({ met }) => !met(config))?.otherwise;
}

/** The configs that a run trains with. Where changes come at step 0, the starting config is not among them. */
function stagesOf(run: Schedule, steps = Infinity): ReturnType<typeof timeline> {
  return timeline(run).filter(({ from }, i, all) => from <= steps && all[i + 1]?.from !== from);
}

/** For each stretch of a run in which the user's value of `path` holds, why it is idle there. */
function reasonsIn(run: Schedule, path: Path, { given, steps }: Asked): (string | undefined)[] {
  const change = run.changes.filter((each) => each.path === path).sort((a, b) => a.step - b.step)[0];
  const since = given.includes(path) ? 0 : change?.step;
  if (since === undefined) return [];
  const stages = stagesOf(run, steps).filter(({ from }) => from >= since);
  if (stages.length === 0) return [`it changes at step ${since}, and the run ends at step ${steps}`];
  return stages.map(({ config }) => whyIdle(config, path));
}

/** `configure` drops these two of a preset's settings where they cannot work. */
function droppedFromPreset({ preset, runs, given }: Asked): IdleSetting[] {
  if (!preset) return [];
  const { settings } = PRESETS[preset];
  const solvable = runs.find(({ config }) => !config.outOfReach && !environmentOf(config).startOutOfReach);
  const forgetful = runs.map(({ config }) => policyOf(config)).find(({ can }) => !can.readEarlierTurns);
  const reasons = {
    outOfReach: solvable && `${definitionOf(solvable.config).title} has no problems that are out of reach`,
    "context.mode": forgetful && `the ${forgetful.name} policy reads only the current turn`,
  };
  return (["outOfReach", "context.mode"] as const).flatMap((path) => {
    const reason = reasons[path];
    if (!reason || !settings[path] || given.includes(path)) return [];
    return { path, reason, message: `The preset's ${path}=${settings[path]} is dropped, because ${reason}.` };
  });
}

/** The settings that the user asked for, directly or through a preset, and that act at no step of any run. */
export function idleSettings(asked: Asked): IdleSetting[] {
  const changed = asked.runs.flatMap(({ changes }) => changes.map(({ path }) => path));
  const idle = [...new Set([...asked.given, ...changed])].flatMap((path) => {
    const reasons = asked.runs.flatMap((run) => reasonsIn(run, path, asked));
    const [reason] = reasons;
    if (!reason || reasons.includes(undefined)) return [];
    return { path, reason, message: `${path} has no effect, because ${reason}.` };
  });
  return [...droppedFromPreset(asked), ...idle];
}

/**
 * Runs of one seed train alike if they have the same key: it holds only the settings that act. An algorithm
 * is no more than the name of other settings, so it is left out too.
 */
export function trainingKey(run: Schedule, steps?: number): string {
  const stages = stagesOf(run, steps).map(({ from, config }) => {
    const acting = (Object.keys(config) as Path[]).filter(
      (path) => path !== "algorithm" && !whyIdle(config, path),
    );
    return { from, values: JSON.stringify(acting.sort().map((path) => [path, config[path]])) };
  });
  return JSON.stringify(stages.filter(({ values }, i) => values !== stages[i - 1]?.values));
}
