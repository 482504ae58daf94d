import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { CLAIMS } from "../../claims";
import { readingOf } from "../../claims/readings";
import { claimMetrics, planClaim, resultsOf, type ClaimResults } from "../sweeps/claims/runs";
import { stagingOf } from "../sweeps/claims/tally";
import { judge } from "../sweeps/claims/verdict";
import { testRows } from "../sweeps/claims/words";
import {
  originOf,
  pairsOf,
  queryOf,
  reproduceCommand,
  variantOf,
  type Changes,
  type Variant,
} from "../sweeps/papers/changes";
import { claimFiles } from "../sweeps/papers/figure";
import { onPaperText } from "../sweeps/papers/onPaper";
import type { OutputFile } from "../sweeps/results/outputs";
import { timeWarning } from "../sweeps/results/progress";
import { readDigests } from "../sweeps/results/stored";
import { contentHash, FORCE_HELP, otherWork, takeOutputs } from "../node/outputs";
import { stopSignal } from "../node/stop";
import { InputError, quote } from "../config/errors";
import { trainsLanguageModel } from "../sweeps/plan/runs";
import { columns } from "./columns";
import { inputsOf } from "./inputs";
import { parseJobs, refuseFailures, RunFolder } from "./runFolder";
import { collect } from "./spec";

interface ReproduceOptions extends Changes {
  readonly out: string;
  readonly jobs?: string;
  readonly list?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
}

function variantsOf(id: string | undefined, changes: Changes): Variant[] {
  if (id !== undefined) {
    const claim = CLAIMS.find((each) => each.id === id.trim().toLowerCase());
    if (!claim) throw new InputError(`There is no claim ${quote(id)}. \`reproduce --list\` names them all.`);
    return [variantOf(claim, changes)];
  }
  return CLAIMS.filter((claim) => !trainsLanguageModel(planClaim(claim))).map((claim) => {
    try {
      return variantOf(claim, changes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const flags = [...new Set(pairsOf(changes).map(([name]) => `--${name}`))].join(" and ");
      throw new InputError(
        `With no claim named, ${flags} must suit all, and ${claim.id} refuses: ${error.message}`,
      );
    }
  });
}

function verdictText(variant: Variant, results: ClaimResults): string {
  const { claim, words } = variant;
  const { verdict, parts } = judge(claim, results);
  const paragraphs = [
    `${claim.id}: ${verdict}${words.length > 0 ? " (your variant)" : ""}`,
    `${claim.title} (${claim.paper}, ${claim.source}).`,
    columns(testRows(parts)),
    onPaperText(claim, readingOf(claim)),
    claim.setup.staged && `Staged: ${claim.setup.staged}`,
    `${originOf(variant, results)}\nAgain: ${reproduceCommand(variant)}\nIn the page: ${queryOf(claim.id, variant.changes)}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** A variant's files are named apart, so that they replace neither the claim's nor another variant's. */
function filesOf(variant: Variant, results: ClaimResults): OutputFile[] {
  const { claim, changes, words } = variant;
  const query = new TextEncoder().encode(queryOf(claim.id, changes));
  const base = words.length > 0 ? `${claim.id}-${contentHash(query).slice(0, 6)}` : claim.id;
  const verdict = { name: `${base}.txt`, make: () => verdictText(variant, results) };
  return [...claimFiles(base, variant, results, readingOf(claim)), verdict];
}

async function reproduce(id: string | undefined, options: ReproduceOptions): Promise<void> {
  const { out, list, yes, force } = options;
  if (list)
    return console.log(
      columns(CLAIMS.map((claim) => [claim.id, claim.paper, stagingOf(claim), claim.title])),
    );
  const workers = parseJobs(options.jobs);
  const variants = variantsOf(id, options);
  const cost = variants.map(({ plan }) => timeWarning(plan)).find(Boolean);
  if (cost && !yes) throw new InputError(`${cost} The model may need a download. Add --yes to go ahead.`);

  const configs = variants.flatMap(({ plan }) => plan.arms.map(({ config }) => config));
  const output = { flag: "--out", path: out, entries: /^(runs|unfinished)$|\.(svg|csv|txt)$/ };
  await takeOutputs([output], inputsOf({}, configs));
  const folders: RunFolder[] = [];
  for (const variant of variants) {
    const { claim, plan } = variant;
    const folder = await RunFolder.shared(out, plan);
    // Files are written only once all their runs are stored, so any others were made from other runs.
    const taken = filesOf(variant, resultsOf(claim, plan, [])).find(({ name }) =>
      existsSync(join(out, name)),
    );
    if (taken && !force && !plan.runs.every((run) => folder.has(run)))
      throw otherWork(output, `${taken.name} without the runs that made it`);
    folders.push(folder);
  }

  const signal = stopSignal();
  for (const [place, variant] of variants.entries()) {
    const [{ claim, plan, warnings }, folder] = [variant, folders[place]];
    for (const warning of warnings) console.error(`warning: ${warning}`);
    process.stderr.write(`${claim.id}: `);
    const failed = await folder.train(plan.runs, { workers, signal });
    if (signal.aborted) return;
    // A divergence is a finding. Any other error would leave a hole in the figure.
    refuseFailures(failed, plan.runs.length);
    const results = resultsOf(claim, plan, await readDigests(plan.runs, folder, claimMetrics(claim)));
    const files = filesOf(variant, results);
    await folder.write(files);
    console.log(verdictText(variant, results));
    console.error(`Wrote ${files.map(({ name }) => name).join(", ")} in ${out}.`);
  }
}

export function addReproduce(program: Command): void {
  program
    .command("reproduce")
    .description("train a claim of the papers again, and write its figure beside the paper's and its verdict")
    .argument("[id]", "the claim (default: all but those that need a language model; about half an hour)")
    .option("--list", "train nothing, and list the claims")
    .option("--set <[arm:]path=value>", "change a setting in every arm, or in one; may be repeated", collect)
    .option("--seeds <count>", "how many seeds each arm gets (default: as recorded)")
    .option("--seed <number>", "the first of them (default: as recorded)")
    .option("--steps <number>", "the last step (default: as recorded)")
    .option("--out <folder>", "where the files and the runs go; the same command resumes", "reproduced")
    .option("--jobs <count>", "how many runs train at once (default: one for each core)")
    .option("--force", FORCE_HELP)
    .option("--yes", "agree to the download and the time that a language model needs")
    .action(reproduce);
}
