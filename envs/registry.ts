import { bandit } from "./bandit";
import { code } from "./code";
import { countdown } from "./countdown";
import { frozenLake } from "./frozen-lake";
import { math } from "./math";
import { search } from "./search";
import { shop } from "./shop";
import { sokoban } from "./sokoban";

/** Every environment, under the name that `env` takes. */
export const ENVIRONMENTS = {
  sokoban,
  bandit,
  math,
  "frozen-lake": frozenLake,
  countdown,
  search,
  shop,
  code,
} as const;

export type EnvironmentName = keyof typeof ENVIRONMENTS;
