import { ArrowRight } from "lucide-react";
import { memo, useMemo, type ReactElement } from "react";
import { CLAIMS, HEADLINES } from "../../../claims";
import { PAPERS, type Claim, type Paper } from "../../analysis/claims/claim";
import { captionOf, claimFigure } from "../../analysis/claims/figure";
import type { Recorded, Results } from "../../analysis/claims/runs";
import { judge, VERDICTS, type ClaimVerdict } from "../../analysis/claims/verdict";
import { originText } from "../../analysis/claims/words";
import { svgAddress } from "../../analysis/figure";
import { Button, Card, Choices } from "../kit";
import { useTheme } from "../theme/theme";
import { ClaimFigure } from "./ClaimFigure";
import { useGallery } from "./store";
import { VERDICT_LOOKS, VerdictBadge } from "./VerdictBadge";

interface Entry {
  claim: Claim;
  results: Results;
  verdict: ClaimVerdict;
}

const SETTINGS = ["At the demo’s settings", "At the paper’s coefficients"];

const show = ({ id }: Claim): void => useGallery.setState({ shown: id });

function Headline({ entries }: { entries: readonly Entry[] }): ReactElement {
  return (
    <section className="stack">
      <h3 className="claim-title">
        RAGEN-2’s Fig. 5: collapse that entropy misses, and the filter that prevents it
      </h3>
      <div className="gallery-headline">
        {entries.map(({ claim, results, verdict }, place) => (
          <Card key={claim.id} className="stack">
            <div className="row claim-verdict">
              <h4>{SETTINGS[place]}</h4>
              <VerdictBadge verdict={verdict} />
              <Button
                size="small"
                icon={ArrowRight}
                data-claim={claim.id}
                aria-label={`Test and run: ${SETTINGS[place]}`}
                onClick={() => show(claim)}
              >
                Test and run
              </Button>
            </div>
            <ClaimFigure {...{ claim, results }} />
            <p className="small muted">
              {claim.differs} {originText(results)}
            </p>
          </Card>
        ))}
      </div>
      <p className="small muted">{captionOf(HEADLINES[0])} Click a point to open its run in the lab.</p>
    </section>
  );
}

const ClaimCard = memo(function ClaimCard({ claim, results, verdict }: Entry): ReactElement {
  const theme = useTheme();
  return (
    <li>
      <button type="button" className="card gallery-card" data-claim={claim.id} onClick={() => show(claim)}>
        <span className="row">
          <span className="small muted">
            {claim.paper}, {claim.source}
          </span>
          <VerdictBadge verdict={verdict} />
        </span>
        <b>{claim.title}</b>
        <img alt="" src={svgAddress(claimFigure(claim, results, { theme, panels: 1, bare: true }))} />
      </button>
    </li>
  );
});

export function Overview({ recorded }: { recorded: Recorded }): ReactElement {
  const paper = useGallery((state) => state.paper);
  const verdict = useGallery((state) => state.verdict);
  const entries = useMemo(
    () =>
      CLAIMS.map((claim) => ({
        claim,
        results: recorded[claim.id],
        verdict: judge(claim, recorded[claim.id]).verdict,
      })),
    [recorded],
  );
  const ofPaper = entries.filter(({ claim }) => paper === "all" || claim.paper === paper);
  const withVerdict = (kind: ClaimVerdict | "all"): Entry[] =>
    ofPaper.filter((entry) => kind === "all" || entry.verdict === kind);
  const listed = withVerdict(verdict);
  return (
    <div className="gallery-overview">
      <Headline entries={entries.filter(({ claim }) => HEADLINES.includes(claim))} />
      <section className="stack">
        <div className="row gallery-filters">
          <h3 className="claim-title">All claims, as recorded</h3>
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
              label: `${value === "all" ? "Any verdict" : VERDICT_LOOKS[value].claim} (${withVerdict(value).length})`,
            }))}
            onValueChange={(verdict) => useGallery.setState({ verdict })}
          />
        </div>
        {listed.length === 0 && <p className="muted">No claim of this paper has that verdict.</p>}
        <ul className="gallery-cards" aria-label="Claims">
          {listed.map((entry) => (
            <ClaimCard key={entry.claim.id} {...entry} />
          ))}
        </ul>
      </section>
    </div>
  );
}
