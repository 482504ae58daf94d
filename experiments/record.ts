// The record of the claims: a file of results and a figure for each, and the tables that follow from them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { CLAIMS } from "../claims";
import type { Claim } from "../src/sweeps/claims/claim";
import { claimFigure, noteOf } from "../src/sweeps/claims/figure";
import {
  claimMetrics,
  planClaim,
  recordedFile,
  resultsOf,
  type ClaimResults,
  type Recorded,
} from "../src/sweeps/claims/runs";
import { originText } from "../src/sweeps/claims/words";
import { digestOf } from "../src/sweeps/results/record";
import { runsHash, runsOfArm } from "../src/sweeps/plan/runs";
import { rewrite } from "./pages";
import { recordsOf } from "./studies";
import { headlineTable, marginTable, tallyTable, verdictTables } from "./verdictTables";

/** The page, the place in it and the source of each table that follows from the record. */
export const TABLES = [
  ["reproducing.md", "headline", headlineTable],
  ["../README.md", "tally", tallyTable],
  ["verdicts.md", "tally", tallyTable],
  ["verdicts.md", "margins", marginTable],
  ["verdicts.md", "verdicts", verdictTables],
] as const;

const resultsFile = ({ id }: Claim): URL => new URL(`../public/${recordedFile(id)}`, import.meta.url);
const figureFile = ({ id }: Claim): URL => new URL(`../docs/figures/${id}.svg`, import.meta.url);

/** Of the runs behind a claim's record, arm by arm. */
export function claimHash(claim: Claim): string {
  const plan = planClaim(claim);
  return runsHash(
    plan,
    plan.arms.flatMap((_, arm) => runsOfArm(plan, arm)),
  );
}

/** The results of the claims that have been recorded. */
export function readRecord(): Recorded {
  const recorded = CLAIMS.filter((claim) => existsSync(resultsFile(claim)));
  return Object.fromEntries(
    recorded.map((claim) => [claim.id, JSON.parse(readFileSync(resultsFile(claim), "utf8"))]),
  );
}

/** Trains one claim and writes its results. No other claim's files are touched. */
export async function record(claim: Claim, fresh: boolean): Promise<ClaimResults> {
  const plan = planClaim(claim);
  const digests = (await recordsOf(plan, { fresh })).map((run) => digestOf(run, claimMetrics(claim)));
  const { curves, ...about } = resultsOf(claim, plan, digests);
  const results = { ...about, command: `npm run reproduce -- ${claim.id}`, runs: claimHash(claim), curves };
  mkdirSync(new URL(".", resultsFile(claim)), { recursive: true });
  writeFileSync(resultsFile(claim), `${JSON.stringify(results)}\n`);
  return results;
}

export function docsFigure(claim: Claim, results: ClaimResults): string {
  return `${claimFigure(claim, results, { notes: [noteOf(claim, originText(results))] })}\n`;
}

/** Draws the figures and rewrites the docs' tables from the record. It trains nothing. */
export async function publish(): Promise<void> {
  const recorded = readRecord();
  for (const claim of CLAIMS.filter(({ id }) => recorded[id]))
    writeFileSync(figureFile(claim), docsFigure(claim, recorded[claim.id]));
  for (const [page, name, tableOf] of TABLES) await rewrite(page, name, tableOf(recorded));
}
