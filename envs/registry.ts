import { bandit } from "./bandit";
import { code } from "./code";
import { countdown } from "./countdown";
import { diagnosis } from "./diagnosis";
import { doors } from "./doors";
import { frozenLake } from "./frozen-lake";
import { math } from "./math";
import { preference } from "./preference";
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
  diagnosis,
  preference,
  doors,
} as const;

export type EnvironmentName = keyof typeof ENVIRONMENTS;
