/** Settings and timed changes as they stand in a stored sweep, in its command and under its figures. */
import * as z from "zod/mini";
import { parseOverrides, type Config, type Overrides, type Path } from "../../config";
import { parseChange, type Change } from "../../config/run";
import { holdsTask } from "../../config/settings";
import { settingOf, withRegistry, type Registry } from "../../config/registry";

/** The settings that hold the user's own problems, and the flags that read those from a file. */
const FILE_FLAGS: Partial<Record<string, string>> = {
  "sokoban.levels": "--levels",
  "bandit.arms": "--payoffs",
} satisfies Partial<Record<Path, string>>;
const LONGEST_INLINE = 200;

/** Checked and in order of path, so that equal settings give equal JSON. Like a config, they carry their registry. */
export function sortedSettings(given: Overrides, registry: Registry): Partial<Config> {
  const sorted = Object.entries(parseOverrides(given, registry)).sort(([a], [b]) => (a < b ? -1 : 1));
  return withRegistry(Object.fromEntries(sorted), registry);
}

/** Each as `path=value`, except that the user's own problems are only named. */
export function settingWords(set: Partial<Config>): string[] {
  return Object.entries(set).flatMap(([path, value]) => {
    if (/^data\.(file|testFile)$/.test(path)) return value ? `${path}=${value}` : [];
    if (!holdsTask(settingOf(set, path as Path))) return `${path}=${value}`;
    // A data set's columns and hash follow from its file.
    return path.startsWith("data.") ? [] : `own ${path}`;
  });
}

export function setFlags(set: Partial<Config>): string[][] {
  return Object.entries(set).map(([path, value]) => {
    const flag = String(value).length > LONGEST_INLINE && FILE_FLAGS[path];
    return flag ? [flag, "YOUR-FILE"] : ["--set", `${path}=${value}`];
  });
}

export const CHANGES = z.array(
  z.object({
    step: z.unknown(),
    path: z.string(),
    value: z.unknown(),
    ramp: z.optional(z.object({ until: z.unknown(), to: z.unknown() })),
  }),
);
export type GivenChanges = z.infer<typeof CHANGES>;

/** Checked and in order of step. */
export function sortedChanges(given: GivenChanges, registry: Registry): Change[] {
  const changes = given.map((change) => parseChange(change, registry));
  return changes.sort((a, b) => a.step - b.step);
}

export function changeWords(changes: readonly Change[]): string[] {
  return changes.map(({ step, path, value, ramp }) =>
    ramp
      ? `${path}=${value} to ${ramp.to} over steps ${step}–${ramp.until}`
      : `${path}=${value} from step ${step}`,
  );
}

/** As `--at` or `--ramp` takes it. */
export function spelledChange({ step, path, value, ramp }: Change): string {
  return ramp ? `${step}:${ramp.until}:${path}=${value}:${ramp.to}` : `${step}:${path}=${value}`;
}

export function changeFlags(changes: readonly Change[]): string[][] {
  return changes.map((change) => [change.ramp ? "--ramp" : "--at", spelledChange(change)]);
}

function shellWord(word: string): string {
  return /^[\w.,:=+@/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandLine(command: string, flags: readonly (readonly string[])[]): string {
  return `collapse-lab ${command} ${flags.flat().map(shellWord).join(" ")}`;
}
