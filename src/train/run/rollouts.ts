import { LanguageReply } from "../../agents/language/LanguageReply";
import type { StepContext } from "../step/context";
import type { Group } from "../step/episode";

/** One episode, as the trainer of a language model would save it. */
export interface EpisodeText {
  readonly prompt: string;
  /** Every reply of the episode, with what the environment showed between them. */
  readonly reply: string;
  readonly reward: number;
}

export function episodeTexts(context: StepContext, groups: readonly Group[]): EpisodeText[] {
  const episodes = groups.flatMap((group) => group.episodes);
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
