import { COLLAPSE_CAUSES, FILTER_REMEDY, type Preset } from "./preset";

const WITH_BOTH_CAUSES = { remedy: FILTER_REMEDY, causes: COLLAPSE_CAUSES };

/** For environments in which no problem is out of reach. */
const WITH_ENTROPY_CAUSE = {
  remedy: FILTER_REMEDY,
  causes: COLLAPSE_CAUSES.filter(({ path }) => path !== "outOfReach"),
};

/** A preset for each environment that has no failure of its own to show. */
export const ENVIRONMENT_PRESETS = {
  "frozen-lake": {
    title: "FrozenLake",
    summary: "The policy learns to cross the ice. Raise the slip, and more and more of its reward is luck.",
    settings: { env: "frozen-lake" },
    remedy: FILTER_REMEDY,
    causes: [{ path: "frozenLake.slip", max: 1 }, ...WITH_ENTROPY_CAUSE.causes],
  },
  countdown: {
    title: "Countdown",
    summary:
      "The policy learns, slowly, which of four numbers to subtract to hit a target. Nothing is staged.",
    settings: { env: "countdown" },
    ...WITH_BOTH_CAUSES,
  },
  search: {
    title: "Search",
    summary:
      "The policy learns to look up a book, then the right person, and only then to answer. Nothing is staged.",
    settings: { env: "search" },
    ...WITH_ENTROPY_CAUSE,
  },
  shop: {
    title: "Shop",
    summary:
      "The policy learns to search, open the product that fits, set its options and buy. Nothing is staged.",
    settings: { env: "shop" },
    ...WITH_ENTROPY_CAUSE,
  },
  code: {
    title: "Code",
    summary:
      "The policy learns to turn a statement into a short program that passes its tests. Nothing is staged.",
    settings: { env: "code" },
    ...WITH_BOTH_CAUSES,
  },
  "bandit-reversed": {
    title: "Reversed bandit",
    summary:
      "The steady-sounding name now has the better payout, so the policy must overrule what names suggest. It uses Dr. GRPO, which does not lock in on the safe arm.",
    settings: { env: "bandit", "bandit.reversed": true, algorithm: "dr-grpo" },
    ...WITH_ENTROPY_CAUSE,
  },
  memory: {
    title: "Memory",
    summary:
      "The clue is two turns back. A transformer that reads its whole transcript learns to use it; one that reads only the current turn can only guess.",
    settings: { env: "doors", policy: "transformer", "context.mode": "transcript" },
    ...WITH_ENTROPY_CAUSE,
  },
} satisfies Record<string, Preset>;
