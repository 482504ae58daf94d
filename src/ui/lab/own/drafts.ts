import { create } from "zustand";
import { persist } from "zustand/middleware";
import { armsText } from "../../../../envs/bandit/typed";
import { levelsText } from "../../../../envs/sokoban/own";
import { ownTitle } from "../../../schema/config/environment";
import type { Config } from "../../../schema/config";
import { MAX_TEXT_LENGTH } from "../../../schema/config/ownTasks";
import { OWN_PRESET, presetConfig } from "../../../schema/presets";
import { lab } from "../../state";
import { closeDialog } from "../../state/screen";

export type Kind = "levels" | "arms";

/** What has been typed outlasts the dialog and a reload. Text past the limit would not fit the browser's storage. */
export const useDrafts = create(
  persist((): Partial<Record<Kind, string>> => ({}), {
    name: "collapse-lab.pastedText",
    version: 1,
    partialize: (drafts) =>
      Object.fromEntries(Object.entries(drafts).filter(([, text]) => text.length <= MAX_TEXT_LENGTH)),
  }),
);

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

export function trainOn(overrides: Partial<Config>): void {
  if (!lab.loadPreset(OWN_PRESET, { overrides, title: ownTitle(presetConfig(OWN_PRESET, overrides)) }))
    return;
  closeDialog();
  lab.play();
}
