import { PRESETS } from "../../../schema/presets";
import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { IDENTICAL, pct, shows, SUCCESS, went, type Reading } from "../lessons/reading";

const END = 150;

const copies = (run: Reading, role: string): number => run.span().mean(role, IDENTICAL);

function trap(run: Reading): Finding {
  const facts = `[Coherence](coherence) ${went(run.change("control", "carl/composite"))} and success ${went(run.change("control", SUCCESS), pct)}. Over ${run.span().words}, every try was the same in ${pct(copies(run, "control"))} of [groups](group).`;
  return shows(run, "coherence-trap")
    ? seen(
        "Certain, and wrong.",
        `${facts} Equal tries have no [advantage](advantage), so nothing pulls it out.`,
      )
    : unseen("No coherence trap in this run.", facts);
}

/** The finding for an arm that should escape the trap. */
const escape =
  (role: string, condition: string, headline: string, moral: string) =>
  (run: Reading): Finding => {
    const facts = `${condition}, success is ${pct(run.at(role, SUCCESS))} against ${pct(run.at("control", SUCCESS))}. Over ${run.span().words}, ${pct(copies(run, role))} of groups were copies, against ${pct(copies(run, "control"))}.`;
    return shows(run, "coherence-trap") &&
      copies(run, role) <= 0.25 &&
      run.at(role, SUCCESS) - run.at("control", SUCCESS) >= 0.15
      ? seen(headline, `${facts} ${moral}`)
      : unseen("No clear escape in this run.", facts);
  };

export const COHERENCE: Lesson = {
  id: "coherence-trap",
  title: "The coherence trap",
  summary: "Pay a policy for sounding sure, and it becomes sure of a wrong answer.",
  figure: ["carl/composite", IDENTICAL, SUCCESS],
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: {
        preset: "coherence-trap",
        control: {
          name: "Coherence",
          settings: { "carl.weight": PRESETS["coherence-trap"].settings["carl.weight"] },
        },
        overrides: { "metrics.probeEvery": 10 },
      },
      lead: "Predict.",
      question:
        "This policy does sums. We pay it for right answers, and also for [sounding sure](coherence). What will happen to its success?",
      options: { rise: "It rises faster", hold: "It holds", fall: "It falls" },
      answer: "fall",
      spots: ["says"],
    },
    {
      kind: "moment",
      id: "trap",
      step: END,
      speed: 18,
      watch: "A right answer is rare and hard to find. [Confidence](phi) pays on every sum, at once.",
      spots: ["charts"],
      opens: { dialog: "failure", label: "See one group" },
      explain: trap,
    },
    {
      kind: "moment",
      id: "unpaid",
      action: "Take the reward away",
      forks: [{ role: "unpaid", name: "Task only", at: 0, overrides: { "carl.weight": 0 } }],
      step: END,
      speed: "max",
      watch: "Or are the sums just too hard? A control runs again from step 0, paid for right answers alone.",
      spots: ["chart:val/success"],
      explain: escape(
        "unpaid",
        "Paid for the task alone",
        "The coherence reward is the cause.",
        "The sums can be learned.",
      ),
    },
    {
      kind: "choice",
      id: "predict-diversity",
      lead: "Predict.",
      question:
        "Now we keep the coherence reward, and also pay each try for [differing from its group](diversity). Will it stay out of the trap?",
      options: { yes: "Yes", no: "No" },
      answer: "yes",
    },
    {
      kind: "moment",
      id: "diversity",
      forks: [{ role: "diverse", at: 0, overrides: PRESETS["coherence-trap"].remedy.settings }],
      step: END,
      speed: "max",
      watch: "A third [arm](arm) starts from step 0, with both rewards.",
      spots: [`chart:${IDENTICAL}`, "chart:val/success"],
      explain: escape(
        "diverse",
        "With diversity too",
        "Diversity keeps the door open.",
        "While tries differ, the task can still tell them apart.",
      ),
    },
    {
      kind: "write",
      id: "explain",
      question: "Why is a diversity reward of little use once every try in a group is already the same?",
    },
  ],
};
