import { LanguageReply } from "../../agents/language/LanguageReply";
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
    const [prompt, ...rest] = turns.flatMap(({ state, reply }, turn) => {
      const asked = (told: string): string => `${turn ? "\n" : ""}user\n${told}\nassistant\n`;
      if (!(reply instanceof LanguageReply)) return [asked(context.task.describe(state)), reply.text];
      const { messages, begun, text } = reply.prompt;
      return [turn ? asked(messages.at(-1)!.content) + begun : text, reply.text];
    });
    return { prompt, reply: rest.join(""), reward: reward + penalty };
  });
}
