import { useStore } from "zustand";
import { lab, useLab } from "../../state";
import { LESSONS } from "../course";
import { Director } from "./Director";
import type { Lesson } from "./lesson";
import type { Place } from "./place";
import type { RunnerState } from "./Runner";

/** The page's one director. */
export const director: Director = new Director(lab, LESSONS);

export function usePlace(): Place {
  const experiment = useLab((state) => state.experiment);
  const answers = useLab((state) => state.answers);
  const runId = useLab((state) => state.runId);
  return director.place({ experiment, answers, runId });
}

export function useRunner(): RunnerState {
  return useStore(director.runner.store);
}

/** The lesson that was left, while its answers are kept. */
export function useLeftLesson(): Lesson | undefined {
  return useLab((state) => (state.experiment.lesson ? undefined : director.answered(state)));
}
