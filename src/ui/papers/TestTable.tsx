import type { ReactElement } from "react";
import { readingOf } from "../../../claims/readings";
import type { Claim } from "../../sweeps/claims/claim";
import { MIN_SEEDS, type Judgement } from "../../sweeps/claims/verdict";
import { brief, differenceText, meansText, needText } from "../../sweeps/claims/words";
import { onPaperText, testOnPaper } from "../../sweeps/papers/onPaper";
import { Callout, Table } from "../kit";
import { VerdictBadge } from "./VerdictBadge";
import styles from "./gallery.module.css";

interface TestProps {
  claim: Claim;
  judgement: Judgement;
  /** Whether it is the recorded one, beside changes that have not run. */
  standsIn: boolean;
}

export function TestTable({ claim, judgement, standsIn }: TestProps): ReactElement {
  const onPaper = testOnPaper(claim, readingOf(claim));
  const last = onPaper.some(Boolean) ? ["In the paper’s figure"] : [];
  const header = ["What we compare", "Means", "Difference [95% interval]", "Needs", "Result", ...last];
  const rows = judgement.parts.map((part, place) => [
    part.comparison.says,
    meansText(part),
    <b>{differenceText(part)}</b>,
    needText(part.comparison),
    part.verdict ? <VerdictBadge verdict={part.verdict} on="part" /> : "Not judged",
    ...last.map(() => onPaper[place] && brief(onPaper[place].difference)),
  ]);
  const failures = onPaperText(claim, readingOf(claim));
  return (
    <section className="stack">
      <h4 className="eyebrow">The test{standsIn && ", as recorded without your changes"}</h4>
      <Table label="The test" className={styles.claimTest} {...{ header, rows }} />
      {failures && <Callout mood="warn">{failures}</Callout>}
      <p className="small muted">
        Differences are paired by seed, over at least {MIN_SEEDS} seeds. A part holds if its mean is what it
        needs and the interval excludes 0 (for “within”, if the whole interval is), and fails if none of the
        interval is. The claim is reproduced if every part holds, and not reproduced if any fails.
      </p>
    </section>
  );
}
