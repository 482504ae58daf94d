import { PRESETS } from "../../../config/presets";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { COHERENCE, IDENTICAL, shows, SUCCESS, type Reading } from "../lessons/reading";
import { choice, moment, write } from "./pages";

const { settings, remedy } = PRESETS["coherence-trap"];

function trap(run: Reading): Sighting {
  const facts = `[Coherence](coherence) ${run.went("control", COHERENCE)} and success ${run.went("control", SUCCESS)}. Over ${run.span().words}, every try was the same in ${run.span().quote("control", IDENTICAL)} of [groups](group).`;
  return shows(run, "coherence-trap")
    ? seen(
        "Certain, and wrong.",
        facts,
        "Equal tries have no [advantage](advantage), so nothing pulls it out.",
      )
    : unseen("No coherence trap in this run.", facts);
}

/** The finding for an arm that should escape the trap. */
function escape(run: Reading, role: string, condition: string, headline: string, moral: string): Sighting {
  const facts = `${condition}, success is ${run.against(role, SUCCESS)}. Over ${run.span().words}, copies made up ${run.span().against(role, IDENTICAL)} of groups.`;
  if (!shows(run, "coherence-trap")) return unseen("There was no trap to escape.", facts);
  return run.span().at(role, IDENTICAL) <= 0.25 && run.gain(role, SUCCESS) >= 0.15
    ? seen(headline, facts, moral)
    : unseen("No clear escape in this run.", facts);
}

function unpaid(run: Reading): Sighting {
  const moral = "The sums can be learned.";
  return escape(run, "unpaid", "Paid for the task alone", "The coherence reward is the cause.", moral);
}

function diverse(run: Reading): Sighting {
  const moral = "While tries differ, the task can still tell them apart.";
  return escape(run, "diverse", "With diversity too", "Diversity keeps the door open.", moral);
}

export const COHERENCE_TRAP: Lesson = {
  id: "coherence-trap",
  title: "The coherence trap",
  summary: "Pay a policy for sounding sure, and it becomes sure of a wrong answer.",
  figure: [COHERENCE, IDENTICAL, SUCCESS],
  pages: [
    choice("predict", "Predict.", {
      scene: {
        preset: "coherence-trap",
        steps: 150,
        control: { name: "Coherence", settings: { "carl.weight": settings["carl.weight"] } },
        overrides: { "metrics.probeEvery": 10 },
      },
      text: "This policy does sums. We pay it for right answers, and also for [sounding sure](coherence). What will happen to its success?",
      options: { rise: "It rises faster", hold: "It holds", fall: "It falls" },
      answer: "fall",
      spots: ["says"],
    }),
    moment("trap", trap, {
      speed: 18,
      text: "A right answer is rare and hard to find. [Confidence](phi) pays on every sum, at once.",
      spots: ["charts"],
      opens: { dialog: "failure", label: "See one group" },
    }),
    moment("unpaid", unpaid, {
      action: "Take the reward away",
      forks: [{ role: "unpaid", name: "Task only", overrides: { "carl.weight": 0 } }],
      text: "Or are the sums just too hard? A control runs again from step 0, paid for right answers alone.",
      otherwise: { text: "A control runs again from step 0, paid for right answers alone." },
      spots: ["chart:val/success"],
    }),
    choice("predict-diversity", "Predict.", {
      text: "Now we keep the coherence reward, and also pay each try for [differing from its group](diversity). Will it stay out of the trap?",
      options: { yes: "Yes", no: "No" },
      answer: "yes",
    }),
    moment("diversity", diverse, {
      forks: [{ role: "diverse", overrides: remedy.settings }],
      text: "A third [arm](arm) starts from step 0, with both rewards.",
      spots: [`chart:${IDENTICAL}`, "chart:val/success"],
    }),
    write(
      "the coherence trap",
      "Why is a diversity reward of little use once every try in a group is already the same?",
    ),
  ],
};
