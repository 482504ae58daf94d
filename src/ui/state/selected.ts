import { definitionOf } from "../../config/environment";
import type { Arm } from "../../formats/experiment";
import { useLab } from ".";

/** The environment's word for one problem, such as "board". */
export function useNoun(): string {
  return useLab((state) => definitionOf(state.experiment.config).noun);
}

export function useSelectedArm(): Arm {
  return useLab(({ experiment: { arms }, selected }) => arms.find(({ id }) => id === selected) ?? arms[0]);
}
