import type { Claim, Comparison } from "../claims/claim";
import { judgeOnPaper, type OnPaper } from "../claims/onPaper";
import { verdictOf } from "../claims/verdict";
import { pointsIn, valueIn, type Reading } from "./reading";

/** A part that compares with a number what the figure prints as one of its rows. */
function onPrintedRow(claim: Claim, reading: Reading, part: Comparison): OnPaper | undefined {
  const rows = claim.figure.flatMap((panel) => ("rows" in panel ? Object.entries(panel.rows) : []));
  const [name = ""] = rows.find(([, statistic]) => statistic === part.value) ?? [];
  const series = claim.paperFigure?.rows?.[name];
  const value = series && valueIn(reading, series);
  if (value === undefined || typeof part.against !== "number") return undefined;
  const difference = value - part.against;
  const exactly = { mean: difference, low: difference, high: difference };
  return { difference, holds: part.expect && verdictOf(exactly, part.expect, part.margin) === "reproduced" };
}

/** Each part of a claim's test on the paper's own figure, or nothing where the figure cannot answer it. */
export function testOnPaper(claim: Claim, reading: Reading | undefined): (OnPaper | undefined)[] {
  return claim.test.map(
    (part) =>
      reading &&
      (judgeOnPaper(claim, part, (series) => pointsIn(reading, series)) ??
        onPrintedRow(claim, reading, part)),
  );
}

/** The parts of the test that the paper's own figure would fail, in words. */
export function failuresOnPaper(claim: Claim, reading: Reading | undefined): string[] {
  const found = testOnPaper(claim, reading);
  const parts = claim.test.filter((_, part) => found[part]?.holds === false).map(({ says }) => says);
  return [...parts, ...(claim.paperFigure?.fails ?? [])];
}

/** Says so where the paper's own figure would fail the test. Otherwise it is empty. */
export function onPaperText(claim: Claim, reading: Reading | undefined): string {
  const failures = failuresOnPaper(claim, reading).map((part) => `“${part}”`);
  if (failures.length === 0) return "";
  return `The paper’s own figure would fail ${failures.length > 1 ? "these parts" : "this part"} of the test: ${failures.join("; ")}.`;
}
