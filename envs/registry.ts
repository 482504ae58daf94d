import { bandit } from "./bandit";
import { math } from "./math";
import { sokoban } from "./sokoban";

/** Every environment, under the name that `env` takes. */
export const ENVIRONMENTS = {
  sokoban,
  bandit,
  math,
} as const;

export type EnvironmentName = keyof typeof ENVIRONMENTS;
