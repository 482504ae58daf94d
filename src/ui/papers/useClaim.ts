// All that a claim's page says follows from the changes in its form, and from the stored runs of just those changes.
import { useMemo, useState } from "react";
import type { Claim } from "../../sweeps/claims/claim";
import { claimMetrics, resultsOf, reuseOf, type ClaimResults } from "../../sweeps/claims/runs";
import { judge, type Judgement } from "../../sweeps/claims/verdict";
import { changesInQuery, variantOf, type Changes, type Variant } from "../../sweeps/papers/changes";
import { isSettled, type Digests } from "../../sweeps/results/record";
import { checked, useRunSet } from "../experiments/actions";
import { useGallery } from "./store";
import { pageRegistry } from "../state";

type Source = "recorded" | "live";

/** The results on the screen. */
export interface Shown {
  readonly variant: Variant;
  readonly results: ClaimResults;
  readonly whose: Source | "variant";
  readonly digests?: Digests;
  /** Absent until every run has ended. */
  readonly judgement?: Judgement;
}

export interface ClaimView {
  /** As recorded. */
  readonly claim: Claim;
  readonly typed: Changes;
  /** The claim with those changes, or why they cannot run. */
  readonly wanted?: Variant;
  readonly refusal?: string;
  readonly runs: ReturnType<typeof useRunSet>;
  readonly shown?: Shown;
  /** Where the claim as recorded has been trained here too, the choice between the two. */
  readonly source?: { value: Source; onValueChange(source: Source): void };
}

/** Nothing until some run has come as far as its second point. */
function trained(variant: Variant, digests: Digests): Shown | undefined {
  const { claim, plan, words } = variant;
  const whole = plan.runs.every(({ index }) => isSettled(digests[index]));
  const hasCurves = plan.runs.some(
    ({ index, arm }) =>
      (digests[index]?.lastStep ?? 0) * reuseOf(claim, plan.arms[arm].name) >= claim.setup.every,
  );
  if (!whole && !hasCurves) return undefined;
  const results = resultsOf(claim, plan, digests);
  const judgement = whole ? judge(claim, results) : undefined;
  return { variant, results, digests, judgement, whose: words.length > 0 ? "variant" : "live" };
}

export function useClaim(claim: Claim | undefined, query: string): ClaimView | undefined {
  const results = useGallery((state) => claim && state.recorded?.[claim.id]);
  const typed = useMemo(() => changesInQuery(query), [query]);
  const { value: wanted, refusal } = useMemo(
    () => checked(() => claim && variantOf(claim, typed, pageRegistry())),
    [claim, typed],
  );
  const runs = useRunSet(
    wanted?.plan,
    useMemo(() => (claim ? claimMetrics(claim) : []), [claim]),
  );
  const live = useMemo(() => wanted && runs.digests && trained(wanted, runs.digests), [wanted, runs.digests]);
  const recorded = useMemo(
    (): Shown | undefined =>
      claim &&
      results && {
        variant: variantOf(claim, {}),
        results,
        whose: "recorded",
        judgement: judge(claim, results),
      },
    [claim, results],
  );
  const [value, onValueChange] = useState<Source>("live");
  const source = live?.whose === "live" ? { value, onValueChange } : undefined;
  const shown = source?.value === "recorded" ? recorded : (live ?? recorded);
  return claim && { claim, typed, wanted, refusal, runs, shown, source };
}
