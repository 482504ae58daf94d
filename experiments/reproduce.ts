// Trains the claims' arms, and rewrites the recorded results, the figures and the verdicts in the docs.
import { isMainThread } from "node:worker_threads";
import { Command } from "commander";
import { CLAIMS } from "../claims";
import type { Claim } from "../src/sweeps/claims/claim";
import { planClaim } from "../src/sweeps/claims/runs";
import { judge } from "../src/sweeps/claims/verdict";
import { parseChoice } from "../src/config/values";
import { InputError } from "../src/config/errors";
import { trainsLanguageModel } from "../src/sweeps/plan/runs";
import { publish, record } from "./record";
import { serveJobs } from "./runs";

interface Options {
  readonly fresh?: boolean;
  readonly docsOnly?: boolean;
}

function claimsNamed(given: readonly string[]): Claim[] {
  const known = CLAIMS.map(({ id }) => id);
  const ids = given.map((id) => parseChoice("claim", id, known));
  return CLAIMS.filter((claim) =>
    ids.length > 0 ? ids.includes(claim.id) : !trainsLanguageModel(planClaim(claim)),
  );
}

async function reproduce(given: string[], { fresh = false, docsOnly }: Options): Promise<void> {
  for (const claim of docsOnly ? [] : claimsNamed(given))
    console.log(`${claim.id}: ${judge(claim, await record(claim, fresh)).verdict}`);
  await publish();
}

if (isMainThread) {
  const program = new Command("npm run reproduce --")
    .description(
      "Record the papers' claims. Finished runs are kept in .cache/sets, and JOBS=1 keeps to one core.",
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
