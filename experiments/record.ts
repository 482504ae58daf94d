// The record of the claims: a file of results and a figure for each, and the tables that follow from them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { CLAIMS } from "../claims";
import { version } from "../package.json";
import type { Claim } from "../src/analysis/claims/claim";
import { claimFigure } from "../src/analysis/claims/figure";
import {
  curvesFrom,
  jobOf,
  recordedFile,
  seedsOf,
  type Recorded,
  type Results,
} from "../src/analysis/claims/runs";
import type { Job } from "../src/schema/sweeps/sweep";
import { rewrite } from "./pages";
import { fingerprint } from "./runCache";
import type { Reports } from "./runs";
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

const jobsOfArm = (claim: Claim, arm: string): Job[] => seedsOf(claim).map((seed) => jobOf(claim, arm, seed));

/** The runs behind a claim's record. */
export const jobsOf = (claim: Claim): Job[] =>
  Object.keys(claim.arms).flatMap((arm) => jobsOfArm(claim, arm));

/** The results of the claims that have been recorded. */
export function readRecord(): Recorded {
  const recorded = CLAIMS.filter((claim) => existsSync(resultsFile(claim)));
  return Object.fromEntries(
    recorded.map((claim) => [claim.id, JSON.parse(readFileSync(resultsFile(claim), "utf8"))]),
  );
}

/** Writes one claim's results from its finished runs. No other claim's files are touched. */
export function record(claim: Claim, reportsOf: (job: Job) => Reports): Results {
  const results: Results = {
    version,
    seeds: seedsOf(claim),
    command: `npm run reproduce -- ${claim.id}`,
    runs: fingerprint(jobsOf(claim)),
    curves: curvesFrom(claim, (arm) => jobsOfArm(claim, arm).map(reportsOf)),
  };
  mkdirSync(new URL(".", resultsFile(claim)), { recursive: true });
  writeFileSync(resultsFile(claim), `${JSON.stringify(results)}\n`);
  return results;
}

/** Draws the figures and rewrites the docs' tables from the record. It trains nothing. */
export async function publish(): Promise<void> {
  const recorded = readRecord();
  for (const claim of CLAIMS.filter(({ id }) => recorded[id]))
    writeFileSync(figureFile(claim), `${claimFigure(claim, recorded[claim.id])}\n`);
  for (const [page, name, tableOf] of TABLES) await rewrite(page, name, tableOf(recorded));
}
