import { useEffect, useState } from "react";
import { DIAGNOSIS_KEYS, diagnoseTrends, TrendTracker, type Diagnosis } from "../../analysis/diagnosis";
import { indexAt } from "../charts/lines";
import { lab } from "../lab";

const TICK_MS = 200;
/** A long run is read in pieces, so that the page never stalls on it. */
const STEPS_A_TICK = 3000;

/** What an arm's first seed measured at one step. */
function metricsAt(armId: number, step: number): Record<string, number> {
  const metrics: Record<string, number> = {};
  for (const key of DIAGNOSIS_KEYS) {
    const { steps, bySeed } = lab.series(armId, key);
    const index = indexAt(steps, step);
    if (steps[index] === step) metrics[key] = bySeed[0][index];
  }
  return metrics;
}

/** An arm's diagnosis at the cursor. Each step is read once, unless the cursor goes back. */
export function useDiagnosis(armId: number): Diagnosis | undefined {
  const [found, setFound] = useState<{ armId: number; diagnosis: Diagnosis }>();
  useEffect(() => {
    let tracker = new TrendTracker();
    let read = -1;
    const catchUp = (): void => {
      const { cursor, progress } = lab.store.getState();
      const wanted = Math.min(cursor, progress[armId]?.head ?? -1);
      if (wanted === read) return;
      if (wanted < read) [tracker, read] = [new TrendTracker(), -1];
      for (const last = Math.min(wanted, read + STEPS_A_TICK); read < last; read++) {
        tracker.add({ step: read + 1, metrics: metricsAt(armId, read + 1) });
      }
      if (read === wanted) setFound({ armId, diagnosis: diagnoseTrends(tracker.trends) });
    };
    catchUp();
    const timer = setInterval(catchUp, TICK_MS);
    return () => clearInterval(timer);
  }, [armId]);
  return found?.armId === armId ? found.diagnosis : undefined;
}
