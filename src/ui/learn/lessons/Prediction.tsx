import { Check, X } from "lucide-react";
import type { ReactElement } from "react";
import { Badge } from "../../kit";
import type { MarkedPrediction } from "./notebook";

/** What the student said, and whether the run bore it out. */
export function Prediction({ chosen, right }: MarkedPrediction): ReactElement {
  if (right === undefined) return <Badge>You said: {chosen}</Badge>;
  return (
    <Badge mood={right ? "good" : "warn"}>
      {right ? <Check aria-hidden /> : <X role="img" aria-label="Not so." />}
      {right ? "As you said" : `You said: ${chosen}`}
    </Badge>
  );
}
