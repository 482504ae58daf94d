import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { StepContext } from "../step/context";
import type { Episode } from "../step/episode";
import { playEpisodes } from "../step/rollout";
import { inquiryMetrics } from "./inquiry";
import { swappedSuccess } from "./swap";

const TEMPERATURE = 0.5;

export async function validate(context: StepContext): Promise<Metrics> {
  const { task, config, heldOut, random } = context;
  const play = (problems: readonly unknown[]): Promise<Episode[]> =>
    playEpisodes(context, problems, random("validation"), TEMPERATURE);
  const problems = await heldOut.validationProblems;
  const episodes = await play(problems);
  return {
    "val/success": meanOf(episodes, ({ solved }) => solved),
    ...(config["metrics.swapReasoning"] && {
      "val/success_swapped": await swappedSuccess(context, episodes, TEMPERATURE),
    }),
    ...(await inquiryMetrics(task, episodes, (change) => play(problems.map(change)))),
  };
}
