import { ranked } from "../../rl/filters";
import { allTied, groupStd } from "../../rl/stats";
import type { Advantage } from "../contract";

/**
 * Pass@k (Tang et al. 2025, arXiv:2503.19595), as verl has it. An episode is worth what the group's best
 * score would lose without it, so only a sole best one earns anything.
 *   A_best = (R_best − R_second) / (σ + 1e-6),   A = 0 for the rest
 */
export const passAtK: Advantage = {
  name: "passk",
  title: "Pass@k",
  summary: "Credits only a group's best episode, by its lead over the second best.",
  estimate({ scores }) {
    const [best, second] = ranked(scores, "largest");
    const lead = allTied([scores[best], scores[second]]) ? 0 : scores[best] - scores[second];
    return scores.map((_, i) => (i === best ? lead / (groupStd(scores) + 1e-6) : 0));
  },
};
