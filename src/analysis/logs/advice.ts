// For each kind of finding: its name, what to try, and the lab's experiment that shows the same failure.
import type { PresetName } from "../../schema/presets";
import { REMEDIES, type Finding, type FindingKind } from "../diagnosis";
import type { Lever, Trainer } from "./trainers";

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

interface Advice {
  readonly title: string;
  /** What happened, as a clause of the report's first sentence. */
  readonly clause: string;
  readonly remedies: readonly (readonly [action: string, lever?: Lever])[];
  readonly experiment?: PresetName;
}

const LOWER_RATE = ["Lower the learning rate.", "learningRate"] as const;
const ANCHOR = ["Anchor the policy to its reference with a KL term, or a stronger one.", "kl"] as const;
const FILTER = ["Train only on groups whose rewards differ.", "filter"] as const;
const LESS_BONUS = ["Lower the entropy bonus, if there is one.", "entropyBonus"] as const;
const CLIP_HIGHER = ["Raise the upper clip, so that rare tokens can grow.", "clipHigh"] as const;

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
  "input-independent": {
    title: "Reasoning ignores the prompt",
    clause: "its reasoning stopped depending on the prompt",
    remedies: [FILTER, LESS_BONUS],
    experiment: "template-collapse",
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
    remedies: [ANCHOR, CLIP_HIGHER],
    experiment: "echo-trap",
  },
  "entropy-explosion": {
    title: "Entropy explosion",
    clause: "entropy exploded",
    remedies: [LESS_BONUS, FILTER, ANCHOR],
    experiment: "math-collapse",
  },
  "entropy-collapse": {
    title: "Entropy collapse",
    clause: "entropy collapsed",
    remedies: [ANCHOR, CLIP_HIGHER, FILTER],
    experiment: "echo-trap",
  },
  "kl-blowup": { title: "KL blow-up", clause: "the KL blew up", remedies: [ANCHOR, LOWER_RATE] },
  "gradient-spike": {
    title: "Gradient spike",
    clause: "the gradient norm spiked",
    remedies: [["Clip the gradient harder.", "gradientClip"], LOWER_RATE],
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
    remedies: [["Read some late replies: a short one may earn the reward without any reasoning."], ANCHOR],
  },
  "length-runaway": {
    title: "Replies ran away",
    clause: "replies ran away in length",
    remedies: [
      ["Read the ends of some late replies for loops or a missing stop token."],
      ["Mask or penalise replies that are cut off.", "overlong"],
    ],
  },
  "no-signal": {
    title: "No learning signal",
    clause: "rewards stopped differing",
    remedies: [
      ["Check the reward function, and use prompts that the model solves only sometimes."],
      ["Sample more replies to each prompt.", "groupSize"],
      FILTER,
    ],
    experiment: "math-collapse",
  },
};

/** A run whose filter is on is not told to turn one on. */
export function advise(finding: Finding, { settings }: Trainer, filtered: boolean): AdvisedFinding {
  const { title, remedies, experiment } = ADVICE[finding.kind];
  return {
    ...finding,
    title,
    remedies: remedies
      .filter((remedy) => !(filtered && remedy === FILTER))
      .map(([action, lever]) => ({ action, setting: lever && settings[lever] })),
    experiment,
  };
}
