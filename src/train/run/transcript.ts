import type { Reply } from "../../agents/contract";
import type { Transcript } from "../../schema/messages/transcript";
import type { StepContext } from "../step/context";
import type { StepResult } from "../step/step";

function reasoningOf({ reasoningText, tokens }: Reply): string {
  return reasoningText ?? tokens.flatMap(({ part, text }) => (part === "think" && text) || []).join(" ");
}

/** All that the policy wrote in a step. */
export function transcriptOf({ task, heldOut }: StepContext, { batch, probed }: StepResult): Transcript {
  const groups = batch.groups.map(({ outOfReach, episodes }, p) => ({
    outOfReach,
    kept: batch.selected.indices.includes(p),
    episodes: episodes.map(({ turns, reward, penalty, solved }) => ({
      turns: turns.map(({ state, reply }) => ({
        problem: task.describe(state),
        reasoning: reasoningOf(reply),
        actions: reply.actions,
      })),
      reward: reward + penalty,
      solved,
    })),
  }));
  if (!probed) return { groups };
  const rows = probed.rows.map(({ problem, reply }, i) => {
    return { problem, reasoning: reasoningOf(reply), logProbs: probed.scores.logProbSum[i] };
  });
  return { groups, probe: { problems: heldOut.probeProblems.map((state) => task.describe(state)), rows } };
}
