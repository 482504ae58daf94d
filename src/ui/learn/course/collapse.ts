import { SETTINGS } from "../../../schema/settings";
import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import {
  ENTROPY,
  GENERIC,
  isWell,
  MI,
  num,
  pct,
  shows,
  SUCCESS,
  went,
  type Reading,
} from "../lessons/reading";

const FLIP = 50;
/** A flip of the real switch up to this step takes the place of the lesson's own. */
const LATEST_FLIP = 150;
const END = 200;

function collapse(run: Reading): Finding {
  const facts = `[Entropy](entropy) ${went(run.change("control", ENTROPY))} and [mutual information](mi) ${went(run.change("control", MI))}; ${pct(run.at("control", GENERIC))} of its phrases are [generic](generic).`;
  return shows(run, "template-collapse")
    ? seen("Template collapse.", `${facts} It still sounds varied, but says less and less about the board.`)
    : unseen(
        "No template collapse in this run.",
        `${facts} A collapse would lose much of its MI while entropy holds.`,
      );
}

function rescue(run: Reading): Finding {
  const flip = run.forkStep("filter");
  const [before, mi, without] = [run.at("filter", MI, flip), run.at("filter", MI), run.at("control", MI)];
  const facts = `With the [filter](filter) from step ${flip}, MI ${went({ from: before, to: mi })}; without it, MI is ${num(without)}. [Success](success) is ${pct(run.at("filter", SUCCESS))} against ${pct(run.at("control", SUCCESS))}.`;
  const recovering = run.diagnosis("filter").course === "recovering";
  if (!shows(run, "template-collapse") || !(recovering || isWell(run, "filter")))
    return unseen("No clear rescue in this run.", `${facts} Press Play to see where it goes.`);
  return seen(
    recovering ? "Recovering." : "Rescued.",
    `${facts} All that changed is which prompts it learns from.`,
  );
}

function retrieval(run: Reading): Finding {
  const [filtered, control] = [run.at("filter", "probe/retrieval"), run.at("control", "probe/retrieval")];
  const facts = `Each row is a reasoning and each column a board. Reasoning [picks out its own board](retrieval) ${pct(filtered)} of the time with the filter, and ${pct(control)} without.`;
  return filtered - control >= 0.15
    ? seen("This is what MI measures.", `${facts} A template leaves no diagonal.`)
    : unseen(
        "The matrices look alike in this run.",
        `${facts} A collapsed policy would have lost its diagonal.`,
      );
}

function staging(run: Reading): Finding {
  const { entropyCoef, outOfReach } = run.config("control");
  const { paper } = SETTINGS.entropyCoef as { paper: number };
  const facts = `The [entropy bonus](entropyBonus) is ${entropyCoef}, where the paper has ${paper}, and ${pct(outOfReach)} of the training boards are [out of reach](outOfReach).`;
  return entropyCoef > paper
    ? seen("The training was real, and the conditions staged.", `${facts} That makes collapse take seconds.`)
    : unseen("This run's entropy bonus was not staged.", facts);
}

export const COLLAPSE: Lesson = {
  id: "template-collapse",
  title: "Template collapse, and its rescue",
  summary: "Watch a policy stop looking at the board, and bring it back with one switch.",
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: { preset: "template-collapse" },
      lead: "Predict.",
      question:
        "This [policy](policy) reasons about a board, then moves. We will reward it for solving boards. What will its reasoning become?",
      options: { sharper: "More precise", repeated: "One repeated line", generic: "Varied but empty" },
      answer: "generic",
      spots: ["says"],
    },
    {
      kind: "moment",
      id: "collapse",
      step: FLIP,
      speed: 5,
      watch:
        "[Entropy](entropy) is the usual health check: while it stays high, the reasoning is varied. But is it still about the board? Read what it says.",
      spots: ["says", "chart:probe/mi"],
      explain: collapse,
    },
    {
      kind: "moment",
      id: "rescue",
      action: "Switch the filter on",
      forks: [
        {
          role: "filter",
          at: FLIP,
          latest: LATEST_FLIP,
          overrides: { "filter.enabled": true },
        },
      ],
      step: END,
      speed: 20,
      watch:
        "The run has split. One [arm](arm) goes on as before. The other learns only from the boards on which its tries earned [different rewards](rewardVariance).",
      spots: ["chart:probe/mi", "says"],
      explain: rescue,
    },
    {
      kind: "moment",
      id: "matrix",
      step: END,
      spots: ["matrix"],
      opens: { dialog: "matchGame", label: "Try it yourself" },
      explain: retrieval,
    },
    {
      kind: "moment",
      id: "staged",
      step: END,
      spots: ["causes"],
      opens: { dialog: "llm", label: "And an LLM?" },
      explain: staging,
    },
    {
      kind: "write",
      id: "explain",
      question: "A colleague says: “Entropy is high, so the reasoning is healthy.” What do you answer?",
      spots: ["charts"],
    },
  ],
};
