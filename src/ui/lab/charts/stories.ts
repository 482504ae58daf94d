import type { PresetName } from "../../../config/presets";
import type { Abilities } from "../../../messages/views";
import type { TermId } from "../../kit/glossary";

export interface ChartSpec {
  readonly key: string;
  /** Its name on the switch between it and its partner, where the metric's label is too long for that. */
  readonly short?: string;
  /** What the chart answers, in plain words. `{noun}` is the environment's word for a problem. */
  readonly question?: string;
  /** The glossary entry that its name opens. */
  readonly term?: TermId;
  /** The metric that holds the most that this one can be. */
  readonly ceiling?: string;
  /** Whether it is a share, from 0 to 1. */
  readonly share?: boolean;
  /** A second metric on the same axis, drawn thin. `heads` stand over the two columns of the readout. */
  readonly beside?: {
    readonly key: string;
    readonly name: string;
    readonly heads: readonly [string, string];
  };
  /** A chart on another scale. It gets a place of its own where there is room, and otherwise shares this one. */
  readonly partner?: ChartSpec;
}

export const ENTROPY = {
  key: "probe/entropy",
  term: "entropy",
  question: "Is the reasoning varied?",
  ceiling: "probe/entropy_ceiling",
} as const;
export const INFORMATION = {
  key: "probe/mi",
  term: "mi",
  question: "Does it depend on the {noun}?",
  ceiling: "probe/mi_ceiling",
} as const;
export const REWARD: ChartSpec = { key: "reward/mean", question: "What does it earn?" };
export const SUCCESS: ChartSpec = {
  key: "val/success",
  term: "success",
  question: "Does it succeed?",
  share: true,
  partner: REWARD,
};
const IDENTICAL = { key: "rollout/identical_group_ratio", question: "Are all tries the same?", share: true };

const COLLAPSE: readonly ChartSpec[] = [ENTROPY, INFORMATION, SUCCESS];

const FLUENCY: ChartSpec = { key: "probe/fluency", term: "fluency", question: "Is it still fluent?" };

const STORIES: Readonly<Record<string, readonly ChartSpec[]>> = {
  "lm-collapse": [{ ...ENTROPY, partner: FLUENCY }, INFORMATION, { ...SUCCESS, partner: undefined }],
  "lm-unstaged": [
    { ...ENTROPY, partner: FLUENCY },
    INFORMATION,
    { key: "train/success_in_reach", question: "Does it succeed?", share: true },
  ],
  "echo-trap": [
    ENTROPY,
    IDENTICAL,
    {
      key: "rollout/in_group_reward_std",
      term: "rewardVariance",
      question: "Do rewards differ?",
      partner: { key: "actor/grad_norm", question: "Are updates steady?" },
    },
  ],
  "self-locking": [
    {
      ...SUCCESS,
      partner: undefined,
      beside: { key: "val/success_blanked", name: "replies withheld", heads: ["given", "withheld"] },
    },
    { key: "probe/as", term: "as", question: "Does it ask useful questions?", share: true },
    { key: "probe/bt", term: "bt", question: "Does it use the replies?" },
  ],
  "coherence-trap": [
    { key: "carl/composite", term: "coherence", question: "Does it sound sure?" },
    IDENTICAL,
    SUCCESS,
  ],
};

/** The name under which a preset's story is kept. Both inquiry environments tell the same one.  */
export function failureOf(preset: PresetName | undefined): string | undefined {
  return preset === "preference" ? "self-locking" : preset;
}

/** The main screen's charts: those that tell the story of the preset's failure. */
export function chartsFor(preset: PresetName | undefined): readonly ChartSpec[] {
  return STORIES[failureOf(preset) ?? ""] ?? COLLAPSE;
}

/** The ceiling of a whole vocabulary would press the entropy of free text flat. */
export function showsCeiling(key: string, can: Abilities): boolean {
  return key !== ENTROPY.key || can.writePhrases;
}

/** For a run that swaps its reasoning, success under the swap goes beside success. */
export function withSwapped(spec: ChartSpec): ChartSpec {
  if (spec.key !== SUCCESS.key || spec.beside) return spec;
  return {
    ...spec,
    beside: { key: "val/success_swapped", name: "reasoning swapped", heads: ["own", "swapped"] },
  };
}

/** The paper's Fig. 5 has retrieval accuracy where we show MI, which is then one click away. */
export function withRetrieval(spec: ChartSpec): ChartSpec {
  return spec === INFORMATION
    ? {
        key: "probe/retrieval",
        short: "Retrieval",
        question: spec.question,
        share: true,
        partner: { ...spec, short: "MI" },
      }
    : spec;
}

/** Any metric's chart, with its ceiling or range where a story gives one. */
export function chartOf(key: string): ChartSpec {
  const known = [ENTROPY, INFORMATION, ...Object.values(STORIES).flat()].find((spec) => spec.key === key);
  return { ...known, key, question: undefined, beside: undefined };
}
