import { useState, type ReactElement } from "react";
import { readingOf } from "../../../claims/readings";
import { PAPERS, type Claim } from "../../sweeps/claims/claim";
import { captionOf } from "../../sweeps/claims/figure";
import { originOf, queryOf } from "../../sweeps/papers/changes";
import { trainsLanguageModel } from "../../sweeps/plan/runs";
import { Faults } from "../experiments/Notices";
import { Runs } from "../experiments/Runs";
import { Badge, Callout, Card, Slider, Table } from "../kit";
import { publicAddress } from "../state/links";
import { BesidePaper } from "./BesidePaper";
import { ChangesForm } from "./ChangesForm";
import styles from "./gallery.module.css";
import { openPoint } from "./points";
import { TestTable } from "./TestTable";
import type { ClaimView, Shown } from "./useClaim";
import { StagingBadge, VerdictBadge } from "./VerdictBadge";
import { WatchButton } from "./WatchButton";

function Reported({ claim }: { claim: Claim }): ReactElement {
  const [header, ...rows] = claim.numbers ?? [];
  return (
    <Card className={`stack small ${styles.claimReported}`}>
      <h4 className="eyebrow">What the paper reports</h4>
      <p>{claim.reported}</p>
      {header && <Table label="The paper's numbers" {...{ header, rows }} />}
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

/** Chooses any point of the figure without a pointer. */
function OpenPoint({ variant: { claim, plan }, results, digests }: Shown): ReactElement {
  const { steps, every } = claim.setup;
  const [chosen, setStep] = useState(Infinity);
  const step = Math.min(chosen, steps);
  return (
    <Runs
      {...{ plan, digests }}
      onOpen={({ arm, seed }) =>
        openPoint(claim, { arm: plan.arms[arm].name, seed: results.seeds[seed], step })
      }
    >
      <div className={`${styles.claimStep} small numeric`}>
        <span>Step {step}</span>
        <Slider label="Step" value={step} min={0} max={steps} step={every} onValueChange={setStep} />
      </div>
    </Runs>
  );
}

export function ClaimPage({ view, shown }: { view: ClaimView; shown: Shown }): ReactElement {
  const { wanted, typed, runs } = view;
  const { variant, results, judgement, whose } = shown;
  const { claim } = variant;
  const changed = !wanted || wanted.words.length > 0;
  // The recorded figure stays until the reader's own runs can take its place, but its verdict is not theirs.
  const standsIn = changed && whose === "recorded";
  const opens = !trainsLanguageModel(variant.plan);
  const caption = `${captionOf(claim)} ${originOf(variant, results)}${opens ? " Click a point to open its run, or choose one below." : ""}`;
  return (
    <article className={styles.claim} data-wide={!!readingOf(claim) || claim.figure.length === 3}>
      <header className="stack">
        <h3 className={styles.claimTitle}>{claim.title}</h3>
        <p className={`row small ${styles.claimVerdict}`}>
          {judgement && !standsIn ? (
            <VerdictBadge verdict={judgement.verdict} />
          ) : (
            <Badge>No verdict until every run ends</Badge>
          )}
          {changed ? (
            <Badge mood="warn">Your variant: {wanted?.words.join(", ") ?? "it cannot run"}</Badge>
          ) : (
            <>
              <StagingBadge claim={claim} />
              <Badge>{whose === "recorded" ? "Recorded" : "Live"}</Badge>
            </>
          )}
          <span className="muted">
            {claim.paper} ({PAPERS[claim.paper].reference}), {claim.source}
          </span>
          <a
            href={publicAddress() + queryOf(claim.id, wanted?.changes ?? typed)}
            target="_blank"
            rel="noreferrer"
          >
            {changed ? "Link to your variant" : "Link to this claim"}
          </a>
          {!changed && <WatchButton claim={claim} />}
        </p>
        {runs.problem && <Callout mood="bad">{runs.problem}</Callout>}
        {wanted && runs.digests && <Faults plan={wanted.plan} digests={runs.digests} />}
        {standsIn && (
          <Callout>
            Until your variant has been trained here, the figure and the test are the recorded ones.
          </Callout>
        )}
      </header>
      <div className={`stack ${styles.claimOurs}`}>
        <BesidePaper {...{ claim, results, caption }} />
        {opens && <OpenPoint {...shown} />}
      </div>
      <Reported claim={wanted?.claim ?? claim} />
      <div className={`stack ${styles.claimJudged}`}>
        {judgement && <TestTable {...{ claim, judgement, standsIn }} />}
        <ChangesForm {...view} />
      </div>
    </article>
  );
}
