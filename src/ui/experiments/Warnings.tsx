import { useMemo, type ReactElement } from "react";
import { inScreenWords } from "../../schema/config/screenWords";
import type { Study } from "../../schema/sweeps/study";
import type { Plan } from "../../schema/sweeps/runs";
import { warningsOf } from "../../schema/sweeps/warnings";
import { Callout } from "../kit";

/** Settings that cannot act and arms that differ only in name, both before the start and above the results. */
export function Warnings({ plan }: { plan: Plan<Study> }): ReactElement | null {
  const warnings = useMemo(() => warningsOf(plan).map(inScreenWords), [plan]);
  if (warnings.length === 0) return null;
  return (
    <Callout mood="warn">
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Callout>
  );
}
