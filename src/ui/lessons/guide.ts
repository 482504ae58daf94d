import { useStore } from "zustand";
import { lab, useLab } from "../lab";
import { LESSONS } from "./course";
import { Director, type DirectorState, type Place } from "./Director";

/** The page's one director. */
export const director: Director = new Director(lab, LESSONS);

export function usePlace(): Place {
  const experiment = useLab((state) => state.experiment);
  const answers = useLab((state) => state.answers);
  const runId = useLab((state) => state.runId);
  return director.place({ experiment, answers, runId });
}

export function useDirector(): DirectorState {
  return useStore(director.store);
}
