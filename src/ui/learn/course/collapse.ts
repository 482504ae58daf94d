import { showValue } from "../../state/names";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import {
  ENTROPY,
  GENERIC,
  isWell,
  MI,
  pct,
  RETRIEVAL,
  shows,
  SUCCESS,
  type Reading,
} from "../lessons/reading";
import { choice, FILTER, moment, PAPER_BONUS, write } from "./pages";

const FLIP = 50;
/** A flip of the real switch up to this step takes the place of the lesson's own. */
const LATEST_FLIP = 150;

function collapse(run: Reading): Sighting {
  const facts = `[Entropy](entropy) ${run.went("control", ENTROPY)} and [mutual information](mi) ${run.went("control", MI)}; ${run.quote("control", GENERIC)} of its phrases are [generic](generic).`;
  return shows(run, "template-collapse")
    ? seen("Template collapse.", facts, "It still sounds varied, but says less and less about the board.")
    : unseen("No template collapse in this run.", facts, "A collapse loses much MI while entropy holds.");
}

function rescue(run: Reading): Sighting {
  const flip = run.forkStep("filter");
  const facts = `With the [filter](filter) from step ${flip}, MI ${run.went("filter", MI, flip)}; without it, MI is ${run.quote("control", MI)}. [Success](success) is ${run.against("filter", SUCCESS)}.`;
  if (!shows(run, "template-collapse")) return unseen("There was no collapse to undo.", facts);
  const recovering = run.diagnosis("filter").course === "recovering";
  return recovering || isWell(run, "filter")
    ? seen(
        recovering ? "Recovering." : "Rescued.",
        facts,
        "All that changed is which prompts it learns from.",
      )
    : unseen("No clear rescue in this run.", facts, "Press Play to see where it goes.");
}

function retrieval(run: Reading): Sighting {
  const facts = `Each row is a reasoning and each column a board. Reasoning [picks out its own board](retrieval) ${run.quote("filter", RETRIEVAL)} of the time with the filter, and ${run.quote("control", RETRIEVAL)} without.`;
  return shows(run, "template-collapse") && run.gain("filter", RETRIEVAL) >= 0.15
    ? seen("This is what MI measures.", facts, "A template leaves no diagonal.")
    : unseen("No sharp contrast in this run.", facts, "Only a collapsed policy loses its diagonal.");
}

function staging(run: Reading): Sighting {
  const { entropyCoef, outOfReach } = run.config("control");
  const facts = `The [entropy bonus](entropyBonus) is ${showValue(entropyCoef)}, where the paper has ${PAPER_BONUS}, and ${pct(outOfReach)} of the training boards are [out of reach](outOfReach).`;
  if (entropyCoef <= PAPER_BONUS) return unseen("This run's entropy bonus was not staged.", facts);
  return shows(run, "template-collapse")
    ? seen("The training was real, and the conditions staged.", facts, "That makes collapse take seconds.")
    : unseen("The conditions were staged, and the policy held all the same.", facts);
}

export const COLLAPSE: Lesson = {
  id: "template-collapse",
  title: "Template collapse, and its rescue",
  summary: "Watch a policy stop looking at the board, and bring it back with one switch.",
  pages: [
    choice("predict", "Predict.", {
      scene: { preset: "template-collapse", steps: 200 },
      text: "This [policy](policy) reasons about a board, then moves. We will reward it for solving boards. What will its reasoning become?",
      options: { sharper: "More precise", repeated: "One repeated line", generic: "Varied but empty" },
      answer: "generic",
      spots: ["says"],
    }),
    moment("collapse", collapse, {
      step: FLIP,
      speed: 5,
      text: "[Entropy](entropy) is the usual health check: while it stays high, the reasoning is varied. But is it still about the board? Read what it says.",
      spots: ["says", "chart:probe/mi"],
    }),
    moment("rescue", rescue, {
      action: "Switch the filter on",
      otherwise: { action: "Try the filter anyway" },
      forks: [{ role: "filter", at: FLIP, latest: LATEST_FLIP, overrides: FILTER }],
      speed: 20,
      text: "The run has split. One [arm](arm) goes on as before. The other learns only from the boards on which its tries earned [different rewards](rewardVariance).",
      spots: ["chart:probe/mi", "says"],
    }),
    moment("matrix", retrieval, {
      spots: ["matrix"],
      opens: { dialog: "matchGame", label: "Try it yourself" },
    }),
    moment("staged", staging, {
      spots: ["causes"],
      opens: { dialog: "llm", label: "And an LLM?" },
    }),
    write(
      "template collapse",
      "A colleague says: “Entropy is high, so the reasoning is healthy.” What do you answer?",
      { spots: ["charts"] },
    ),
  ],
};
