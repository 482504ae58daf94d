// Trains the claims' arms, and rewrites the recorded results, the figures and the verdicts in the docs.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { Command } from "commander";
import { CLAIMS } from "../claims";
import { version } from "../package.json";
import type { Claim } from "../src/analysis/claims/claim";
import { claimFigure } from "../src/analysis/claims/figure";
import {
  curvesFrom,
  jobOf,
  RECORDED_FILE,
  seedsOf,
  type Recorded,
  type Results,
} from "../src/analysis/claims/runs";
import { judge } from "../src/analysis/claims/verdict";
import { InputError } from "../src/schema/errors";
import type { Job } from "../src/schema/sweeps/sweep";
import { parseChoice, parseWhole } from "../src/schema/config/values";
import { rewrite } from "./pages";
import { cachedReports, fillCache, fingerprint } from "./runCache";
import { serveJobs } from "./runs";
import { headlineTable, verdictTables } from "./verdictTables";

const RECORDED = new URL(`../public/${RECORDED_FILE}`, import.meta.url);
const FIGURES = new URL("../docs/figures/", import.meta.url);

const jobsOf = (claim: Claim, arm: string): Job[] => seedsOf(claim).map((seed) => jobOf(claim, arm, seed));
const allJobsOf = (claim: Claim): Job[] => Object.keys(claim.arms).flatMap((arm) => jobsOf(claim, arm));

function resultsOf(claim: Claim): Results {
  const curves = curvesFrom(claim, (arm) => jobsOf(claim, arm).map(cachedReports));
  return {
    version,
    seeds: seedsOf(claim),
    command: `npm run reproduce -- ${claim.id}`,
    runs: fingerprint(allJobsOf(claim)),
    curves,
  };
}

async function reproduce(given: string[], { fresh = false }: { fresh?: boolean }): Promise<void> {
  const known = CLAIMS.map(({ id }) => id);
  const ids = given.length > 0 ? given.map((id) => parseChoice("claim", id, known)) : known;
  const workers = process.env.JOBS ? parseWhole("JOBS", process.env.JOBS, 1, 1024) : undefined;
  const earlier: Recorded = existsSync(RECORDED) ? JSON.parse(readFileSync(RECORDED, "utf8")) : {};
  const chosen = CLAIMS.filter(({ id }) => ids.includes(id) || !earlier[id]);
  await fillCache(chosen.flatMap(allJobsOf), { fresh, workers });

  const recorded: Recorded = Object.fromEntries(
    CLAIMS.map((claim) => [claim.id, chosen.includes(claim) ? resultsOf(claim) : earlier[claim.id]]),
  );
  for (const folder of [new URL(".", RECORDED), FIGURES]) mkdirSync(folder, { recursive: true });
  // A line for each claim, so that a diff shows which ones moved.
  const lines = known.map((id) => `"${id}":${JSON.stringify(recorded[id])}`);
  writeFileSync(RECORDED, `{\n${lines.join(",\n")}\n}\n`);
  for (const claim of chosen) {
    writeFileSync(new URL(`${claim.id}.svg`, FIGURES), `${claimFigure(claim, recorded[claim.id])}\n`);
    console.log(`${claim.id}: ${judge(claim, recorded[claim.id]).verdict}`);
  }
  await rewrite("reproducing.md", "headline", headlineTable(recorded));
  await rewrite("verdicts.md", "verdicts", verdictTables(recorded));
}

if (isMainThread) {
  const program = new Command("npm run reproduce --")
    .description(
      "Record the papers' claims. Finished runs are kept in .cache/runs, and JOBS=1 keeps to one core.",
    )
    .argument("[ids...]", "the claims to record, beside any that have no results yet (default: all)")
    .option("--fresh", "train again what the cache already holds")
    .action(reproduce);
  await program.parseAsync().catch((error) => {
    if (!(error instanceof InputError)) throw error;
    program.error(`error: ${error.message}`);
  });
} else serveJobs();
