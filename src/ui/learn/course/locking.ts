import { seen, unseen, type Sighting, type Lesson } from "../lessons/lesson";
import { isWell, shows, SUCCESS, type Reading } from "../lessons/reading";
import { choice, measuredEvery, moment, write } from "./pages";

const BLANKED = "val/success_blanked";
const SELECTION = "probe/as";

function locked(run: Reading): Sighting {
  const facts = `Success ${run.went("control", SUCCESS)}; with every reading withheld it is ${run.quote("control", BLANKED)}. [Useful probes](as) ${run.went("control", SELECTION)}.`;
  const moral = "Unread, a good probe earns nothing; and bad probes leave nothing to read.";
  return run.kept("control", SUCCESS) > 1 && shows(run, "self-locking")
    ? seen("It learned to guess, not to ask.", facts, moral)
    : unseen("No self-locking in this run.", facts);
}

function askingAlone(run: Reading): Sighting {
  const facts = `With critiques of its probes, ${run.quote("as", SELECTION)} are useful, it [takes in](bt) ${run.quote("as", "probe/absorbed")} of their readings, and success is ${run.against("as", SUCCESS)}.`;
  if (!shows(run, "self-locking")) return unseen("There was no lock to open.", facts);
  return run.gain("as", SUCCESS) < 0.15
    ? seen(
        "Half a key does not open it.",
        facts,
        "In the paper's LLMs this alone does help; here it seldom does.",
      )
    : unseen("This time, critiques of the probes were enough.", facts, "That is what the paper found.");
}

function unlocked(run: Reading): Sighting {
  const facts = `With both critiques, success is ${run.against("both", SUCCESS)}, and ${run.quote("both", BLANKED)} with the readings withheld. ${run.quote("both", SELECTION)} of its probes are useful.`;
  const reliance = run.at("both", SUCCESS) - run.at("both", BLANKED);
  if (!shows(run, "self-locking")) return unseen("There was no lock to open.", facts);
  return isWell(run, "both") && run.gain("both", SUCCESS) >= 0.15 && reliance >= 0.2
    ? seen("Unlocked.", facts, "Its answers now rest on what it finds out.")
    : unseen("Not unlocked in this run.", facts, "Press Play to see where it goes.");
}

export const LOCKING: Lesson = {
  id: "self-locking",
  title: "Self-locking",
  summary: "An agent that must ask learns neither to ask nor to listen.",
  figure: [SUCCESS, BLANKED, SELECTION, "probe/bt"],
  pages: [
    choice("predict", "Predict.", {
      scene: {
        preset: "self-locking",
        steps: 150,
        control: { name: "Outcome only", settings: { "arew.mode": "off" } },
        overrides: measuredEvery(10, 10),
      },
      text: "This agent probes a device four times, takes notes, and is paid only for naming the broken parts. What will it learn?",
      options: { ask: "To probe well", guess: "To guess blindly", nothing: "Nothing at all" },
      answer: "guess",
      spots: ["says"],
      opens: { dialog: "play", label: "Try the task" },
    }),
    moment("locked", locked, {
      speed: 20,
      text: "The thin line is [success](success) with every reading withheld. If the agent uses its probes, the two lines will part.",
      spots: [`chart:${SUCCESS}`],
      opens: { dialog: "failure", label: "See its belief" },
    }),
    choice("predict-as", "Predict.", {
      text: "[AReW](arew) credits single steps. Suppose that it credits only the good probes, and not the good notes. Will success rise?",
      options: { yes: "Clearly", no: "Hardly" },
      answer: "no",
    }),
    moment("as", askingAlone, {
      forks: [{ role: "as", name: "AS only", overrides: { "arew.mode": "as" } }],
      text: "The same run again from step 0, with critiques of [action selection](as).",
      spots: [`chart:${SELECTION}`],
    }),
    moment("both", unlocked, {
      action: "Credit the notes too",
      forks: [{ role: "both", name: "AS and BT", overrides: { "arew.mode": "as+bt" } }],
      text: "Once more, with critiques of [belief tracking](bt) as well. The reward is still the same.",
      spots: ["charts"],
      opens: { dialog: "failure", label: "See the map" },
    }),
    write(
      "self-locking",
      "Your search agent's reward is rising. What one test would show whether it reads its search results?",
    ),
  ],
};
