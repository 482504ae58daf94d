import { Check, CircleHelp, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Claim } from "../../sweeps/claims/claim";
import type { ClaimVerdict } from "../../sweeps/claims/verdict";
import { Badge } from "../kit";

export const VERDICT_LOOKS = {
  reproduced: { mood: "good", Icon: Check, claim: "Reproduced", part: "Holds" },
  "not reproduced": { mood: "bad", Icon: X, claim: "Not reproduced", part: "Fails" },
  inconclusive: { mood: "warn", Icon: CircleHelp, claim: "Inconclusive", part: "Unclear" },
} as const;

/** The verdict on a claim, or on one part of its test. */
export function VerdictBadge({
  verdict,
  on = "claim",
}: {
  verdict: ClaimVerdict;
  on?: "claim" | "part";
}): ReactElement {
  const { mood, Icon, [on]: label } = VERDICT_LOOKS[verdict];
  return (
    <Badge mood={mood}>
      <Icon aria-hidden />
      {label}
    </Badge>
  );
}

export function StagingBadge({ claim }: { claim: Claim }): ReactElement {
  return <Badge>{claim.setup.staged ? "Staged" : "Unstaged"}</Badge>;
}
