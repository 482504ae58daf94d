import { seen, unseen, type Finding, type Lesson } from "../lessons/lesson";
import { isWell, pct, shows, SUCCESS, went, type Reading } from "../lessons/reading";

const END = 150;
const BLANKED = "val/success_blanked";
const SELECTION = "probe/as";
const ABSORBED = "probe/absorbed";

/** What withholding the replies costs an arm. */
const reliance = (run: Reading, role: string): number => run.at(role, SUCCESS) - run.at(role, BLANKED);

function locked(run: Reading): Finding {
  const [success, selection] = [run.change("control", SUCCESS), run.change("control", SELECTION)];
  const facts = `Success ${went(success, pct)}; with every reading withheld it is ${pct(run.at("control", BLANKED))}. [Useful probes](as) ${went(selection, pct)}.`;
  return success.to > success.from && shows(run, "self-locking")
    ? seen(
        "It learned to guess, not to ask.",
        `${facts} Unread, a good probe earns nothing; and bad probes leave nothing to read.`,
      )
    : unseen("No self-locking in this run.", facts);
}

function askingAlone(run: Reading): Finding {
  const facts = `With critiques of its probes, ${pct(run.at("as", SELECTION))} are useful, it [takes in](bt) ${pct(run.at("as", ABSORBED))} of their readings, and success is ${pct(run.at("as", SUCCESS))} against ${pct(run.at("control", SUCCESS))}.`;
  return run.at("as", SUCCESS) - run.at("control", SUCCESS) < 0.15
    ? seen(
        "Half a key does not open it.",
        `${facts} In the paper's LLMs this alone does help; here it seldom does.`,
      )
    : unseen(
        "This time, critiques of the probes were enough.",
        `${facts} That is what the paper found, and it is rare here.`,
      );
}

function unlocked(run: Reading): Finding {
  const facts = `With both critiques, success is ${pct(run.at("both", SUCCESS))} against ${pct(run.at("control", SUCCESS))}, and ${pct(run.at("both", BLANKED))} with the readings withheld. ${pct(run.at("both", SELECTION))} of its probes are useful.`;
  return isWell(run, "both") &&
    run.at("both", SUCCESS) - run.at("control", SUCCESS) >= 0.15 &&
    reliance(run, "both") >= 0.2
    ? seen("Unlocked.", `${facts} Its answers now rest on what it finds out.`)
    : unseen("Not unlocked in this run.", `${facts} Press Play to see where it goes.`);
}

export const LOCKING: Lesson = {
  id: "self-locking",
  title: "Self-locking",
  summary: "An agent that must ask learns neither to ask nor to listen.",
  figure: [SUCCESS, BLANKED, SELECTION, "probe/bt"],
  pages: [
    {
      kind: "choice",
      id: "predict",
      scene: {
        preset: "self-locking",
        control: { name: "Outcome only", settings: { "arew.mode": "off" } },
        overrides: { "metrics.probeEvery": 10, "metrics.validateEvery": 10 },
      },
      lead: "Predict.",
      question:
        "This agent probes a device four times, takes notes, and is paid only for naming the broken parts. What will it learn?",
      options: { ask: "To probe well", guess: "To guess blindly", nothing: "Nothing at all" },
      answer: "guess",
      spots: ["says"],
      opens: { dialog: "play", label: "Try the task" },
    },
    {
      kind: "moment",
      id: "locked",
      step: END,
      speed: 20,
      watch:
        "The thin line is [success](success) with every reading withheld. If the agent uses its probes, the two lines will part.",
      spots: [`chart:${SUCCESS}`],
      opens: { dialog: "failure", label: "See its belief" },
      explain: locked,
    },
    {
      kind: "choice",
      id: "predict-as",
      lead: "Predict.",
      question:
        "[AReW](arew) credits single steps. Suppose that it credits only the good probes, and not the good notes. Will success rise?",
      options: { yes: "Clearly", no: "Hardly" },
      answer: "no",
    },
    {
      kind: "moment",
      id: "as",
      forks: [{ role: "as", name: "AS only", at: 0, overrides: { "arew.mode": "as" } }],
      step: END,
      speed: "max",
      watch: "The same run again from step 0, with critiques of [action selection](as).",
      spots: [`chart:${SELECTION}`],
      explain: askingAlone,
    },
    {
      kind: "moment",
      id: "both",
      action: "Credit the notes too",
      forks: [{ role: "both", name: "AS and BT", at: 0, overrides: { "arew.mode": "as+bt" } }],
      step: END,
      speed: "max",
      watch: "Once more, with critiques of [belief tracking](bt) as well. The reward is still the same.",
      select: "both",
      spots: ["charts"],
      opens: { dialog: "failure", label: "See the map" },
      explain: unlocked,
    },
    {
      kind: "write",
      id: "explain",
      question:
        "Your search agent's reward is rising. What one test would show whether it reads its search results?",
    },
  ],
};
