import type { Metrics } from "../../schema/report";
import type { StepContext } from "../context";
import { meanOf, type Episode } from "../episode";
import { playEpisodes } from "../rollout";
import { inquiryMetrics } from "./inquiry";

const TEMPERATURE = 0.5;

export async function validate({ stage, policy, random }: StepContext): Promise<Metrics> {
  const play = (problems: readonly unknown[]): Promise<Episode[]> =>
    playEpisodes(stage, policy, problems, random("validation"), TEMPERATURE);
  const episodes = await play(stage.validationProblems);
  return {
    "val/success": meanOf(episodes, ({ solved }) => solved),
    ...(await inquiryMetrics(stage.env, episodes, (change) => play(stage.validationProblems.map(change)))),
  };
}
