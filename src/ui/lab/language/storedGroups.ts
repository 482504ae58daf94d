import { standardDeviation } from "simple-statistics";
import type { Transcript } from "../../../schema/messages/transcript";
import type { GroupSummary } from "../../../schema/messages/views";

/** A step's groups, as far as its transcript tells of them. */
export function storedGroups({ groups }: Transcript): GroupSummary[] {
  return groups.map(({ outOfReach, kept, episodes }) => {
    const scores = episodes.map(({ reward }) => reward);
    const rewardStd = scores.every((score) => score === scores[0]) ? 0 : standardDeviation(scores);
    return { outOfReach, scores, rewardStd, rank: rewardStd, kept, passesFilter: kept };
  });
}
