import type { ReactElement } from "react";
import { formatStep } from "../../kit/format";
import { useLab } from "../../state";

/** Names the step of a view during play, when it trails the cursor, and whenever else it is not the cursor's. */
export function StepNote({ step }: { step: number | undefined }): ReactElement | null {
  const atCursor = useLab(({ cursor, status }) => cursor === step && status !== "playing");
  if (step === undefined || atCursor) return null;
  return <span className="step-note numeric">step {formatStep(step)}</span>;
}
