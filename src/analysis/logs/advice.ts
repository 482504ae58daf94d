// For each kind of finding: its name, what to try, and the lab's experiment that shows the same failure.
import type { PresetName } from "../../config/presets";
import { REMEDIES, type Finding, type FindingKind } from "../diagnosis";
import { CLIPPED, KL, TRUNCATED } from "../diagnosis/metrics";
import type { Range } from "./keys";
import type { LoggedRun } from "./run";
import { LAB, TRL, type Lever } from "./trainers";

export interface Suggestion {
  readonly action: string;
  /** The trainer's own name for what to change, where we know it. */
  readonly setting?: string;
}

export interface AdvisedFinding extends Finding {
  readonly title: string;
  readonly remedies: readonly Suggestion[];
  /** The preset that shows the same failure. */
  readonly experiment?: PresetName;
}

/** What to do, what to change for it, and the value to try where the action does not say it by the present one. */
type Fix = readonly [action: string, lever?: Lever, value?: string];

interface Advice {
  readonly title: string;
  /** What happened, as a clause of the report's first sentence. */
  readonly clause: string;
  /** Those that depend on what the log shows to be on give nothing where they would not help. */
  readonly remedies: readonly (Fix | ((run: LoggedRun, finding: Finding) => Fix | undefined))[];
  readonly experiment?: PresetName;
}

/** The range of one of our keys, under whichever name it was logged. */
function rangeOf({ ranges, origins }: LoggedRun, key: string): Range | undefined {
  return ranges.get(origins[key]?.keys[0] ?? key);
}

function wasAlwaysCut({ key, numbers }: Finding): boolean {
  return key === TRUNCATED && numbers.from >= 0.5;
}

const LOWER_RATE: Fix = ["Halve the learning rate.", "learningRate"];
const NO_BONUS: Fix = ["If there is an entropy bonus, set it to 0.", "entropyBonus", "0"];

/** A trainer logs a KL to the reference only while it has a KL term. */
function anchor(run: LoggedRun): Fix {
  const [score, paid] = ["critic/score/mean", "critic/rewards/mean"].map((key) => run.ranges.get(key));
  if (score && paid && score.low - paid.low > Math.max(-score.low, score.high))
    return [
      "Cut the KL penalty in the reward to a tenth. It dwarfs the score, and so pays for short replies.",
      "klInReward",
    ];
  const kl = rangeOf(run, KL);
  return kl && (kl.low < 0 || kl.high > 0) && run.trainer !== LAB
    ? ["A KL term is on, and does not hold the policy. Triple its coefficient.", "kl"]
    : ["Anchor the policy to its reference with a KL term. Try a coefficient of 0.01.", "kl", "0.01"];
}

function filter({ filtered }: LoggedRun): Fix | undefined {
  return filtered ? undefined : ["Train only on groups whose rewards differ.", "filter"];
}

const filterOrAnchor = (run: LoggedRun): Fix => filter(run) ?? anchor(run);

function capOrLoops(_: LoggedRun, finding: Finding): Fix {
  return wasAlwaysCut(finding)
    ? ["The cap is too low for this task: double the longest reply.", "maxLength"]
    : ["Read the ends of some late replies for loops or a missing stop token."];
}

/** With one update a batch, as under TRL's defaults, no token is ever clipped. */
function clipHigher(run: LoggedRun): Fix | undefined {
  const clips =
    (rangeOf(run, CLIPPED)?.high ?? 0) > 0 ||
    (!rangeOf(run, CLIPPED) && (run.trainer.parent ?? run.trainer) !== TRL);
  return clips
    ? ["Raise the upper clip to 0.28, so that rare tokens can grow.", "clipHigh", "0.28"]
    : undefined;
}

/** The most telling come first, which is their order in the report's first sentence. */
export const ADVICE: Readonly<Record<FindingKind, Advice>> = {
  "reward-crash": {
    title: "Crash",
    clause: "it crashed",
    remedies: [
      ["Go back to a checkpoint from before this step, and read the replies from after it."],
      LOWER_RATE,
    ],
  },
  "format-collapse": {
    title: "Replies stopped being well formed",
    clause: "its replies stopped being well formed",
    remedies: [
      [
        "Go back to a checkpoint from before this step. See that a malformed reply earns less than a wrong one, by 0.1 or more.",
      ],
      anchor,
      LOWER_RATE,
    ],
  },
  "input-independent": {
    title: "Reasoning ignores the prompt",
    clause: "its reasoning stopped depending on the prompt",
    remedies: [filterOrAnchor, NO_BONUS],
    experiment: "template-collapse",
  },
  "reward-hacking": {
    title: "Reward hacking",
    clause: "the reward parted from what it stands for",
    remedies: [
      ["Read the late replies that earn most, and find what the reward pays for by mistake."],
      ["Pay the other parts of the reward only for a correct answer, or halve their weights."],
      anchor,
    ],
  },
  "false-confidence": {
    title: "Certain and wrong",
    clause: "it grew certain of wrong answers",
    remedies: [[REMEDIES["coherence-trap"].advice]],
    experiment: "coherence-trap",
  },
  "ignores-feedback": {
    title: "Feedback goes unused",
    clause: "it made no use of the replies to its queries",
    remedies: [[REMEDIES["self-locking"].advice]],
    experiment: "self-locking",
  },
  "identical-replies": {
    title: "Identical replies",
    clause: "its replies to a prompt became copies",
    remedies: [anchor, clipHigher],
    experiment: "echo-trap",
  },
  "entropy-explosion": {
    title: "Entropy explosion",
    clause: "entropy exploded",
    remedies: [NO_BONUS, filter, anchor],
    experiment: "math-collapse",
  },
  "entropy-collapse": {
    title: "Entropy collapse",
    clause: "entropy collapsed",
    remedies: [anchor, clipHigher, filter],
    experiment: "echo-trap",
  },
  "kl-blowup": { title: "KL blow-up", clause: "the KL blew up", remedies: [anchor, LOWER_RATE] },
  "gradient-spike": {
    title: "Gradient spike",
    clause: "the gradient norm spiked",
    remedies: [["Halve the norm at which the gradient is clipped.", "gradientClip"], LOWER_RATE],
  },
  "non-finite": {
    title: "Numbers that are not finite",
    clause: "nan or inf appeared",
    remedies: [
      ["Look at that step's batch for an empty reply or a reward that is not a number."],
      ["If you train in fp16, try bf16, which overflows less."],
      LOWER_RATE,
    ],
  },
  "length-collapse": {
    title: "Replies shrank",
    clause: "replies shrank",
    remedies: [["Read some late replies: a short one may earn the reward without any reasoning."], anchor],
  },
  "length-runaway": {
    title: "Replies ran away",
    clause: "replies ran away in length",
    remedies: [capOrLoops, ["Mask or penalise replies that are cut off.", "overlong"]],
  },
  "noise-only-groups": {
    title: "Groups differ only by noise",
    clause: "most groups differed only by a small penalty",
    remedies: [
      ["Stop dividing a group's rewards by their spread, so that a small penalty stays small.", "noScaling"],
      ["Or set the penalty to 0, so that those groups tie."],
    ],
    experiment: "lm-collapse",
  },
  "no-signal": {
    title: "No learning signal",
    clause: "rewards stopped differing",
    remedies: [
      ["Check the reward function, and use prompts that the model solves only sometimes."],
      ["Sample twice as many replies to each prompt.", "groupSize"],
      filter,
    ],
    experiment: "math-collapse",
  },
};

export function clauseOf(finding: Finding): string {
  if (wasAlwaysCut(finding)) return "most replies were cut off from the start";
  const { kind, step } = finding;
  return `${ADVICE[kind].clause} ${kind === "noise-only-groups" ? "from" : "at"} step ${step.toLocaleString("en")}`;
}

/** A setting with a value, as the trainer takes it. One that comes with a value keeps it. */
function withValue(setting: string, value: string): string {
  return setting.replace(/^[\w.-]+(?=,|$)/, (name) => `${name}${name.startsWith("--") ? " " : "="}${value}`);
}

export function advise(finding: Finding, run: LoggedRun): AdvisedFinding {
  const { title, remedies, experiment } = ADVICE[finding.kind];
  const fixes = remedies.map((fix) => (typeof fix === "function" ? fix(run, finding) : fix));
  const suggestions = fixes
    .filter((fix) => fix !== undefined)
    .map(([action, lever, value]) => {
      const setting = lever && run.trainer.settings[lever];
      return { action, setting: setting && value ? withValue(setting, value) : setting };
    });
  return { ...finding, title, remedies: suggestions, experiment };
}
