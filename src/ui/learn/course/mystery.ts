import { DIAGNOSIS_TITLES, REMEDIES, type Failure } from "../../../analysis/diagnosis";
import type { PresetName } from "../../../config/presets";
import { seen, unseen, type Sighting, type Lesson, type Scene } from "../lessons/lesson";
import {
  ENTROPY,
  IDENTICAL,
  isWell,
  MI,
  shows,
  SUCCESS,
  type Choices,
  type Reading,
} from "../lessons/reading";
import { choice, measuredEvery, moment, write } from "./pages";

interface Patient {
  readonly preset: PresetName;
  readonly failure: Failure;
  readonly steps: number;
  /** What tells this failure from the others. */
  sign(run: Reading): string;
}

/** Two share a task, so that the task gives neither away. */
const PATIENTS: Readonly<Record<string, Patient>> = {
  a: {
    preset: "coherence-trap",
    failure: "coherence-trap",
    steps: 150,
    sign: (run) =>
      `The tries became copies and success ${run.went("control", SUCCESS)}, because it was paid for [sounding sure](coherence).`,
  },
  b: {
    preset: "math-collapse",
    failure: "template-collapse",
    steps: 150,
    sign: (run) =>
      `[MI](mi) ${run.went("control", MI)} while [entropy](entropy) ${run.went("control", ENTROPY)}: varied words that no longer follow the sum.`,
  },
  c: {
    preset: "echo-trap",
    failure: "echo-trap",
    steps: 400,
    sign: (run) =>
      `[Entropy](entropy) ${run.went("control", ENTROPY)} and the tries became copies, with nothing but the task paying for it.`,
  },
};

const CURES: Readonly<Record<string, { readonly name: string; readonly for: Failure }>> = {
  filter: { name: "Filter", for: "template-collapse" },
  anchor: { name: "KL anchor", for: "echo-trap" },
  diversity: { name: "Diversity", for: "coherence-trap" },
};

const nameOf = (patient = "a"): string => `Run ${patient.toUpperCase()}`;
const patientOf = (choices: Choices): Patient => PATIENTS[choices.patient] ?? PATIENTS.a;
const cureOf = (choices: Choices): (typeof CURES)[string] => CURES[choices.cure] ?? CURES.filter;

const isIll = (run: Reading): boolean => shows(run, patientOf(run.choices).failure);

function ward({ preset, steps }: Patient, title: string): Scene {
  const overrides = measuredEvery(5, 10);
  return { preset, steps, overrides, title, control: { name: "Untreated", settings: {} }, unnamed: true };
}

function symptoms(run: Reading): Sighting {
  const facts = `Entropy ${run.went("control", ENTROPY)}, MI ${run.went("control", MI)}, and success ${run.went("control", SUCCESS)}. Over ${run.span().words}, every try was the same in ${run.span().quote("control", IDENTICAL)} of groups.`;
  return isIll(run)
    ? seen("Something is wrong.", facts)
    : unseen("This run has not fallen clearly ill.", facts, "Say which way it is heading.");
}

function diagnosis(run: Reading): Sighting {
  const { failure, sign } = patientOf(run.choices);
  const name = DIAGNOSIS_TITLES[failure];
  return isIll(run)
    ? seen(`${name}.`, sign(run))
    : unseen(
        "No diagnosis can be marked.",
        `It was set up for “${name}”, which its numbers do not clearly show.`,
      );
}

function outcome(run: Reading): Sighting {
  const facts = `Treated against untreated: success ${run.against("treated", SUCCESS)}, MI ${run.against("treated", MI)}, entropy ${run.against("treated", ENTROPY)}. Identical groups over ${run.span().words}: ${run.span().against("treated", IDENTICAL)}.`;
  if (!isIll(run)) return unseen("There was little to cure.", facts);
  const usual = cureOf(run.choices).for === patientOf(run.choices).failure;
  return isWell(run, "treated")
    ? seen(usual ? "Cured." : "Cured, though not by the usual remedy.", facts)
    : unseen("Not cured.", facts, "Go back a page to try another remedy.");
}

export const MYSTERY: Lesson = {
  id: "diagnose",
  title: "Diagnose it yourself",
  summary: "An unnamed run is sick. Find out with what, and cure it.",
  figure: [ENTROPY, MI, SUCCESS, IDENTICAL],
  pages: [
    choice("patient", "Your turn.", {
      scene: ward(PATIENTS.b, "Diagnose it yourself"),
      text: "Three runs are each going wrong in a different way, and nothing on the screen will name it. Which will you take?",
      options: Object.fromEntries(Object.keys(PATIENTS).map((id) => [id, nameOf(id)])),
    }),
    moment("symptoms", symptoms, {
      scene: (choices) => ward(patientOf(choices), nameOf(choices.patient)),
      speed: 25,
      text: "Read what it says, and watch which curves move together.",
      opens: { dialog: "failure", label: "See one group" },
    }),
    choice("diagnosis", "Diagnose.", {
      text: "What ails this run?",
      otherwise: { text: "Which failure is this run heading for?" },
      options: {
        "template-collapse": "Template collapse",
        "echo-trap": "Echo trap",
        "self-locking": "Self-locking",
        "coherence-trap": "Coherence trap",
      },
      answer: (choices) => patientOf(choices).failure,
      opens: { dialog: "metrics", label: "All metrics" },
    }),
    moment("verdict", diagnosis),
    choice("cure", "Prescribe.", {
      text: "We will run it again from step 0 with one remedy: the [filter](filter), a [KL anchor](kl) or a [diversity reward](diversity). Which?",
      options: Object.fromEntries(Object.entries(CURES).map(([id, { name }]) => [id, name])),
    }),
    moment("outcome", outcome, {
      forks: (choices) => [
        { role: "treated", name: cureOf(choices).name, overrides: REMEDIES[cureOf(choices).for].settings },
      ],
      text: "The treated [arm](arm) starts from the same weights, with the same luck.",
      select: "treated",
      spots: ["charts"],
    }),
    write(
      "a clear failure",
      "Write the case note: which evidence ruled out each of the other three failures?",
    ),
  ],
};
