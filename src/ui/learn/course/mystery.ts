import { DIAGNOSIS_TITLES, REMEDIES, type Failure } from "../../../analysis/diagnosis";
import type { PresetName } from "../../../schema/presets";
import { seen, unseen, type Finding, type Lesson, type Scene } from "../lessons/lesson";
import {
  ENTROPY,
  IDENTICAL,
  isWell,
  MI,
  num,
  pct,
  shows,
  SUCCESS,
  went,
  type Choices,
  type Reading,
} from "../lessons/reading";

interface Patient {
  readonly name: string;
  readonly preset: PresetName;
  readonly failure: Failure;
  readonly steps: number;
  /** What tells this failure from the others. */
  sign(run: Reading): string;
}

const course = (run: Reading, key: string, format = num): string => went(run.change("control", key), format);

/** Two share a task, so that the task gives neither away. */
const PATIENTS: Readonly<Record<string, Patient>> = {
  a: {
    name: "Run A",
    preset: "coherence-trap",
    failure: "coherence-trap",
    steps: 150,
    sign: (run) =>
      `The tries became copies and success ${course(run, SUCCESS, pct)}, because it was paid for [sounding sure](coherence).`,
  },
  b: {
    name: "Run B",
    preset: "math-collapse",
    failure: "template-collapse",
    steps: 150,
    sign: (run) =>
      `[MI](mi) ${course(run, MI)} while [entropy](entropy) ${course(run, ENTROPY)}: varied words that no longer follow the sum.`,
  },
  c: {
    name: "Run C",
    preset: "echo-trap",
    failure: "echo-trap",
    steps: 400,
    sign: (run) =>
      `[Entropy](entropy) ${course(run, ENTROPY)} and the tries became copies, with nothing but the task paying for it.`,
  },
};

const CURES: Readonly<Record<string, { readonly name: string; readonly for: Failure }>> = {
  filter: { name: "Filter", for: "template-collapse" },
  anchor: { name: "KL anchor", for: "echo-trap" },
  diversity: { name: "Diversity", for: "coherence-trap" },
};

const patientOf = (choices: Choices): Patient => PATIENTS[choices.patient] ?? PATIENTS.a;
const cureOf = (choices: Choices): (typeof CURES)[string] => CURES[choices.cure] ?? CURES.filter;
const stepsOf = (choices: Choices): number => patientOf(choices).steps;

const isIll = (run: Reading): boolean => shows(run, patientOf(run.choices).failure);
const copies = (run: Reading, role: string): string => pct(run.span().mean(role, IDENTICAL));

function ward(preset: PresetName, title: string): Scene {
  const overrides = { "metrics.probeEvery": 5, "metrics.validateEvery": 10 };
  return { preset, overrides, title, control: { name: "Untreated", settings: {} }, unnamed: true };
}

function symptoms(run: Reading): Finding {
  const facts = `Entropy ${course(run, ENTROPY)}, MI ${course(run, MI)}, and success ${course(run, SUCCESS, pct)}. Over ${run.span().words}, every try was the same in ${copies(run, "control")} of groups.`;
  return isIll(run)
    ? seen("Something is wrong.", facts)
    : unseen("This run has not fallen clearly ill.", `${facts} Say which way it is heading.`);
}

function diagnosis(run: Reading): Finding {
  const { failure, sign } = patientOf(run.choices);
  const name = DIAGNOSIS_TITLES[failure];
  return isIll(run)
    ? seen(`${name}.`, sign(run))
    : unseen(
        "No diagnosis can be marked.",
        `The run was set up for “${name}”, but its numbers do not show that clearly.`,
      );
}

function outcome(run: Reading): Finding {
  const pair = (key: string, format = num): string =>
    `${format(run.at("treated", key))} against ${format(run.at("control", key))}`;
  const facts = `Treated against untreated: success ${pair(SUCCESS, pct)}, MI ${pair(MI)}, entropy ${pair(ENTROPY)}. Identical groups over ${run.span().words}: ${copies(run, "treated")} against ${copies(run, "control")}.`;
  if (!isIll(run)) return unseen("There was little to cure.", facts);
  const usual = cureOf(run.choices).for === patientOf(run.choices).failure;
  const headline = usual ? "Cured." : "Cured, though not by the usual remedy.";
  return isWell(run, "treated")
    ? seen(headline, facts)
    : unseen("Not cured.", `${facts} Go back a page to try another remedy.`);
}

export const MYSTERY: Lesson = {
  id: "diagnose",
  title: "Diagnose it yourself",
  summary: "An unnamed run is sick. Find out with what, and cure it.",
  figure: [ENTROPY, MI, SUCCESS, IDENTICAL],
  pages: [
    {
      kind: "choice",
      id: "patient",
      scene: ward("math-collapse", "Diagnose it yourself"),
      lead: "Your turn.",
      question:
        "Three runs are each going wrong in a different way, and nothing on the screen will name it. Which will you take?",
      options: Object.fromEntries(Object.entries(PATIENTS).map(([id, { name }]) => [id, name])),
    },
    {
      kind: "moment",
      id: "symptoms",
      scene: (choices) => ward(patientOf(choices).preset, patientOf(choices).name),
      step: stepsOf,
      speed: 25,
      watch: "Read what it says, and watch which curves move together.",
      opens: { dialog: "failure", label: "See one group" },
      explain: symptoms,
    },
    {
      kind: "choice",
      id: "diagnosis",
      lead: "Diagnose.",
      question: "What ails this run?",
      options: {
        "template-collapse": "Template collapse",
        "echo-trap": "Echo trap",
        "self-locking": "Self-locking",
        "coherence-trap": "Coherence trap",
      },
      answer: (choices) => patientOf(choices).failure,
      opens: { dialog: "metrics", label: "All metrics" },
    },
    { kind: "moment", id: "verdict", step: stepsOf, explain: diagnosis },
    {
      kind: "choice",
      id: "cure",
      lead: "Prescribe.",
      question:
        "We will run it again from step 0 with one remedy: the [filter](filter), a [KL anchor](kl) or a [diversity reward](diversity). Which?",
      options: Object.fromEntries(Object.entries(CURES).map(([id, { name }]) => [id, name])),
    },
    {
      kind: "moment",
      id: "outcome",
      forks: (choices) => [
        {
          role: "treated",
          name: cureOf(choices).name,
          at: 0,
          overrides: REMEDIES[cureOf(choices).for].settings,
        },
      ],
      step: stepsOf,
      speed: "max",
      watch: "The treated [arm](arm) starts from the same weights, with the same luck.",
      select: "treated",
      spots: ["charts"],
      explain: outcome,
    },
    {
      kind: "write",
      id: "explain",
      question: "Write the case note: which evidence ruled out each of the other three failures?",
    },
  ],
};
