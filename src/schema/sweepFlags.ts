/** Settings as they stand in a stored sweep, in its command and under its figures. */
import { parseOverrides, type Config, type Overrides, type Path } from "./config";
import { SETTINGS } from "./settings";

/** The settings that hold the user's own problems, and the flags that read those from a file. */
const FILE_FLAGS: Partial<Record<string, string>> = {
  "sokoban.levels": "--levels",
  "bandit.arms": "--payoffs",
} satisfies Partial<Record<Path, string>>;
const LONGEST_INLINE = 200;

/** Checked and in order of path, so that equal settings give equal JSON. */
export function sortedSettings(given: Overrides): Partial<Config> {
  return Object.fromEntries(Object.entries(parseOverrides(given)).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Each as `path=value`, except that the user's own problems are only named. */
export function settingWords(set: Partial<Config>): string[] {
  return Object.entries(set).map(([path, value]) =>
    SETTINGS[path as Path]?.type === "text" ? `own ${path}` : `${path}=${value}`,
  );
}

export function setFlags(set: Partial<Config>): string[][] {
  return Object.entries(set).map(([path, value]) => {
    const flag = String(value).length > LONGEST_INLINE && FILE_FLAGS[path];
    return flag ? [flag, "YOUR-FILE"] : ["--set", `${path}=${value}`];
  });
}

function shellWord(word: string): string {
  return /^[\w.,:=+@/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandLine(command: string, flags: readonly (readonly string[])[]): string {
  return `collapse-lab ${command} ${flags.flat().map(shellWord).join(" ")}`;
}
