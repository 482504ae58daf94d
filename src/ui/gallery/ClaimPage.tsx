import { Download } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { PAPERS, type Claim } from "../../analysis/claims/claim";
import { captionOf, claimCsv, claimFigure } from "../../analysis/claims/figure";
import type { Results } from "../../analysis/claims/runs";
import { judge } from "../../analysis/claims/verdict";
import { originText } from "../../analysis/claims/words";
import { download, pngOf } from "../export/download";
import { Badge, Button, Card, Menu, MenuItem } from "../kit";
import { ClaimFigure } from "./ClaimFigure";
import { claimLink } from "./link";
import { OpenRun } from "./OpenRun";
import { TestTable } from "./TestTable";
import { VerdictBadge } from "./VerdictBadge";

interface Shown {
  claim: Claim;
  results: Results;
}

export function Downloads({ claim, results }: Shown): ReactElement {
  const svg = (): string => claimFigure(claim, results);
  const files: [extension: string, what: string, make: () => Blob | Promise<Blob>][] = [
    ["svg", "The figure", () => new Blob([svg()], { type: "image/svg+xml" })],
    ["png", "The figure", () => pngOf(svg())],
    [
      "csv",
      "Its points, for each arm and seed",
      () => new Blob([claimCsv(claim, results)], { type: "text/csv" }),
    ],
  ];
  return (
    <Menu align="end" trigger={<Button icon={Download}>Download</Button>}>
      {files.map(([extension, what, make]) => {
        const name = `${claim.id}-${results.command ? "recorded" : "live"}.${extension}`;
        return (
          <MenuItem key={name} description={what} onSelect={async () => download(name, await make())}>
            {extension.toUpperCase()}
          </MenuItem>
        );
      })}
    </Menu>
  );
}

function Reported({ claim }: { claim: Claim }): ReactElement {
  const [header, ...rows] = claim.numbers ?? [];
  return (
    <Card className="stack small claim-reported">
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
      <p>{claim.differs}</p>
      <p className="muted">Our policy is a small network, so compare directions and not sizes.</p>
    </Card>
  );
}

/** `whole` says that every run has ended, without which there is no verdict. */
export function ClaimPage({ claim, results, whole }: Shown & { whole: boolean }): ReactElement {
  const judgement = useMemo(() => (whole ? judge(claim, results) : undefined), [claim, results, whole]);
  return (
    <article className="claim" data-wide={claim.figure.length === 3}>
      <header className="stack">
        <h3 className="claim-title">{claim.title}</h3>
        <p className="row small claim-verdict">
          {judgement ? (
            <VerdictBadge verdict={judgement.verdict} />
          ) : (
            <Badge>No verdict until every run ends</Badge>
          )}
          <Badge>{results.command ? "Recorded" : "Live"}</Badge>
          <span className="muted">
            {claim.paper} ({PAPERS[claim.paper].reference}), {claim.source}
          </span>
          <a href={claimLink(claim.id)} target="_blank" rel="noreferrer">
            Link to this claim
          </a>
        </p>
      </header>
      <div className="stack claim-ours">
        <figure className="stack">
          <ClaimFigure {...{ claim, results }} />
          <figcaption className="small muted">
            {captionOf(claim)} {originText(results)} Click a point to open its run, or choose one here:
          </figcaption>
        </figure>
        <OpenRun claim={claim} seeds={results.seeds} />
      </div>
      <Reported claim={claim} />
      {judgement && <TestTable judgement={judgement} />}
    </article>
  );
}
