import type { Claim } from "../claims/claim";
import type { ClaimResults } from "../claims/runs";
import { stagingOf } from "../claims/tally";
import { judge, VERDICTS } from "../claims/verdict";

const PART_WORDS = {
  reproduced: ["holds", "hold"],
  "not reproduced": ["fails", "fail"],
  inconclusive: ["is unclear", "are unclear"],
} as const;

/** How the main claim fared, which a tally says first: its verdict, and then what that rests on. */
export function headlineWords(claim: Claim, results: ClaimResults): [verdict: string, grounds: string] {
  const { verdict, parts } = judge(claim, results);
  const judged = parts.filter((part) => part.verdict);
  const counts = VERDICTS.flatMap((kind) => {
    const count = judged.filter((part) => part.verdict === kind).length;
    return count > 0 ? `${count} ${PART_WORDS[kind][Number(count > 1)]}` : [];
  });
  return [
    `The headline is ${verdict}.`,
    `It is the ${stagingOf(claim)} claim “${claim.title}”. Of the ${judged.length} parts of its test, ${new Intl.ListFormat("en-GB").format(counts)} on ${results.seeds.length} seeds.`,
  ];
}
