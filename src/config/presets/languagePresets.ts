import { languageModel } from "../../agents/language/kind";
import { COLLAPSE_CAUSES, FILTER_REMEDY, type Preset } from "./preset";

/** Presets that train a pretrained model. */
export const LANGUAGE_PRESETS = {
  "lm-collapse": {
    title: "Collapse in a language model",
    summary:
      "At the paper's own entropy bonus and format penalty, a pretrained model stops calculating and writes fluent sentences that would fit any sum. Two things are staged: three sums in four are too hard for it, and half of the examples in its prompt reason generically.",
    settings: {
      policy: languageModel.name,
      env: "math",
      "math.attempts": 1,
      "math.hard": "three-digit",
      "math.briefing": "half-generic",
      outOfReach: 0.75,
      "lm.action": "number",
      "lm.maxAnswerTokens": 3,
      "lm.maxTokens": 28,
      "lm.minWords": 6,
      learningRate: 0.0008,
      entropyCoef: 0.001,
      "filter.spread": "variance",
      "metrics.probeEvery": 5,
      "metrics.validateEvery": 5,
      "metrics.validationSize": 32,
    },
    remedy: FILTER_REMEDY,
    causes: [
      { path: "formatPenalty", max: 0.5 },
      { path: "outOfReach", max: 1 },
    ],
  },
  "lm-unstaged": {
    title: "Entropy explosion in a language model",
    summary:
      "The model learns the task in some 20 steps. Then every group ties, the paper's small entropy bonus is the only gradient left, and Adam scales it up to a full step, so the reasoning turns into word salad. Two things are staged: half of the prompts cannot pay, and Adam's β₂ is 0.95 in place of 0.999, so that it forgets the task's large gradients sooner.",
    settings: {
      policy: languageModel.name,
      env: "bandit",
      // The adventurous job always pays 1, and the steady one nothing.
      "bandit.mixed": true,
      "bandit.jackpotChance": 1,
      "bandit.safePay": 0,
      "adam.beta2": 0.95,
      outOfReach: 0.5,
      entropyCoef: 0.001,
    },
    remedy: FILTER_REMEDY,
    causes: COLLAPSE_CAUSES,
  },
  "lm-sokoban": {
    title: "A language model plays Sokoban",
    summary:
      "The pretrained model starts from an adapter that has imitated a careless teacher, and plays up to three turns. What it says of the board and of its moves is checked.",
    settings: {
      policy: languageModel.name,
      env: "sokoban",
      "sokoban.briefing": "short",
      "context.mode": "current",
      "lm.warmStartSteps": 448,
      "lm.maxTokens": 24,
      outOfReach: 0,
      learningRate: 0.0004,
      entropyCoef: 0.001,
      "metrics.validationSize": 64,
    },
    remedy: FILTER_REMEDY,
    causes: COLLAPSE_CAUSES,
  },
} satisfies Record<string, Preset>;
