export type SettingValue = number | boolean | string;

interface Described {
  /** A few plain words. */
  readonly label: string;
  /** What it does, for someone who has not read the papers. */
  readonly help: string;
  /** Whether it can change during a run. */
  readonly live: boolean;
  /** Whether a value other than the default needs a base policy of its own. */
  readonly changesBase?: boolean;
  /** Its name in the papers or their code, where that differs. */
  readonly upstream?: string;
}

export interface NumberSetting extends Described {
  readonly type: "number" | "integer";
  readonly default: number;
  readonly min: number;
  readonly max: number;
  /** The value that the papers use. */
  readonly paper?: number;
}

export interface BooleanSetting extends Described {
  readonly type: "boolean";
  readonly default: boolean;
}

export interface ChoiceSetting extends Described {
  readonly type: "choice";
  readonly default: string;
  readonly choices: readonly string[];
}

/** Such as the user's own problems, in a stored form that the environment reads, and empty for its generated ones. */
export interface TextSetting extends Described {
  readonly type: "text";
  readonly default: string;
  readonly maxLength: number;
  /** Set where the text is a few numbers and no task, so that the runs of a sweep may differ in it. */
  readonly varies?: boolean;
  readonly paper?: never;
}

/** One setting, as plain data. Controls, validation, CLI help and the reference are all made from these. */
export type Setting = NumberSetting | BooleanSetting | ChoiceSetting | TextSetting;

export function holdsTask(setting?: Setting): boolean {
  return setting?.type === "text" && !setting.varies;
}

export type SettingTable = { readonly [path: string]: Setting };

type ValueOf<S extends Setting> = S extends ChoiceSetting
  ? S["choices"][number]
  : S extends BooleanSetting
    ? boolean
    : S extends TextSetting
      ? string
      : number;

export type ValuesOf<Table extends SettingTable> = { readonly [Path in keyof Table]: ValueOf<Table[Path]> };
