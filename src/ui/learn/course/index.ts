import type { Lesson } from "../lessons/lesson";
import { BANDIT } from "./bandit";
import { CAUSES } from "./causes";
import { COHERENCE_TRAP } from "./coherence";
import { COLLAPSE } from "./collapse";
import { ECHO } from "./echo";
import { HIDDEN } from "./hidden";
import { LANGUAGE } from "./language";
import { LIMITS } from "./limits";
import { LOCKING } from "./locking";
import { MYSTERY } from "./mystery";
import { RECIPE } from "./recipe";

/** In the order of the menu. */
export const LESSONS: readonly Lesson[] = [
  COLLAPSE,
  CAUSES,
  HIDDEN,
  BANDIT,
  LIMITS,
  ECHO,
  LOCKING,
  COHERENCE_TRAP,
  MYSTERY,
  RECIPE,
  LANGUAGE,
];
