import { Grid3x3 } from "lucide-react";
import { memo, useMemo, type ReactElement } from "react";
import { CLAIMS, MAIN_CLAIM } from "../../../claims";
import { PAPERS, type Claim, type Paper } from "../../sweeps/claims/claim";
import { claimFigure } from "../../sweeps/claims/figure";
import type { Recorded, ClaimResults } from "../../sweeps/claims/runs";
import { STAGINGS, tally } from "../../sweeps/claims/tally";
import { judge, VERDICTS, type ClaimVerdict } from "../../sweeps/claims/verdict";
import { headlineWords } from "../../sweeps/papers/headline";
import { svgAddress } from "../../analysis/figure";
import { Button, Choices } from "../kit";
import { useTheme } from "../kit/theme/theme";
import { Headline } from "./Headline";
import { MAP_PAGE } from "./link";
import { showClaim, useGallery } from "./store";
import { VERDICT_LOOKS, VerdictBadge } from "./VerdictBadge";
import styles from "./gallery.module.css";

interface Entry {
  claim: Claim;
  results: ClaimResults;
  verdict: ClaimVerdict;
}

function Tally({ recorded }: { recorded: Recorded }): ReactElement {
  const counts = useMemo(() => tally(CLAIMS, recorded), [recorded]);
  const [headline, grounds] = headlineWords(MAIN_CLAIM, recorded[MAIN_CLAIM.id]);
  return (
    <>
      <p className="small">
        <b>{headline}</b> {grounds}
      </p>
      <p className="small">
        {STAGINGS.map((staging) => (
          <span key={staging}>
            <b>{staging === "staged" ? "Staged" : "Unstaged"}:</b>{" "}
            {VERDICTS.map((verdict) => `${counts[staging][verdict]} ${verdict}`).join(", ")}.{" "}
          </span>
        ))}
        <span className="muted">
          In a staged claim we turned something up, or built the task, to bring the failure on.
        </span>
      </p>
    </>
  );
}

const ClaimCard = memo(function ClaimCard({ claim, results, verdict }: Entry): ReactElement {
  const theme = useTheme();
  const firstPanel = { ...claim, figure: claim.figure.slice(0, 1) };
  return (
    <li>
      <button
        type="button"
        className={`card ${styles.card}`}
        data-claim={claim.id}
        onClick={() => showClaim(claim.id)}
      >
        <span className="row">
          <span className="small muted">
            {claim.paper}, {claim.source}
            {claim.setup.staged && " · staged"}
          </span>
          <VerdictBadge verdict={verdict} />
        </span>
        <b>{claim.title}</b>
        <img alt="" src={svgAddress(claimFigure(firstPanel, results, { theme }))} />
      </button>
    </li>
  );
});

export function Overview({ recorded }: { recorded: Recorded }): ReactElement {
  const { paper, verdict } = useGallery();
  const entries = useMemo(
    () =>
      CLAIMS.map((claim) => ({
        claim,
        results: recorded[claim.id],
        verdict: judge(claim, recorded[claim.id]).verdict,
      })),
    [recorded],
  );
  const listed = entries.filter(
    (entry) => ["all", entry.claim.paper].includes(paper) && ["all", entry.verdict].includes(verdict),
  );
  return (
    <div className={styles.overview}>
      <div className="stack">
        <Headline recorded={recorded} />
        <p className="row">
          Does the demo need its exact settings?
          <Button icon={Grid3x3} data-claim={MAP_PAGE} onClick={() => showClaim(MAP_PAGE)}>
            See the map of collapse
          </Button>
        </p>
      </div>
      <section className="stack">
        <div className={`row ${styles.filters}`}>
          <h3 className={styles.claimTitle}>All claims, as recorded</h3>
          <Choices<Paper | "all">
            label="Paper"
            value={paper}
            options={[
              { value: "all", label: "All papers" },
              ...(Object.keys(PAPERS) as Paper[]).map((value) => ({ value, label: value })),
            ]}
            onValueChange={(paper) => useGallery.setState({ paper })}
          />
          <Choices<ClaimVerdict | "all">
            label="Verdict"
            value={verdict}
            options={(["all", ...VERDICTS] as const).map((value) => ({
              value,
              label: value === "all" ? "Any verdict" : VERDICT_LOOKS[value].claim,
            }))}
            onValueChange={(verdict) => useGallery.setState({ verdict })}
          />
        </div>
        <Tally recorded={recorded} />
        {listed.length === 0 && <p className="muted">No claim of this paper has that verdict.</p>}
        <ul className={styles.cards} aria-label="Claims">
          {listed.map((entry) => (
            <ClaimCard key={entry.claim.id} {...entry} />
          ))}
        </ul>
      </section>
    </div>
  );
}
