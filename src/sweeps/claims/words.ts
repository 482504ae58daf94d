// A claim's results as text, the same in the page, the figures and the docs.
import type { TestPart } from "./claim";
import type { ClaimResults } from "./runs";
import type { JudgedPart } from "./verdict";

/** Three decimals under 0.1, two under 10, and otherwise one. */
export function brief(value: number): string {
  const size = Math.abs(value);
  const text = value.toFixed(size > 0 && size < 0.0995 ? 3 : size < 9.995 ? 2 : 1);
  return text.replace(/^-(?=[0.]+$)/, "").replace("-", "−");
}

export function meansText({ measured }: JudgedPart): string {
  return measured ? `${brief(measured.value)} against ${brief(measured.against)}` : "";
}

/** The paired difference with its 95% interval, and the count of seeds if some gave no value. */
export function differenceText({ measured, seeds }: JudgedPart): string {
  if (!measured) return `too few seeds give a value (${seeds.used} of ${seeds.of})`;
  const { mean, low, high } = measured.difference;
  return `${brief(mean)} [${brief(low)}, ${brief(high)}]${seeds.used < seeds.of ? ` on ${seeds.used} of ${seeds.of} seeds` : ""}`;
}

/** What the difference must be. */
export function needText(comparison: TestPart): string {
  if (!comparison.expect) return "";
  const { expect, margin } = comparison;
  if (expect === "near") return `within ±${margin}`;
  if (margin === 0) return `${expect} 0`;
  return expect === "above" ? `${margin} or more` : `−${margin} or less`;
}

/** Where results come from. Only recorded ones have a command. */
export function originText({ version, seeds, command, diverged }: ClaimResults): string {
  const which = seeds.length > 1 ? `seeds ${seeds[0]} to ${seeds.at(-1)}` : `seed ${seeds[0]}`;
  const on = `Collapse Lab ${version} on ${which}`;
  const origin = command ? `Recorded with ${on}, by “${command}”.` : `Trained live with ${on}.`;
  return diverged ? `${origin} ${diverged} of the runs diverged, so nothing can be concluded.` : origin;
}

const SIGNS = { reproduced: "✓", "not reproduced": "✗", inconclusive: "?" };

/** The difference, after a sign that says whether its part holds. */
export function signedText(finding: JudgedPart): string {
  return `${finding.verdict ? `${SIGNS[finding.verdict]} ` : ""}${differenceText(finding)}`;
}

/** A claim's test as a table, with its headings. */
export function testRows(parts: readonly JudgedPart[]): string[][] {
  const rows = parts.map((part) => [
    part.comparison.says,
    meansText(part),
    signedText(part),
    needText(part.comparison),
  ]);
  return [["Part of the test", "Means", "Difference", "Needs"], ...rows];
}
