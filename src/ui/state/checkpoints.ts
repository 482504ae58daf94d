import type { Checkpoint } from "../../config/run";

/** One checkpoint for each seed, all of one step. */
type Together = readonly Checkpoint[];

/** How many checkpoints an arm keeps in memory over all its seeds. Each is about 1 MB. */
export const ARM_BUDGET = 16;

/** Whether a new checkpoint is worth its copy: a replay from the last would be 10 steps, or 2% of the run. */
export function isDue(kept: readonly Together[], head: number): boolean {
  const last = kept.at(-1)?.[0].step;
  return last === undefined || head - last >= Math.max(10, head / 50);
}

/**
 * At most `limit` of `kept`, always with the latest. They end up evenly spaced in √step, so closer together
 * early in the run, where most happens.
 */
export function thinned(kept: readonly Together[], limit: number): Together[] {
  const result = [...kept];
  const place = (index: number) => (index < 0 ? 0 : Math.sqrt(result[index][0].step));
  while (result.length > limit) {
    const gaps = result.slice(0, -1).map((_, index) => place(index + 1) - place(index - 1));
    result.splice(gaps.indexOf(Math.min(...gaps)), 1);
  }
  return result;
}
