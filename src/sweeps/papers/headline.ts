import type { Claim } from "../claims/claim";
import type { ClaimResults } from "../claims/runs";
import { stagingOf } from "../claims/tally";
import { judge, type ClaimVerdict } from "../claims/verdict";

/** How the main claim fared, which a tally says first: its verdict, and then which parts of its test that rests on. */
export function headlineWords(claim: Claim, results: ClaimResults): [verdict: string, grounds: string] {
  const { verdict, parts } = judge(claim, results);
  const judged = parts.filter((part) => part.verdict);
  const having = (kind: ClaimVerdict): string[] =>
    judged.filter((part) => part.verdict === kind).map(({ comparison }) => `“${comparison.says}”`);
  const listed = (label: string, said: string[]): string =>
    said.length > 0 ? ` ${label}: ${said.join("; ")}.` : "";
  const held = `On ${results.seeds.length} seeds, it passes ${having("reproduced").length} of the ${judged.length} parts of its test.`;
  return [
    `The headline is ${verdict}.`,
    `It is the ${stagingOf(claim)} claim “${claim.title}”. ${held}${listed("Failed", having("not reproduced"))}${listed("Unclear", having("inconclusive"))}`,
  ];
}
