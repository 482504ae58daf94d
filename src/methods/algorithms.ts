import type { SettingValue } from "../../envs/settings";
import type { Method } from "./contract";

/** A named bundle of settings. All algorithms go through the one training step. */
export interface Algorithm<Settings = Readonly<Record<string, SettingValue>>> {
  readonly title: string;
  readonly summary: string;
  readonly settings: Settings;
}

const PLAIN = {
  advantage: "grpo",
  loss: "ppo",
  clipLow: 0.2,
  clipHigh: 0.28,
  klCoef: 0,
  klType: "k1",
  klIn: "loss",
};
const BY_REWARD_SPREAD = {
  "filter.enabled": true,
  "filter.metric": "reward-variance",
  "filter.order": "largest",
};

/** The algorithms that are more than one advantage or one loss. */
const RECIPES: Readonly<Record<string, Algorithm>> = {
  ppo: {
    title: "PPO",
    summary: "Judges each token against a learned critic.",
    settings: { ...PLAIN, advantage: "gae" },
  },
  dapo: {
    title: "DAPO",
    summary: "PPO with clip-higher, on only the groups whose rewards differ at all.",
    settings: {
      ...PLAIN,
      ...BY_REWARD_SPREAD,
      advantage: "gae",
      "filter.strategy": "top-p",
      "filter.value": 1,
      "filter.includeZero": false,
    },
  },
  starpo: {
    title: "StarPO",
    summary: "RAGEN's first recipe: GRPO's advantages, an even clip and a small KL term.",
    settings: { ...PLAIN, clipHigh: 0.2, klCoef: 0.001 },
  },
  "starpo-s": {
    title: "StarPO-S",
    summary: "StarPO with clip-higher, no KL term, and only the quarter of groups whose rewards vary most.",
    settings: {
      ...PLAIN,
      ...BY_REWARD_SPREAD,
      "filter.strategy": "top-k",
      "filter.value": 0.25,
      "filter.includeZero": true,
    },
  },
  "cispo-trl": {
    title: "CISPO (TRL)",
    summary: "CISPO as TRL recommends it: a token's importance weight has no floor, and a cap of 5.",
    settings: { ...PLAIN, loss: "cispo", clipLow: 1, clipHigh: 4 },
  },
};

/** The recipes, and GRPO with each titled advantage or loss put in. An advantage and a loss of one name go together. */
export function algorithmsOf(
  methods: Record<"advantage" | "loss", Iterable<Method>>,
): Record<string, Algorithm> {
  const made = new Map<string, Algorithm>();
  for (const kind of ["advantage", "loss"] as const) {
    for (const { name, title, summary = "" } of methods[kind])
      if (title)
        made.set(name, {
          title,
          summary,
          settings: { ...(made.get(name)?.settings ?? PLAIN), [kind]: name },
        });
  }
  const [first, ...rest] = made;
  return { ...Object.fromEntries([first]), ...RECIPES, ...Object.fromEntries(rest), ...RECIPES };
}
