import type { Preset } from "./preset";

const AREW_REMEDY: Preset["remedy"] = { label: "AReW", settings: { "arew.mode": "as+bt" } };

/** The failures other than template collapse. */
export const FAILURE_PRESETS = {
  "echo-trap": {
    title: "Echo trap",
    summary:
      "On the bandit, training narrows to a few phrasings, until the episodes of a group are identical.",
    settings: { env: "bandit", groups: 8, groupSize: 16, minibatchSize: 32, clipHigh: 0.2, klCoef: 0.001 },
    remedy: { label: "KL anchor", settings: { klType: "k3", klCoef: 0.1 } },
    causes: [{ path: "entropyCoef", max: 0.15 }],
  },
  "self-locking": {
    title: "Self-locking",
    summary:
      "Paid only for the right diagnosis, the agent learns to answer “all fine”. It ignores its readings, so good probes earn nothing, so there is nothing to read.",
    settings: { env: "diagnosis", groups: 16, groupSize: 8 },
    remedy: AREW_REMEDY,
    causes: [{ path: "entropyCoef", max: 0.15 }],
  },
  preference: {
    title: "Preference estimation",
    summary:
      "The agent asks a viewer to compare films, and is paid only for its last guess at their taste. It learns to use the replies, but hardly to ask better.",
    settings: { env: "preference", groups: 16, groupSize: 8 },
    remedy: AREW_REMEDY,
    causes: [{ path: "entropyCoef", max: 0.15 }],
  },
  "coherence-trap": {
    title: "Coherence trap",
    summary:
      "Paid for sounding sure, the policy gives one confident wrong answer, and no gradient is left to free it.",
    settings: {
      env: "math",
      groups: 16,
      groupSize: 8,
      outOfReach: 0.5,
      "reward.taskWeight": 2,
      "carl.weight": 1.5,
    },
    remedy: { label: "Diversity", settings: { "carl.diversityWeight": 1 } },
    causes: [
      { path: "carl.weight", max: 3 },
      { path: "outOfReach", max: 1 },
    ],
  },
} satisfies Record<string, Preset>;
