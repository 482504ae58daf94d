import { pathOf, settingsOf } from "../../envs/own/specs";
import type { SettingTable, SettingValue } from "../../envs/settings";
import type { Method, MethodKind } from "./contract";

/** How a run comes to use a method: `path` has `value`, or where none is given, is neither 0 nor false. */
export interface Switch {
  readonly path: string;
  readonly value?: SettingValue;
}

interface Kind {
  /** What messages call it. */
  readonly noun: string;
  /** The function that makes an entry one of this kind. */
  readonly method: string;
  /** A kind without one is in use whenever it is loaded. */
  switchOf?(method: Method & { readonly weight?: string }): Switch;
  /** The setting that the switch is, for a kind whose methods each bring their own. */
  readonly ownSwitch?: (title: string) => SettingTable[string];
}

export const KINDS: Readonly<Record<MethodKind, Kind>> = {
  advantage: {
    noun: "advantage",
    method: "estimate",
    switchOf: ({ name }) => ({ path: "advantage", value: name }),
  },
  loss: { noun: "loss", method: "loss", switchOf: ({ name }) => ({ path: "loss", value: name }) },
  filter: {
    noun: "filter",
    method: "keep",
    switchOf: ({ name }) => ({ path: "filter.strategy", value: name }),
  },
  rewardTerm: {
    noun: "reward term",
    method: "score",
    switchOf: (term) =>
      "pay" in term
        ? { path: "reward.functions", value: term.name }
        : { path: term.weight ?? pathOf(term.name, "weight") },
    ownSwitch: (title) => ({
      type: "number",
      default: 0,
      min: -100,
      max: 100,
      live: true,
      label: `Weight of ${title}`,
      help: "Multiplies this reward term before it is added to an episode's score. At 0 the term is not used.",
    }),
  },
  metric: { noun: "metric", method: "measure" },
  controller: {
    noun: "controller",
    method: "control",
    switchOf: ({ name }) => ({ path: pathOf(name, "enabled") }),
    ownSwitch: (title) => ({
      type: "boolean",
      default: false,
      live: true,
      label: title,
      help: "Lets this controller change settings after each step.",
    }),
  },
};

export const METHOD_KINDS = Object.keys(KINDS) as MethodKind[];

/** All the settings that a method brings, under their full paths. */
export function methodSettings(kind: MethodKind, method: Method): SettingTable {
  const { switchOf, ownSwitch } = KINDS[kind];
  const own = settingsOf(method.name, method.settings ?? {}, true);
  if (!ownSwitch || "scoreBatch" in method || "pay" in method) return own;
  return { [switchOf!(method).path]: ownSwitch(method.title ?? method.name), ...own };
}

export function isSwitchedOn(
  kind: MethodKind,
  method: Method,
  config: Readonly<Partial<Record<string, SettingValue>>>,
): boolean {
  const { path, value } = KINDS[kind].switchOf?.(method) ?? {};
  return path === undefined || (value === undefined ? Boolean(config[path]) : config[path] === value);
}
