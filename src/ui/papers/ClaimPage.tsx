import { useMemo, type ReactElement, type ReactNode } from "react";
import { readingOf } from "../../../claims/readings";
import { PAPERS, type Claim } from "../../analysis/claims/claim";
import { captionOf } from "../../analysis/claims/figure";
import type { Results } from "../../analysis/claims/runs";
import { judge } from "../../analysis/claims/verdict";
import { originOf, queryOf, trainsLanguageModel, type Variant } from "../../analysis/papers/changes";
import { Badge, Card } from "../kit";
import { BesidePaper } from "./BesidePaper";
import { ClaimFigure } from "./ClaimFigure";
import { claimLink } from "./link";
import { OpenRun } from "./OpenRun";
import { TestTable } from "./TestTable";
import { StagingBadge, VerdictBadge } from "./VerdictBadge";
import styles from "./gallery.module.css";

function Reported({ claim }: { claim: Claim }): ReactElement {
  const [header, ...rows] = claim.numbers ?? [];
  return (
    <Card className={`stack small ${styles.claimReported}`}>
      <h4 className="eyebrow">What the paper reports</h4>
      <p>{claim.reported}</p>
      {header && (
        <table className="table" aria-label="The paper's numbers">
          <thead>
            <tr>
              {header.map((cell) => (
                <th key={cell}>{cell}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row[0]}>
                {row.map((cell, column) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p className="muted">{PAPERS[claim.paper].note}</p>
      <h4 className="eyebrow">Where we differ</h4>
      {claim.setup.staged && (
        <p>
          <b>Staged:</b> {claim.setup.staged}
        </p>
      )}
      <p>{claim.differs}</p>
      <p className="muted">
        Our policy is far smaller than the paper’s, so compare directions and not sizes.
      </p>
    </Card>
  );
}

interface PageProps {
  /** The claim as it was trained for these results. */
  variant: Variant;
  results: Results;
  /** Whether every run has ended, without which there is no verdict. */
  whole: boolean;
  /** Under the test. */
  children: ReactNode;
}

export function ClaimPage({ variant, results, whole, children }: PageProps): ReactElement {
  const { claim, changes, words } = variant;
  const judgement = useMemo(() => (whole ? judge(claim, results) : undefined), [claim, results, whole]);
  const opens = useMemo(() => !trainsLanguageModel(claim), [claim]);
  const reading = readingOf(claim);
  const own = words.length > 0;
  const caption = `${captionOf(claim)} ${originOf(variant, results)}${opens ? " Click a point to open its run, or choose one below." : ""}`;
  return (
    <article className={styles.claim} data-wide={!!reading || claim.figure.length === 3}>
      <header className="stack">
        <h3 className={styles.claimTitle}>{claim.title}</h3>
        <p className={`row small ${styles.claimVerdict}`}>
          {judgement ? (
            <VerdictBadge verdict={judgement.verdict} />
          ) : (
            <Badge>No verdict until every run ends</Badge>
          )}
          {own ? (
            <Badge mood="warn">Your variant: {words.join(", ")}</Badge>
          ) : (
            <>
              <StagingBadge claim={claim} />
              <Badge>{results.command ? "Recorded" : "Live"}</Badge>
            </>
          )}
          <span className="muted">
            {claim.paper} ({PAPERS[claim.paper].reference}), {claim.source}
          </span>
          <a href={claimLink(queryOf(claim.id, changes))} target="_blank" rel="noreferrer">
            {own ? "Link to your variant" : "Link to this claim"}
          </a>
        </p>
      </header>
      <div className={`stack ${styles.claimOurs}`}>
        {reading ? (
          <BesidePaper {...{ claim, results, reading, caption }} />
        ) : (
          <figure className="stack" aria-label="Ours">
            <ClaimFigure {...{ claim, results }} />
            <figcaption className="small muted">{caption}</figcaption>
          </figure>
        )}
        {opens && <OpenRun key={queryOf(claim.id, changes)} claim={claim} seeds={results.seeds} />}
      </div>
      <Reported claim={claim} />
      <div className={`stack ${styles.claimJudged}`}>
        {judgement && <TestTable {...{ claim, judgement }} />}
        {children}
      </div>
    </article>
  );
}
