/** Levels and arms from the user's text, as the settings that train on them. Loaded only where text is read. */
import { readPayoffs } from "../../envs/bandit/typed";
import { counted } from "../../envs/own/problems";
import { NO_LEVEL, readLevels } from "../../envs/sokoban/pasted";
import type { Config } from ".";

export { MAX_TEXT_LENGTH } from "../../envs/own/problems";

export interface OwnTask {
  /** Absent if nothing can be trained on, and then the last of `remarks` says why. */
  readonly settings?: Partial<Config>;
  /** What loaded, what did not, and what training will do. */
  readonly remarks: readonly string[];
}

export function levelSettings(stored: string): Partial<Config> {
  return { env: "sokoban", "sokoban.levels": stored };
}

/** GRPO can lock in on a sure small payoff, so the user's arms start from Dr. GRPO, which follows the average. */
export function armSettings(stored: string): Partial<Config> {
  return { env: "bandit", "bandit.arms": stored, algorithm: "dr-grpo" };
}

export function levelsTask(text: string): OwnTask {
  const { loaded, leftOut, refusals, notes, stored } = readLevels(text);
  if (!stored) return { remarks: [...refusals, ...notes, NO_LEVEL] };
  const count = `Loaded ${loaded.length} of ${counted(loaded.length + leftOut.length, "level")}.`;
  return { settings: levelSettings(stored), remarks: [...refusals, count, ...notes] };
}

export function armsTask(text: string): OwnTask {
  const { arms, notes, stored } = readPayoffs(text);
  const listed = arms.map(
    ([name, pays, chance]) => `${name} pays ${pays}${chance < 1 ? ` with chance ${chance}` : ""}`,
  );
  return {
    settings: armSettings(stored),
    remarks: [`Loaded ${arms.length} arms: ${listed.join("; ")}.`, ...notes],
  };
}
