import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { ENTROPY, MI, type Reading } from "../lessons/reading";
import { choice, moment, withFilter, write } from "./pages";

/** Steps a second, at which a recording's replies can be read. */
const PACE = 2;
const IN_REACH = "train/success_in_reach";

const whose = ({ recorded }: Reading): string => (recorded ? "In the recording" : "In your run");
const hasFallen = (run: Reading): boolean => run.kept("control", MI) <= 0.6;

function collapse(run: Reading): Sighting {
  const facts = `${whose(run)}, [MI](mi) ${run.went("control", MI)}, and [entropy](entropy) ${run.went("control", ENTROPY)}.`;
  const moral =
    "Drag the time cursor back and read: no grammar holds it to sentences, so it can lose those too.";
  return hasFallen(run)
    ? seen("A language model loses track of its prompt too.", facts, moral)
    : unseen("Its words still depend on the prompt.", facts, "MI comes from only a few replies here.");
}

function filtered(run: Reading): Sighting {
  const late = run.span();
  const facts = `${whose(run)}, MI with the [filter](filter) is ${run.against("filter", MI)}. Over ${late.words}, success on prompts that can pay is ${late.against("filter", IN_REACH)}.`;
  if (!hasFallen(run)) return unseen("There was no collapse to prevent.", facts);
  return run.kept("filter", MI) >= 0.9
    ? seen(
        "The same filter keeps its words on the prompt.",
        facts,
        "This is one seed. Compare the two arms' English.",
      )
    : unseen("The filter did not keep MI up.", facts);
}

export const LANGUAGE: Lesson = {
  id: "language-model",
  title: "A real language model",
  summary: "A collapse in English, from a recorded run. It needs no download.",
  figure: [ENTROPY, MI, IN_REACH],
  pages: [
    {
      kind: "note",
      id: "recorded",
      scene: { preset: "lm-collapse", steps: 40 },
      lead: "This run is recorded.",
      text: "A pretrained model picks one of two jobs, and only an adventurous one pays. Its text is unedited. To train it yourself instead, which takes a download and some minutes, press “Run it here” at any time.",
    },
    choice("predict", "Predict.", {
      text: "As in lesson 1, the [entropy bonus](entropyBonus) is turned up and most prompts cannot pay. What will [mutual information](mi) do without the filter?",
      options: { rise: "Rise", hold: "Hold", fall: "Fall" },
      answer: "fall",
    }),
    moment("collapse", collapse, {
      speed: PACE,
      text: "Read the replies as the steps go by: do they still name the two jobs?",
      spots: ["says"],
    }),
    withFilter("filter", filtered, {
      speed: PACE,
      spots: ["says", "chart:probe/mi"],
    }),
    write("a collapse", "What did the language model do that the small policy could not? What was the same?"),
  ],
};
