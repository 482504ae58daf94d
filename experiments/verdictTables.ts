import { CLAIMS, HEADLINES, MAIN_CLAIM } from "../claims";
import { readingOf } from "../claims/readings";
import { PAPERS, type Claim } from "../src/sweeps/claims/claim";
import { MARGINS } from "../src/sweeps/claims/margins";
import type { Recorded, ClaimResults } from "../src/sweeps/claims/runs";
import { STAGINGS, tally } from "../src/sweeps/claims/tally";
import { judge, VERDICTS } from "../src/sweeps/claims/verdict";
import { testRows, needText, signedText } from "../src/sweeps/claims/words";
import { headlineWords } from "../src/sweeps/papers/headline";
import { onPaperText } from "../src/sweeps/papers/onPaper";
import { table } from "./tables";

const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** RAGEN-2's Fig. 5 under both settings, side by side. */
export function headlineTable(recorded: Recorded): string {
  const judged = HEADLINES.map((claim) => judge(claim, recorded[claim.id]));
  const rows = HEADLINES[0].test.map((comparison, i) => [
    comparison.expect ? `${comparison.says} (${needText(comparison)})` : comparison.says,
    ...judged.map(({ parts }) => signedText(parts[i])),
  ]);
  const header = ["The demo's settings", "The paper's coefficients"];
  return [
    table(header, [HEADLINES.map(({ id, title }) => `![${title}](figures/${id}.svg)`)]),
    table(["Test", ...header], [...rows, ["Verdict", ...judged.map(({ verdict }) => `**${verdict}**`)]]),
  ].join("\n\n");
}

export function tallyTable(recorded: Recorded): string {
  const counts = tally(CLAIMS, recorded);
  const rows = STAGINGS.map((staging) => [
    capital(staging),
    ...VERDICTS.map((verdict) => `${counts[staging][verdict]}`),
  ]);
  const [verdict, grounds] = headlineWords(MAIN_CLAIM, recorded[MAIN_CLAIM.id]);
  return `**${verdict}** ${grounds}\n\n${table(["Claims", ...VERDICTS.map(capital)], rows)}`;
}

export function marginTable(): string {
  return table(
    ["Quantity", "Margin"],
    Object.values(MARGINS).map(({ what, margin }) => [what, `${margin}`]),
  );
}

function section(claim: Claim, results: ClaimResults): string {
  const { verdict, parts } = judge(claim, results);
  const staged = claim.setup.staged ? ` Staged: ${claim.setup.staged}` : "";
  const [header, ...rows] = testRows(parts);
  return [
    `### ${claim.title}`,
    `**${capital(verdict)}** on ${results.seeds.length} seeds (${claim.source}; [\`${claim.id}\`](figures/${claim.id}.svg)).${staged}`,
    table(header, rows),
    ...[onPaperText(claim, readingOf(claim))].filter(Boolean),
  ].join("\n\n");
}

/** Every recorded claim with its verdict and each part of its test. */
export function verdictTables(recorded: Recorded): string {
  return Object.keys(PAPERS)
    .flatMap((paper) => [
      `## ${paper}`,
      ...CLAIMS.filter((claim) => claim.paper === paper && recorded[claim.id]).map((claim) =>
        section(claim, recorded[claim.id]),
      ),
    ])
    .join("\n\n");
}
