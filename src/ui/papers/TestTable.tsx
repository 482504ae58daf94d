import type { ReactElement } from "react";
import { readingOf } from "../../../claims/readings";
import type { Claim } from "../../analysis/claims/claim";
import { MIN_SEEDS, type Judgement } from "../../analysis/claims/verdict";
import { brief, differenceText, needText } from "../../analysis/claims/words";
import { onPaperText, testOnPaper } from "../../analysis/papers/onPaper";
import { Callout } from "../kit";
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
  const hasPaper = onPaper.some(Boolean);
  const failures = onPaperText(claim, readingOf(claim));
  return (
    <section className="stack">
      <h4 className="eyebrow">The test{standsIn && ", as recorded without your changes"}</h4>
      <table className={`table ${styles.claimTest}`} aria-label="The test">
        <thead>
          <tr>
            <th>What we compare</th>
            <th>Means</th>
            <th>Difference [95% interval]</th>
            <th>Needs</th>
            <th>Result</th>
            {hasPaper && <th>In the paper’s figure</th>}
          </tr>
        </thead>
        <tbody>
          {judgement.parts.map((finding, part) => {
            const { comparison, measured, verdict } = finding;
            return (
              <tr key={comparison.says}>
                <td>{comparison.says}</td>
                <td>{measured && `${brief(measured.value)} against ${brief(measured.against)}`}</td>
                <td>
                  <b>{differenceText(finding)}</b>
                </td>
                <td className={`muted ${styles.claimNeeds}`}>{needText(comparison)}</td>
                <td>{verdict ? <VerdictBadge verdict={verdict} on="part" /> : "Not judged"}</td>
                {hasPaper && (
                  <td className={`muted ${styles.claimOnPaper}`}>
                    {onPaper[part] && brief(onPaper[part].difference)}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      {failures && <Callout mood="warn">{failures}</Callout>}
      <p className="small muted">
        Differences are paired by seed, over at least {MIN_SEEDS} seeds. A part holds if its mean is what it
        needs and the interval excludes 0 (for “within”, if the whole interval is), and fails if none of the
        interval is. The claim is reproduced if every part holds, and not reproduced if any fails.
      </p>
    </section>
  );
}
