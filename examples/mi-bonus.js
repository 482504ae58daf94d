// A reward term that pays reasoning for fitting its own prompt better than the batch's other prompts.
//   collapse-lab train --plugin mi-bonus.js --set mi-bonus.weight=0.1
import { defineRewardTerm } from "collapse-lab";

export default [
  defineRewardTerm({
    name: "mi-bonus",
    title: "MI bonus",
    summary: "Pays a reasoning its share of the mutual information between prompts and reasonings.",
    crossScored: true,
    // log p(reasoning | its prompt) − log of the mean, over all prompts, of p(reasoning | prompt)
    score(episode, { crossScores, groupIndex }) {
      const highest = Math.max(...crossScores);
      const total = crossScores.reduce((sum, logProb) => sum + Math.exp(logProb - highest), 0);
      return crossScores[groupIndex] - highest - Math.log(total / crossScores.length);
    },
  }),
];
