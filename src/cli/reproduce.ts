import { createHash } from "node:crypto";
import { access, constants, mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { CLAIMS } from "../../claims";
import { readingOf } from "../../claims/readings";
import { version } from "../../package.json";
import type { Claim } from "../analysis/claims/claim";
import { claimCsv } from "../analysis/claims/figure";
import { curvesFrom, jobOf, seedsOf, type Results } from "../analysis/claims/runs";
import { stagingOf } from "../analysis/claims/tally";
import { judge } from "../analysis/claims/verdict";
import { findingRows } from "../analysis/claims/words";
import {
  originOf,
  pairsOf,
  queryOf,
  reproduceCommand,
  trainsLanguageModel,
  variantOf,
  type Changes,
  type Variant,
} from "../analysis/papers/changes";
import { figureFiles } from "../analysis/papers/figure";
import { onPaperText } from "../analysis/papers/test";
import { InputError, quote } from "../schema/errors";
import type { StepReport } from "../schema/messages/report";
import type { Job } from "../schema/sweeps/sweep";
import { columns } from "./columns";
import { writeWhole } from "../node/files";
import { progressLine } from "./progress";
import { collect } from "./spec";
import { parseJobs, runJobs } from "./sweepPool";

interface ReproduceOptions extends Changes {
  readonly out: string;
  readonly jobs?: string;
  readonly list?: boolean;
  readonly yes?: boolean;
}

/** Finished runs by their job's JSON. Several claims read the same ones. */
type Finished = Map<string, readonly StepReport[]>;

function claimsNamed(given: string | undefined): Claim[] {
  if (given === undefined) return CLAIMS.filter(({ costly }) => !costly);
  const claim = CLAIMS.find(({ id }) => id === given.trim().toLowerCase());
  if (!claim) throw new InputError(`There is no claim ${quote(given)}. \`reproduce --list\` names them all.`);
  return [claim];
}

const keyOf = (claim: Claim, arm: string, seed: number): string => JSON.stringify(jobOf(claim, arm, seed));

function keysOf(claim: Claim): string[] {
  return seedsOf(claim).flatMap((seed) => Object.keys(claim.arms).map((arm) => keyOf(claim, arm, seed)));
}

async function train(claim: Claim, finished: Finished, workers?: number): Promise<Results> {
  const keys = [...new Set(keysOf(claim))];
  const waiting = keys.filter((key) => !finished.has(key));
  console.error(`${claim.id}: runs to train: ${waiting.length}.`);
  const line = progressLine(keys.length - waiting.length);
  await runJobs(
    waiting.map((key): Job => JSON.parse(key)),
    {
      workers,
      onProgress: line.show,
      onResult(index, { reports, error }) {
        // A divergence is a finding. Any other error would leave a hole in the figure.
        if (error?.kind === "failed") throw new Error(`A run of ${claim.id} failed. ${error.message}`);
        finished.set(waiting[index], reports);
      },
    },
    ["sweep"],
  ).finally(line.clear);
  const seeds = seedsOf(claim);
  const curves = curvesFrom(claim, (arm) => seeds.map((seed) => finished.get(keyOf(claim, arm, seed))!));
  return { version, seeds, curves };
}

function verdictText(variant: Variant, results: Results): string {
  const { claim, words } = variant;
  const { verdict, findings } = judge(claim, results);
  const paragraphs = [
    `${claim.id}: ${verdict}${words.length > 0 ? " (your variant)" : ""}`,
    `${claim.title} (${claim.paper}, ${claim.source}).`,
    columns(findingRows(findings)),
    onPaperText(claim, readingOf(claim)),
    claim.setup.staged && words.length === 0 && `Staged: ${claim.setup.staged}`,
    `${originOf(variant, results)}\nAgain: ${reproduceCommand(variant)}\nIn the page: ${queryOf(claim.id, variant.changes)}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** A variant's files are named apart, so that they replace neither the claim's nor another variant's. */
function baseName({ claim, changes, words }: Variant): string {
  const hash = createHash("sha256").update(queryOf(claim.id, changes)).digest("hex").slice(0, 6);
  return words.length > 0 ? `${claim.id}-${hash}` : claim.id;
}

async function report(variant: Variant, results: Results, folder: string): Promise<void> {
  const { claim } = variant;
  const { figure, overlay } = figureFiles(claim, results, readingOf(claim), originOf(variant, results));
  const verdict = verdictText(variant, results);
  const files = {
    ".svg": figure,
    "-overlay.svg": overlay,
    ".csv": claimCsv(claim, results),
    ".txt": verdict,
  };
  const base = join(folder, baseName(variant));
  const written = Object.entries(files).filter(([, contents]) => contents !== undefined);
  for (const [ending, contents] of written) await writeWhole(base + ending, contents!);
  console.log(verdict);
  console.error(`Wrote ${written.map(([ending]) => base + ending).join(", ")}.`);
}

async function reproduce(id: string | undefined, options: ReproduceOptions): Promise<void> {
  if (options.list)
    return console.log(
      columns(CLAIMS.map((claim) => [claim.id, claim.paper, stagingOf(claim), claim.title])),
    );
  const workers = parseJobs(options.jobs);
  const variants = claimsNamed(id).map((claim) => {
    try {
      return variantOf(claim, options);
    } catch (error) {
      if (id !== undefined || !(error instanceof InputError)) throw error;
      const flags = [...new Set(pairsOf(options).map(([name]) => `--${name}`))].join(" and ");
      throw new InputError(
        `With no claim named, ${flags} must suit all, and ${claim.id} refuses: ${error.message}`,
      );
    }
  });
  const slow = variants.find(({ claim }) => trainsLanguageModel(claim));
  if (slow && !options.yes) {
    const cost = slow.claim.costly ?? "It needs a download, and takes seconds a step.";
    throw new InputError(`${slow.claim.id} trains a language model. ${cost} Add --yes to go ahead.`);
  }
  await mkdir(options.out, { recursive: true })
    .then(() => access(options.out, constants.W_OK))
    .catch(({ code }: NodeJS.ErrnoException) => {
      throw new InputError(
        `--out must be a folder that can be written; ${quote(options.out)} is not (${code}).`,
      );
    });

  const finished: Finished = new Map();
  const keys = variants.map(({ claim }) => keysOf(claim));
  for (const [place, variant] of variants.entries()) {
    for (const warning of variant.warnings) console.error(`warning: ${warning}`);
    await report(variant, await train(variant.claim, finished, workers), options.out);
    const later = new Set(keys.slice(place + 1).flat());
    for (const key of finished.keys()) if (!later.has(key)) finished.delete(key);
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
    .option("--out <folder>", "where the files go", "reproduced")
    .option("--jobs <count>", "how many runs train at once (default: one for each core)")
    .option("--yes", "agree to the download and the time that a language model needs")
    .action(reproduce);
}
