import type { EpisodeText } from "../train/run/rollouts";

/** A step's episodes, a line each, as verl writes them. */
export function verlLines(step: number, episodes: readonly EpisodeText[]): string {
  const rows = episodes.map(({ prompt, reply, reward }) => ({
    input: prompt,
    output: reply,
    gts: null,
    score: reward,
    step,
  }));
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
