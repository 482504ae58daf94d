import { showValue } from "../../state/names";
import { RECORDINGS } from "../../state/recordings";
import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { ENTROPY, MI, num, shows, SUCCESS, type Reading } from "../lessons/reading";
import { emptySentenceWins } from "./evidence";
import { FORMER_PAGES } from "./formerLanguage";
import { choice, FILTER, moment, withFilter, write } from "./pages";

const RECORDING = RECORDINGS["lm-collapse"]!;
/** The last steps before the filter comes on, in the recording's other two arms. */
const [, LATE_FLIP, EARLY_FLIP] = RECORDING.forks.map(({ step }) => step);
/** By then the collapse is complete, and that step's batch has an easy sum to read. */
const PAUSE = 25;
/** Where the two entropies are compared, while MI is falling. */
const MIDWAY = 15;
/** Where the arm that was filtered later has the least MI. */
const LOWEST = 20;
/** Steps a second, at which a recording's replies can be read. */
const PACE = 2;

function sickRun(run: Reading): Sighting {
  const facts = `Without the [filter](filter), [MI](mi) ${run.went("control", MI)} and [success](success) ${run.went("control", SUCCESS)}. With it, they are ${run.quote("filter", MI)} and ${run.quote("filter", SUCCESS)}.`;
  const [start, sick, healthy] = [
    run.readout("control", ENTROPY, 0),
    ...["control", "filter"].map((role) => run.readout(role, ENTROPY, MIDWAY)),
  ].map(Number);
  const parted = shows(run, "template-collapse") && run.kept("filter", MI) >= 0.9;
  const bothFell = ["control", "filter"].every((role) => run.kept(role, ENTROPY) < 1);
  return parted && bothFell && healthy < Math.min(start, sick)
    ? seen(
        "Run B, unfiltered, is sick.",
        facts,
        `[Entropy](entropy) has fallen in both by now, and sooner in the healthy run: at step ${MIDWAY} it was ${num(healthy)} against ${num(sick)}.`,
      )
    : unseen("This run went another way than the recording.", facts);
}

function emptyWinner({ tries }: Reading): Sighting {
  if (!tries)
    return unseen("No such group in this run.", "The search needs GRPO, hard sums and a format penalty.");
  const rewards = tries.episodes.map(({ reward }) => reward);
  return seen(
    `An empty sentence wins by ${showValue(Math.max(...rewards) - Math.min(...rewards))}.`,
    "The sum is too hard, and tries that work on it are cut off and [penalised](formatPenalty).",
    `[GRPO](grpo) divides by the tiny spread, so the winner gets +${num(Math.max(...tries.advantages))}, as if it had won by 1.`,
    "This route is amplified noise, where the paper stresses the [regulariser](regulariser).",
  );
}

function laterFilters(run: Reading): Sighting {
  const [early, late] = ["early", "late"].map((role) => run.forkStep(role) + 1);
  const facts = `With the filter from step ${early}, MI is ${run.quote("early", MI)} and success ${run.quote("early", SUCCESS)}. From step ${late}, they are ${run.quote("late", MI)} and ${run.quote("late", SUCCESS)}.`;
  const [sooner, later] = ["early", "late"].map((role) => Number(run.readout(role, MI, LOWEST)));
  const recovered = ["early", "late"].every((role) => run.kept(role, MI) >= 0.9);
  return run.kept("control", MI) <= 0.5 && recovered && later < sooner
    ? seen(
        "Both recover, the later one slowly.",
        facts,
        `At step ${LOWEST}, MI was ${num(sooner)} against ${num(later)}.`,
        "The filter needs a try that is still right, and those grow rare as the collapse goes on.",
      )
    : unseen("The two flips went another way than in the recording.", facts);
}

export const LANGUAGE: Lesson = {
  id: "language-model",
  title: "A real language model",
  summary:
    "Template collapse in English, at the paper's own entropy bonus. It is recorded, and needs no download.",
  pages: [
    choice("sick", "Diagnose.", {
      scene: { preset: "lm-collapse", steps: PAUSE },
      text: "We recorded two runs of a pretrained language model on sums, at the paper's own [entropy bonus](entropyBonus). One still calculates, and one has stopped. By their [entropy](entropy), which is sick?",
      curves: { title: "Which run is sick?", key: ENTROPY, arms: { a: 1, b: 0 } },
      options: { a: "Run A", b: "Run B" },
      answer: "b",
    }),
    withFilter("sick-run", sickRun, {
      speed: PACE,
      select: "control",
      text: "Now read what both runs wrote. Equations are checked, and words that were also said of another sum are marked.",
      spots: ["says", "chart:probe/mi"],
    }),
    moment("group", emptyWinner, {
      action: "Show me why",
      search: { role: "control", find: emptySentenceWins },
      spots: ["causes"],
    }),
    moment("later-filters", laterFilters, {
      action: "Filter it later",
      forks: [
        { role: "early", at: EARLY_FLIP, overrides: FILTER },
        { role: "late", at: LATE_FLIP, overrides: FILTER },
      ],
      step: RECORDING.steps,
      speed: 2 * PACE,
      text: `Back to the sick run. One new [arm](arm) gets the filter at step ${EARLY_FLIP + 1}, and one at step ${LATE_FLIP + 1}. Can it stop what has begun?`,
      spots: ["chart:probe/mi"],
    }),
    write(
      "template collapse",
      "On a sum that is too hard, rewards differ only by the format penalty. Name two ways to keep that from teaching a model to say nothing, and a cost of each.",
    ),
  ],
  formerPages: FORMER_PAGES,
};
