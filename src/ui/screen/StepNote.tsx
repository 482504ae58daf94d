import type { ReactElement } from "react";
import { formatStep } from "../charts/format";
import { useLab } from "../lab";

/** Names the step of a view while it is not the cursor's, as during play. */
export function StepNote({ step }: { step: number | undefined }): ReactElement | null {
  const atCursor = useLab(({ cursor }) => cursor === step);
  if (step === undefined || atCursor) return null;
  return <span className="step-note numeric">step {formatStep(step)}</span>;
}
