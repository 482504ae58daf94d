import { adapterFolder } from "../hub/card";
import type { StepReport } from "../messages/report";
import type { Run } from "../train/run/run";

/** The files of the adapter that a language model's run has now, by name. The card gives the results in `reports`. */
export async function adapterOf(
  run: Run,
  reports: readonly StepReport[],
): Promise<Record<string, Uint8Array>> {
  const { architecture, ...adapter } = await run.contextAt(run.step).agent.adapter!();
  return adapterFolder({ ...run.spec, step: run.step, reports }, architecture, adapter);
}
