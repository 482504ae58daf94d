import { CLAIMS, HEADLINES } from "../claims";
import { PAPERS } from "../src/analysis/claims/claim";
import type { Recorded } from "../src/analysis/claims/runs";
import { judge, VERDICTS, type Finding } from "../src/analysis/claims/verdict";
import { differenceText, needText } from "../src/analysis/claims/words";
import { table } from "./tables";

const SIGNS = { reproduced: "✓", "not reproduced": "✗", inconclusive: "?" };

const signed = ({ verdict }: Finding, text: string): string => (verdict ? `${SIGNS[verdict]} ${text}` : text);

/** RAGEN-2's Fig. 5 under both settings, side by side. */
export function headlineTable(recorded: Recorded): string {
  const judged = HEADLINES.map((claim) => judge(claim, recorded[claim.id]));
  const rows = HEADLINES[0].test.map((comparison, i) => [
    `${comparison.says} (${needText(comparison)})`,
    ...judged.map(({ findings }) => signed(findings[i], differenceText(findings[i]))),
  ]);
  const header = ["The demo's settings", "The paper's coefficients"];
  return [
    table(header, [HEADLINES.map(({ id, title }) => `![${title}](figures/${id}.svg)`)]),
    table(["Test", ...header], [...rows, ["Verdict", ...judged.map(({ verdict }) => `**${verdict}**`)]]),
  ].join("\n\n");
}

/** Every claim with its verdict and, but for the headline, each part of its test. */
export function verdictTables(recorded: Recorded): string {
  const judged = CLAIMS.map((claim) => ({ claim, ...judge(claim, recorded[claim.id]) }));
  const counts = VERDICTS.map((kind) => `${judged.filter(({ verdict }) => verdict === kind).length} ${kind}`);
  const versions = new Set(CLAIMS.map(({ id }) => recorded[id].version));
  const tables = Object.keys(PAPERS).flatMap((paper) => {
    const rows = judged
      .filter(({ claim }) => claim.paper === paper)
      .map(({ claim, verdict, findings }) => [
        `[${claim.title}](figures/${claim.id}.svg) (${claim.source}; \`${claim.id}\`)`,
        `**${verdict}**`,
        HEADLINES.includes(claim)
          ? "See [the headline](reproducing.md#the-headline-ragen-2s-fig-5)"
          : findings
              .map((part) => signed(part, `${part.comparison.says}: ${differenceText(part)}`))
              .join("<br>"),
      ]);
    return [`## ${paper}`, table(["Claim", "Verdict", "Difference [95% interval]"], rows)];
  });
  const summary = `Of ${CLAIMS.length} claims: ${counts.join(", ")}. Recorded with version ${[...versions].join(" and ")}.`;
  return [summary, ...tables].join("\n\n");
}
