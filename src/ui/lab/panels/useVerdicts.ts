import { useState } from "react";
import type { Arm } from "../../../formats/experiment";
import { lab, useArms, useLab } from "../../state";
import { ArmJudge, type Judged } from "./ArmJudge";

export type ArmVerdict = Judged & { readonly arm: Arm };

/** The verdict at the cursor on each arm that has got there. Its component must be keyed by the run. */
export function useVerdicts(): readonly ArmVerdict[] {
  const [judges] = useState(() => new Map<number, ArmJudge>());
  const cursor = useLab((state) => state.cursor);
  useLab((state) => state.progress);
  return useArms().flatMap((arm) => {
    if (!lab.hasReached(arm.id, cursor)) {
      // An arm that is behind may be training its past anew.
      judges.delete(arm.id);
      return [];
    }
    const judge = judges.get(arm.id) ?? new ArmJudge((key) => lab.series(arm.id, key));
    judges.set(arm.id, judge);
    return { ...judge.at(cursor), arm };
  });
}
