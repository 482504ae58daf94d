import type { Metrics } from "../../schema/report";
import type { StepContext } from "../context";
import { meanOf } from "../episode";
import { playEpisodes } from "../rollout";

const TEMPERATURE = 0.5;

export async function validate({ stage, policy, random }: StepContext): Promise<Metrics> {
  const episodes = await playEpisodes(
    stage,
    policy,
    stage.validationProblems,
    random("validation"),
    TEMPERATURE,
  );
  return { "val/success": meanOf(episodes, ({ solved }) => solved) };
}
