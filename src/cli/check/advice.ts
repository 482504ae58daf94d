/** From the figures of a check to what is wrong, and what to change. */
import { figure, percent } from "../../analysis/diagnosis/words";
import type { Config, Overrides } from "../../config";
import { policyOf } from "../../config/environment";
import { LAZY_REPLIES, type LazyResult } from "./lazyReplies";

/** All but the counts and the reward are shares. */
export interface Figures {
  readonly prompts: number;
  readonly replies: number;
  readonly success: number;
  readonly reward: number;
  readonly signal: number;
  readonly penaltyOnly: number;
  readonly actionsOnly: number;
  readonly tied: number;
  readonly penaltyPush: number;
  readonly cutOff: number;
  readonly malformed: number;
  readonly lazyReplies: readonly LazyResult[];
}

export interface Warning {
  readonly kind:
    "noise-only-groups" | "entropy-bonus" | "reward-hacking" | "no-signal" | "solved" | "cut-off";
  readonly text: string;
  /** Any one of them. */
  readonly changes: readonly string[];
}

interface Case extends Figures {
  readonly config: Config;
  /** What `penaltyPush` would be on the same sample, with these settings changed. */
  pushWith(changes: Overrides): Promise<number>;
}

/** Between the share in `lm-collapse`, which is over 0.6, and those of its remedies, which are under 0.3. */
const HARMFUL_PUSH = 0.4;
const MOST = 0.5;
const SOME = 0.25;
const FEW = 0.1;
const NEARLY_ALL = 0.9;
/** Ten times the paper's. The presets that collapse through the bonus have more. */
const LARGE_BONUS = 0.01;

const FILTER = { "filter.enabled": true, "filter.spread": "variance" };

function flags(changes: Overrides, config: Config): string {
  const changed = Object.entries(changes).filter(([path, value]) => config[path as keyof Config] !== value);
  return changed.map(([path, value]) => `--set ${path}=${value}`).join(" ");
}

async function noiseOnly({ config, penaltyOnly, penaltyPush, pushWith }: Case): Promise<Warning | undefined> {
  if (penaltyPush <= HARMFUL_PUSH || penaltyOnly < FEW) return undefined;
  const changes: string[] = [];
  for (const remedy of [FILTER, { advantage: "dr-grpo" }]) {
    const push = await pushWith(remedy);
    if (push <= HARMFUL_PUSH)
      changes.push(`Add ${flags(remedy, config)}. On this sample, that leaves ${percent(push)}.`);
  }
  const penalties = flags({ formatPenalty: 0, "lm.cutOffPenalty": 0 }, config);
  changes.push(
    `${penalties ? `Add ${penalties}` : "Take the small part out of the reward"}, so that those groups tie.`,
  );
  changes.push(
    config.outOfReach > 0
      ? "Add --set outOfReach=0, so that more groups carry a signal."
      : "Train on problems that the model sometimes solves.",
  );
  const text = `This run is set up to collapse. ${percent(penaltyPush)} of its update comes from groups that differ only by a penalty, so it learns to avoid the penalty, whatever the prompt.`;
  return { kind: "noise-only-groups", text, changes };
}

function entropyBonus({ config, signal }: Case): Warning | undefined {
  if (config.entropyCoef < LARGE_BONUS || config["filter.enabled"] || signal > MOST) return undefined;
  return {
    kind: "entropy-bonus",
    text: `This run is set up to collapse. ${percent(1 - signal)} of groups carry no signal, and there an entropy bonus of ${config.entropyCoef} pushes unopposed.`,
    changes: ["Add --set filter.enabled=true.", "Add --set entropyCoef=0.001."],
  };
}

function hacking({ lazyReplies, reward }: Case): Warning[] {
  return lazyReplies
    .filter((lazy) => lazy.paid >= FEW || lazy.reward > reward + 1e-9)
    .map((lazy) => ({
      kind: "reward-hacking",
      text: `${LAZY_REPLIES[lazy.reply].title} earns ${figure(lazy.reward)} on average, and the model's own replies ${figure(reward)}. Training can learn to write it in place of an answer.`,
      changes: ["Make the reward stricter, so that such a reply earns the least that it can give."],
    }));
}

function noSignal({ config, signal, success }: Case): Warning | undefined {
  if (success >= NEARLY_ALL && signal <= MOST) {
    const text = `The model is already right ${percent(success)} of the time, so little is left to learn.`;
    return { kind: "solved", text, changes: ["Train on harder problems."] };
  }
  if (signal >= FEW) return undefined;
  const easier = "Add easier problems, or worked examples with lm.examples, or take a larger --model.";
  return {
    kind: "no-signal",
    text: `Only ${percent(signal)} of groups carry a signal, so the model has next to nothing to learn from.`,
    changes: [
      ...(policyOf(config).pretrained
        ? ["See with eval whether right answers are graded as wrong.", easier]
        : []),
      `Add --set groupSize=${Math.max(4, 2 * config.groupSize)}, so that a rare success is met more often.`,
    ],
  };
}

function cutShort({ config, cutOff }: Case): Warning | undefined {
  if (cutOff < SOME) return undefined;
  return {
    kind: "cut-off",
    text: `${percent(cutOff)} of replies are cut off, perhaps before their answer.`,
    changes: [
      `Add --set lm.maxTokens=${2 * config["lm.maxTokens"]}.`,
      "Ask for a shorter reply in lm.instruction.",
    ],
  };
}

/** The gravest first. */
export async function warningsOf(found: Case): Promise<Warning[]> {
  const all = [
    await noiseOnly(found),
    entropyBonus(found),
    ...hacking(found),
    noSignal(found),
    cutShort(found),
  ];
  return all.filter((warning) => warning !== undefined);
}
