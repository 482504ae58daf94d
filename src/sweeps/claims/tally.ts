import type { Claim } from "./claim";
import type { Recorded } from "./runs";
import { judge, VERDICTS, type ClaimVerdict } from "./verdict";

export const STAGINGS = ["unstaged", "staged"] as const;
export type Staging = (typeof STAGINGS)[number];

/** A claim is staged if we turned something up, or built the task, in order to bring its failure on. */
export const stagingOf = ({ setup }: Claim): Staging => (setup.staged ? "staged" : "unstaged");

export type Tally = Readonly<Record<Staging, Readonly<Record<ClaimVerdict, number>>>>;

/** How many of the recorded claims have each verdict. The two kinds are different evidence, so they are never summed. */
export function tally(claims: readonly Claim[], recorded: Recorded): Tally {
  const counts = (staging: Staging): Tally[Staging] => {
    const verdicts = claims
      .filter((claim) => stagingOf(claim) === staging && recorded[claim.id])
      .map((claim) => judge(claim, recorded[claim.id]).verdict);
    const entries = VERDICTS.map((kind) => [kind, verdicts.filter((verdict) => verdict === kind).length]);
    return Object.fromEntries(entries);
  };
  return { unstaged: counts("unstaged"), staged: counts("staged") };
}
