import { languageModel } from "../../agents/language/kind";
import { COLLAPSE_CAUSES, FILTER_REMEDY, type Preset } from "./preset";

/** The adventurous job always pays 1, and the steady one nothing. */
const JOB_BANDIT = {
  policy: languageModel.name,
  env: "bandit",
  "bandit.mixed": true,
  "bandit.jackpotChance": 1,
  "bandit.safePay": 0,
  "adam.beta2": 0.95,
} as const;

const WITH_FILTER = { remedy: FILTER_REMEDY, causes: COLLAPSE_CAUSES };

/** Presets that train a pretrained model. */
export const LANGUAGE_PRESETS = {
  "lm-collapse": {
    title: "Collapse in a language model",
    summary:
      "A pretrained model's English stops depending on the prompt. Staged to take minutes: the entropy bonus is far above the paper's, most prompts cannot pay, and the arm pulled is the one that the sentence names first.",
    settings: {
      ...JOB_BANDIT,
      "lm.action": "named-first",
      "lm.cutOffPenalty": 0.01,
      formatPenalty: 0,
      outOfReach: 0.87,
      entropyCoef: 0.028,
    },
    ...WITH_FILTER,
  },
  "lm-unstaged": {
    title: "A language model at the paper's bonus",
    summary:
      "The model learns the task in some 20 steps. Then every group ties, the paper's small entropy bonus is the only gradient left, and Adam scales it up to a full step. Two things are staged: half of the prompts cannot pay, and Adam's β₂ is 0.95 in place of 0.999, so that it forgets the task's large gradients sooner.",
    settings: { ...JOB_BANDIT, outOfReach: 0.5, entropyCoef: 0.001 },
    ...WITH_FILTER,
  },
} satisfies Record<string, Preset>;
