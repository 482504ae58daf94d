// Trains the claims' arms, and rewrites the recorded results, the figures and the verdicts in the docs.
import { isMainThread } from "node:worker_threads";
import { Command } from "commander";
import { CLAIMS } from "../claims";
import type { Claim } from "../src/analysis/claims/claim";
import { judge } from "../src/analysis/claims/verdict";
import { parseChoice, parseWhole } from "../src/schema/config/values";
import { InputError } from "../src/schema/errors";
import { jobsOf, publish, record } from "./record";
import { cachedReports, fillCache } from "./runCache";
import { serveJobs } from "./runs";

interface Options {
  readonly fresh?: boolean;
  readonly docsOnly?: boolean;
}

function claimsNamed(given: readonly string[]): Claim[] {
  const known = CLAIMS.map(({ id }) => id);
  const ids = given.map((id) => parseChoice("claim", id, known));
  return CLAIMS.filter(({ id, costly }) => (ids.length > 0 ? ids.includes(id) : !costly));
}

async function reproduce(given: string[], { fresh = false, docsOnly }: Options): Promise<void> {
  const claims = claimsNamed(given);
  if (!docsOnly) {
    const workers = process.env.JOBS ? parseWhole("JOBS", process.env.JOBS, 1, 1024) : undefined;
    if (fresh) await fillCache(claims.flatMap(jobsOf), { fresh, workers });
    // Each claim is written as soon as its runs are in, so a stopped command has lost none that it finished.
    for (const claim of claims) {
      await fillCache(jobsOf(claim), { fresh: false, workers });
      console.log(`${claim.id}: ${judge(claim, record(claim, cachedReports)).verdict}`);
    }
  }
  await publish();
}

if (isMainThread) {
  const program = new Command("npm run reproduce --")
    .description(
      "Record the papers' claims. Finished runs are kept in .cache/runs, and JOBS=1 keeps to one core.",
    )
    .argument("[ids...]", "the claims to record (default: all but those that need a language model)")
    .option("--fresh", "train again what the cache already holds")
    .option("--docs-only", "train nothing, and rewrite the figures and tables from the recorded results")
    .action(reproduce);
  await program.parseAsync().catch((error) => {
    if (!(error instanceof InputError)) throw error;
    program.error(`error: ${error.message}`);
  });
} else serveJobs();
