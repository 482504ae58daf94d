import { policyOf } from "../../schema/config/environment";
import type { Run } from "./run";
import { isDue } from "../step/context";
import { rollOut } from "../step/rollout";

/** One episode, as the trainer of a language model would save it. */
export interface EpisodeText {
  readonly prompt: string;
  /** Every reply of the episode, with what the environment showed between them. */
  readonly reply: string;
  readonly reward: number;
}

/**
 * The episodes that the run's next step will play, if that step probes. Chance is keyed by step, so playing
 * them here gives the same batch and changes nothing.
 */
export async function comingEpisodes(run: Run): Promise<EpisodeText[] | undefined> {
  const context = run.contextAt(run.step + 1);
  if (!isDue(context, "metrics.probeEvery")) return undefined;
  const episodes = (await rollOut(context)).flatMap((group) => group.episodes);
  return episodes.map(({ turns, reward, penalty }) => {
    const [prompt, ...rest] = turns.flatMap(({ state, reply }) => [
      `user\n${context.task.describe(state)}\nassistant\n`,
      reply.text,
    ]);
    // A language model's prompt is text, and holds its instruction too.
    const read = policyOf(context.config).pretrained ? String(turns[0].reply.promptKey) : prompt;
    return { prompt: read, reply: rest.join("\n"), reward: reward + penalty };
  });
}
