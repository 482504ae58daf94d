/** Settings as the author of an environment or a method writes them. */
import type { Setting, SettingTable } from "../settings";

export type SettingSpec = {
  readonly label?: string;
  readonly help?: string;
  /**
   * Whether it can change during a run, as a method's settings can by default. An environment's live setting
   * has one base policy for all its values, so it must leave the fields and the grammar alone; each value of
   * any other gets a warm start of its own.
   */
  readonly live?: boolean;
} & (
  | {
      readonly type: "number" | "integer";
      readonly default: number;
      readonly min: number;
      readonly max: number;
    }
  | { readonly type: "boolean"; readonly default: boolean }
  | { readonly type: "choice"; readonly default: string; readonly choices: readonly string[] }
);

export type SettingSpecs = Readonly<Record<string, SettingSpec>>;

type ValueOf<Spec> = Spec extends { readonly choices: readonly (infer Choice)[] }
  ? Choice
  : Spec extends { readonly type: "boolean" }
    ? boolean
    : number;

export type SpecValues<Specs extends SettingSpecs> = { readonly [Key in keyof Specs]: ValueOf<Specs[Key]> };

/** The setting `noise` of `owner` has the path `owner.noise`. A key with a dot is a path already. */
export function pathOf(owner: string, key: string): string {
  return key.includes(".") ? key : `${owner}.${key}`;
}

/** The specs as settings like ours, under their full paths. */
export function settingsOf(owner: string, specs: SettingSpecs, liveByDefault: boolean): SettingTable {
  return Object.fromEntries(
    Object.entries(specs).map(([key, spec]): [string, Setting] => {
      const { label = key, help = "", live = liveByDefault } = spec;
      return [pathOf(owner, key), { ...spec, label, help, live }];
    }),
  );
}
