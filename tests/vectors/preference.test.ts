import { ask, critiqueGuess, revise, wins } from "../../envs/preference/rules";
import { checkVectors } from "./load";

checkVectors("preference", ({ weights, items, focusSize, rounds }) => {
  let interview = {
    weights,
    items,
    focusSize: focusSize ?? weights.length,
    guess: weights.map(() => 0.5),
    rounds: [],
  };
  return {
    rounds: rounds.map(({ pair, focus, guess }) => {
      const asked = ask(interview, { pair, focus: focus ?? [...weights.keys()] });
      const { feedback, critique } = asked.rounds.at(-1);
      interview = revise(asked, guess);
      return {
        feedback,
        asCritique: critique,
        btCritique: critiqueGuess(asked, guess),
        rewardIfFinal: Number(wins(weights, guess)),
      };
    }),
  };
});
