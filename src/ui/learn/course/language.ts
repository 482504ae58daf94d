import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { ENTROPY, MI, num, pct, went, type Reading } from "../lessons/reading";

const END = 40;
const IN_REACH = "train/success_in_reach";

function collapse(run: Reading): Finding {
  const mi = run.change("control", MI);
  const facts = `[MI](mi) ${went(mi)}, and [entropy](entropy) ${went(run.change("control", ENTROPY))}.`;
  return mi.kept <= 0.6
    ? seen(
        "A language model collapses too.",
        `${facts} Drag the time cursor back and read: no grammar holds it to sentences, so it can lose those as well.`,
      )
    : unseen(
        "Its words still depend on the prompt in this run.",
        `${facts} MI comes from only 16 replies here.`,
      );
}

function filtered(run: Reading): Finding {
  const late = run.span();
  const [success, without] = ["filter", "control"].map((role) => late.mean(role, IN_REACH));
  const facts = `With the [filter](filter), MI is ${num(run.at("filter", MI))} against ${num(run.at("control", MI))}. Over ${late.words}, success on prompts that can pay is ${pct(success)} against ${pct(without)}.`;
  return success - without >= 0.2 && run.at("filter", MI) > run.at("control", MI)
    ? seen("The same filter helps.", `${facts} Compare the two arms' English.`)
    : unseen("The filter gained little in this run.", facts);
}

export const LANGUAGE: Lesson = {
  id: "language-model",
  title: "A real language model",
  summary: "The same collapse in English. It needs a download of 271 MB, and some minutes.",
  figure: [ENTROPY, MI, IN_REACH],
  pages: [
    {
      kind: "note",
      id: "recorded",
      scene: { preset: "lm-collapse" },
      headline: "First, a recorded run.",
      text: "A pretrained model picks one of two jobs, and only an adventurous one pays. Play the recording and read both arms. To go on with a run of your own, press “Run it here”.",
    },
    {
      kind: "choice",
      id: "predict",
      lead: "Predict.",
      question:
        "Your run has another [seed](seed). As in the demo, the [entropy bonus](entropyBonus) is turned up and most prompts cannot pay. What will [mutual information](mi) do without the filter?",
      options: { rise: "Rise", hold: "Hold", fall: "Fall" },
      answer: "fall",
    },
    {
      kind: "moment",
      id: "collapse",
      step: END,
      speed: "max",
      watch:
        "If it has not started, press “Run it here”. Then read the replies as they are written: do they still name the two jobs?",
      spots: ["says"],
      explain: collapse,
    },
    {
      kind: "moment",
      id: "filter",
      action: "Compare with the filter",
      forks: [{ role: "filter", at: 0, overrides: { "filter.enabled": true } }],
      step: END,
      speed: "max",
      watch: "The same run again from step 0, learning only from prompts whose rewards vary.",
      spots: ["says", "chart:probe/mi"],
      explain: filtered,
    },
    {
      kind: "write",
      id: "explain",
      question: "What did the language model do that the small policy could not? What was the same?",
    },
  ],
};
