import { create } from "zustand";
import { armsText } from "../../../../envs/bandit/typed";
import { levelsText } from "../../../../envs/sokoban/own";
import { ownTitle } from "../../../config/environment";
import type { Config } from "../../../config";
import { OWN_PRESET, presetConfig } from "../../../config/presets";
import { lab } from "../../state";
import { closeDialog, useScreen } from "../../state/screen";
import { preference } from "../../kit/preferences";

export type Kind = "levels" | "arms";

export type Tab = Kind | "data" | "code";

/** The dialog's tab, once the user or a dropped file has chosen one. Until then, it is that of the open run. */
export const useTab = create<{ tab?: Tab }>(() => ({}));
useScreen.subscribe(
  ({ dialog }, before) => before.dialog === "own" && dialog !== "own" && useTab.setState({}, true),
);

/** What has been typed outlasts the dialog and a reload. */
export const useDrafts = preference<Partial<Record<Kind, string>>>("pastedText", {});

/** The open run's own levels or arms, as text to edit. */
export function textOf(kind: Kind, config: Config): string {
  if (kind === "levels") return levelsText(config["sokoban.levels"]);
  return config["bandit.arms"] && armsText(config["bandit.arms"]);
}

/** What `read` makes of the text, or why it cannot. Blank text is neither. */
export function reading<Result>(
  text: string,
  read: (text: string) => Result,
): { result?: Result; error?: string } {
  try {
    return text.trim() ? { result: read(text) } : {};
  } catch (error) {
    return { error: (error as Error).message };
  }
}

/** Gives whether the task was loaded. */
export function loadOwn(overrides: Partial<Config>): boolean {
  return lab.loadPreset(OWN_PRESET, { overrides, title: ownTitle(presetConfig(OWN_PRESET, overrides)) });
}

export function trainOn(overrides: Partial<Config>): void {
  if (!loadOwn(overrides)) return;
  closeDialog();
  lab.play();
}
